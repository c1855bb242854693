// Each trial runs in a worker: this program, started again. So its memory and I/O are the trial's
// own, and a crash in an engine cannot take the window or the results with it.
//
// The worker's standard input is a socket. It gets one order, then "stop", "checkpoint" and
// "KEY=VALUE" at any time. It sends trial updates, and an empty message if its server hangs. If the
// socket closes, it stops and cleans up by itself.
#pragma once

#include <string_view>

namespace fernbench::run {

/// The only argument that makes the program a worker.
constexpr std::string_view workerArgument = "--worker";

/// The worker's `main`.
int serveAsWorker();

} // namespace fernbench::run
