// Standard output, where results go, and standard error, where messages go.
#pragma once

#include "engine/base/result.h"

#include <cerrno>
#include <cstdio>
#include <string>

namespace fernbench::app {

enum class ExitStatus { Done = 0, Failed = 1, BadInput = 2, Interrupted = 130 };

/// A line on standard error. A closed stream is no reason to fail.
inline void say(const std::string& line) {
    std::fputs((line + "\n").c_str(), stderr);
}

/// With `more`, the text may wait in a buffer.
inline Status writeOutput(std::string_view text, bool more = false) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        (!more && std::fflush(stdout) != 0)) {
        return failIo(errno, "cannot write the result: {}", systemMessage(errno));
    }
    return {};
}

inline Result<ExitStatus> print(std::string_view text) {
    FB_TRY(writeOutput(text));
    return ExitStatus::Done;
}

} // namespace fernbench::app
