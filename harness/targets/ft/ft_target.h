// Our engine, embedded in the process that runs the trial.
#pragma once

#include "engine/ft/options.h"
#include "harness/targets/api/target.h"

namespace fernbench::targets {

ft::Options ftOptionsFrom(const workload::Settings& settings);

Status checkFractalTree(const TargetSetup& setup);
Result<std::unique_ptr<Target>> startFractalTree(const TargetSetup& setup);
Result<double> recoverFractalTree(const TargetSetup& setup);

} // namespace fernbench::targets
