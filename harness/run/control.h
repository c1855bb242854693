// Requests to a run, or to a trial, from another thread or from a signal handler.
#pragma once

#include <atomic>

namespace fernbench::run {

struct Control {
    /// End after the transactions under way, and keep what was measured.
    std::atomic<bool> stop = false;
    /// Do not wait for that: kill the worker.
    std::atomic<bool> abandon = false;
    /// Cleared when it has been passed on.
    std::atomic<bool> checkpoint = false;
};

} // namespace fernbench::run
