// One profile on one target, in this process: its phases, their drains, and reading the rows back.
#pragma once

#include "harness/plan/request.h"
#include "harness/targets/api/target.h"
#include "harness/trial/control.h"

namespace fernbench::run {

/// Called on the trial's own thread, about ten times a second.
using TrialListener = std::function<void(const results::TrialUpdate&)>;

/// The summary of a trial that has not begun.
results::TrialSummary plannedTrial(const targets::TargetInfo& target,
                                   const workload::Settings& settings);

/// The last update has the trial's final state, and comes after the target has been removed.
void runTrial(const workload::Workload& workload, const Steering& steering,
              const targets::TargetInfo& target, const targets::TargetSetup& setup,
              Control& control, const TrialListener& listener);

} // namespace fernbench::run
