// Each trial runs in a worker: this program, started again. So its memory and I/O are the trial's
// own, and a crash in an engine cannot take the window or the results with it.
//
// The worker's standard input is a socket. It gets one order, then "stop", "checkpoint" and
// "KEY=VALUE" at any time, and sends trial updates. If the socket closes, it stops and cleans up by
// itself.
#pragma once

#include "harness/run/request.h"
#include "harness/run/trial.h"

namespace fernbench::run {

/// The only argument that makes the program a worker.
constexpr std::string_view workerArgument = "--worker";

/// The worker's `main`.
int serveAsWorker();

/// Runs a trial in a worker, with a scratch folder of its own. The listener is called on this
/// thread; the last update has a final state even if the worker dies. To measure recovery, it kills
/// the worker when that asks, and has a second one open the store.
void runInWorker(const std::string& program, const Request& request,
                 const results::TrialSummary& planned, Control& control,
                 const TrialListener& listener);

} // namespace fernbench::run
