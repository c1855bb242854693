// A folder for one trial's files, which only its owner can enter. It is removed with the object.
#pragma once

#include "engine/base/result.h"
#include "harness/targets/process/child_process.h"

#include <string>
#include <vector>

namespace fernbench::run {

/// It is locked while the object lives, which tells it from one that a crash has left.
class ScratchFolder {
public:
    /// `$FERNBENCH_SCRATCH`, else the folder that the user prefers, else `$TMPDIR`, else /var/tmp.
    /// (On many systems /tmp is memory, which would measure no disk at all.)
    static std::string defaultRoot(const std::string& preferred = {});
    static Result<ScratchFolder> create(const std::string& root = defaultRoot());
    /// Takes charge of a folder that `create` made in another process.
    explicit ScratchFolder(std::string path);
    ScratchFolder(ScratchFolder&& other) noexcept
        : path_(std::exchange(other.path_, {})), lock_(std::move(other.lock_)) {}
    ScratchFolder& operator=(ScratchFolder&&) = delete;
    ~ScratchFolder();

    const std::string& path() const { return path_; }

private:
    std::string path_;
    targets::Descriptor lock_;
};

struct LeftFolder {
    std::string path;
    double bytes = 0;
};

/// This user's scratch folders there that no process holds.
std::vector<LeftFolder> leftFolders(const std::string& root);
/// Refuses any other folder than such a one.
Status removeLeftFolder(const std::string& path);

} // namespace fernbench::run
