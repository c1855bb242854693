// The phase that restores a dump.
#pragma once

#include "harness/targets/api/target.h"
#include "harness/trial/phase_work.h"

namespace fernbench::run {

/// The phase and the target must outlive it. Its outcome is `Unavailable` if the target can make
/// none of the tables.
Result<std::unique_ptr<PhaseWork>> restoreWork(const workload::Phase& phase,
                                               targets::Target& target);

} // namespace fernbench::run
