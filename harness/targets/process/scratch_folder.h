// A folder for one trial's files, which only its owner can enter. It is removed with the object.
#pragma once

#include "engine/base/result.h"

namespace fernbench::targets {

class ScratchFolder {
public:
    /// Makes a folder under `$FERNBENCH_SCRATCH`, else `$TMPDIR`, else /var/tmp. (On many systems
    /// /tmp is memory, which would measure no disk at all.)
    static Result<ScratchFolder> create();

    /// Takes charge of a folder that `create` made in another process.
    explicit ScratchFolder(std::string path) : path_(std::move(path)) {}
    ScratchFolder(ScratchFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
    ScratchFolder& operator=(ScratchFolder&&) = delete;
    ~ScratchFolder();

    const std::string& path() const { return path_; }

private:
    std::string path_;
};

} // namespace fernbench::targets
