// A file system in memory, with one directory, that can fail and lose power.
#pragma once

#include "engine/ft/file_system.h"

#include <cerrno>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <set>

namespace fernbench::test {

class SimulatedDisk final : public ft::FileSystem {
public:
    struct Inode {
        std::string current;
        std::string durable;
        std::set<std::size_t> dirtySectors;
        bool locked = false;
    };

    struct Fault {
        /// The changes and syncs that succeed before it.
        std::uint64_t after = 0;
        bool countsSyncsOnly = false;
        /// One operation fails, which may be a read, and later ones succeed. A sync that fails so
        /// drops its pages: they stay readable, and never reach the disk. Otherwise all fail from
        /// then on.
        bool isSingle = false;
        int systemNumber = EIO;
    };

    Result<std::unique_ptr<ft::File>> open(const std::string& path, ft::OpenMode mode) override;
    Status createDirectory(const std::string& /*path*/) override { return {}; }
    Result<std::vector<std::string>> list(const std::string& directory) override;
    Status rename(const std::string& from, const std::string& to) override;
    Status remove(const std::string& path) override;
    Status syncDirectory(const std::string& path) override;

    /// A write that fails leaves half of its bytes.
    void plan(std::optional<Fault> fault);
    bool hasFailed() const { return hasFailed_; }
    /// Each unsynced sector is kept, lost or garbled, and each unsynced name kept or lost, the
    /// directory's own too. No file may be open.
    void losePower(std::mt19937_64& random);

    Inode& inode(const std::string& path) { return *names_.at(path); }
    /// Makes this disk hold what another holds now, all of it durable.
    void copyFrom(const SimulatedDisk& other);

    /// Told what each sync is for, as far as a disk can tell. False makes the sync do nothing.
    using OnSync = std::function<bool(const std::string& purpose)>;
    OnSync onSync;

private:
    class OpenFile;
    enum class Operation { Read, Change, Sync };

    Status spend(Operation operation);
    bool performsSync(const std::string& purpose) const { return !onSync || onSync(purpose); }

    std::mutex mutex_;
    std::map<std::string, std::shared_ptr<Inode>> names_;
    std::map<std::string, std::shared_ptr<Inode>> durableNames_;
    bool directoryIsDurable_ = false;
    std::string lastCreated_;
    std::optional<Fault> fault_;
    bool hasFailed_ = false;
};

} // namespace fernbench::test
