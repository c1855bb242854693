// Our engine, embedded in the process that runs the trial.
#pragma once

#include "engine/ft/options.h"
#include "harness/targets/api/target_info.h"

namespace fernbench::targets {

ft::Options ftOptionsFrom(const workload::Settings& settings);

TargetInfo fractalTreeTarget();

} // namespace fernbench::targets
