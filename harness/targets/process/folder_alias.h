// A short, plain name for a folder, wherever that is. A socket's path may have only 107 bytes.
#pragma once

#include "harness/targets/process/child_process.h"

#include <fcntl.h>
#include <unistd.h>

namespace fernbench::targets {

/// It reaches the folder through a descriptor, so the name lasts as long as the object. Child
/// processes can use it too.
class FolderAlias {
public:
    explicit FolderAlias(const std::string& folder)
        : handle_(::open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {}

    std::string path() const { return fmt::format("/proc/{}/fd/{}", ::getpid(), handle_.number()); }

private:
    Descriptor handle_;
};

} // namespace fernbench::targets
