// Checks what a profile says must hold of its tables.
#pragma once

#include "harness/plan/control.h"
#include "harness/targets/api/target.h"

namespace fernbench::run {

/// Records each outcome in the trial's summary. One that is broken is an error, `Damaged`.
Status checkConditions(const workload::Workload& workload, targets::Target& target,
                       const Control& control, results::TrialSummary& trial);
/// The same after a recovery, with nothing recorded.
Status checkConditionsAgain(const workload::Workload& workload, targets::Target& target,
                            const Control& control);

} // namespace fernbench::run
