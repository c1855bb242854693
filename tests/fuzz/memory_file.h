// A fuzzer's input as a file, for the readers that take a path.
#pragma once

#include "engine/base/result.h"

#include <sys/mman.h>
#include <unistd.h>

#include <string>

namespace fernbench::test {

/// The same file each time, with these contents.
inline std::string memoryFile(std::string_view contents) {
    static const int file = ::memfd_create("input", 0);
    FB_CHECK(::ftruncate(file, 0) == 0 &&
             ::pwrite(file, contents.data(), contents.size(), 0) == std::ssize(contents));
    return fmt::format("/proc/self/fd/{}", file);
}

} // namespace fernbench::test
