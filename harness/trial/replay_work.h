// The phase that plays a query log. Its rows are the statements that succeeded.
#pragma once

#include "engine/base/progress.h"
#include "harness/targets/api/target.h"
#include "harness/trial/phase_work.h"

namespace fernbench::run {

/// Of a profile that has a `log`. `untimed` follows the work before and after the phase, on the
/// caller's thread. The target must outlive it.
Result<std::unique_ptr<PhaseWork>> replayWork(const workload::Profile& profile,
                                              targets::Target& target, Progress untimed);

} // namespace fernbench::run
