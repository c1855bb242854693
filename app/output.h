// Standard output, where results go.
#pragma once

#include "engine/base/result.h"

#include <cerrno>
#include <cstdio>

namespace fernbench::app {

/// With `more`, the text may wait in a buffer.
inline Status writeOutput(std::string_view text, bool more = false) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        (!more && std::fflush(stdout) != 0)) {
        return fail(ErrorCode::Io, "cannot write the result: {}", systemMessage(errno));
    }
    return {};
}

} // namespace fernbench::app
