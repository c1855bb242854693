// A file system in memory that can fail and lose power.
#pragma once

#include "engine/ft/file_system.h"

#include <map>
#include <mutex>
#include <optional>
#include <random>

namespace fernbench::test {

class SimulatedDisk final : public ft::FileSystem {
public:
    struct Inode {
        std::string current;
        std::string durable;
        bool locked = false;
    };

    Result<std::unique_ptr<ft::File>> open(const std::string& path, ft::OpenMode mode) override;
    Status createDirectory(const std::string& /*path*/) override { return {}; }
    Result<std::vector<std::string>> list(const std::string& directory) override;
    Status rename(const std::string& from, const std::string& to) override;
    Status remove(const std::string& path) override;
    Status syncDirectory(const std::string& path) override;

    /// After this many more changes or syncs, all fail; none lifts that.
    void failAfter(std::optional<std::uint64_t> operations) { operationsLeft_ = operations; }
    /// Each unsynced sector is kept, lost or garbled, and each unsynced name kept or lost. No file
    /// may be open.
    void losePower(std::mt19937_64& random);

    Inode& inode(const std::string& path) { return *names_.at(path); }

private:
    class OpenFile;
    Status spendOperation();

    std::mutex mutex_;
    std::map<std::string, std::shared_ptr<Inode>> names_;
    std::map<std::string, std::shared_ptr<Inode>> durableNames_;
    std::optional<std::uint64_t> operationsLeft_;
};

} // namespace fernbench::test
