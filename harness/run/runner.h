// A run: the trials in turn, since two engines on one machine disturb each other; then the
// comparison of their contents. All of it is saved to the history as it goes.
#pragma once

#include "harness/plan/approval.h"
#include "harness/plan/control.h"
#include "harness/plan/request.h"
#include "harness/results/storage/history.h"

namespace fernbench::run {

/// Called on the run's own thread, with the record that already includes the update.
using RunListener = std::function<void(const results::Run&, const results::RunUpdate&)>;

/// Blocks until the run has ended. An error means that nothing was started: a trial's failure is
/// part of the record. `program` is this executable, to be started as the workers.
Result<results::Run> execute(const Request& request, const std::string& program,
                             results::History& history, Control& control,
                             const RunListener& listener, const Approver& approve);

} // namespace fernbench::run
