// Shows how far one long job is, and lets Ctrl-C cancel it.
#pragma once

#include "app/terminal/signals.h"

#include <unistd.h>

#include <cstdio>
#include <utility>

namespace fernbench::app {

/// `work` is given a `Progress`. Nothing is shown unless on a terminal.
template <typename Work>
auto withProgress(const char* title, Work work) {
    const run::Control& control = stopOnSignals();
    const bool onTerminal = ::isatty(STDERR_FILENO) != 0;
    auto result = work([&, shown = -1](double share) mutable {
        if (const auto percent = static_cast<int>(100 * share);
            onTerminal && std::exchange(shown, percent) != percent) {
            std::fprintf(stderr, "\r%s: %d%%", title, percent);
        }
        return !control.stop;
    });
    std::fputs(onTerminal ? "\r\x1b[K" : "", stderr);
    return result;
}

} // namespace fernbench::app
