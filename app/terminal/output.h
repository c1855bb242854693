// Standard output, where results go, and standard error, where messages go. Text from a file,
// a store or a server reaches a terminal only with its control characters spelled out.
#pragma once

#include "engine/base/result.h"
#include "harness/results/visible_text.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>

namespace fernbench::app {

enum class ExitStatus { Done = 0, Failed = 1, BadInput = 2, Interrupted = 130 };

/// A line on standard error. A closed stream is no reason to fail.
inline void say(const std::string& line) {
    std::fputs((results::visibleText(line) + "\n").c_str(), stderr);
}

/// Data, which a file or a pipe gets exactly. With `more`, it may wait in a buffer.
inline Status writeOutput(std::string_view data, bool more = false) {
    static const bool onTerminal = ::isatty(STDOUT_FILENO) != 0;
    const std::string shown = onTerminal ? results::visibleText(data) : "";
    const std::string_view text = onTerminal ? shown : data;
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        (!more && std::fflush(stdout) != 0)) {
        return failIo(errno, "cannot write the result: {}", systemMessage(errno));
    }
    return {};
}

/// Text for people, or JSON.
inline Result<ExitStatus> print(std::string_view text) {
    FB_TRY(writeOutput(results::visibleText(text)));
    return ExitStatus::Done;
}

} // namespace fernbench::app
