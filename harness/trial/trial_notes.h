// What a reader must know of how a trial went, whatever its target.
#pragma once

#include "harness/results/record.h"
#include "harness/trial/logical_size.h"

namespace fernbench::run {

/// Appends to the trial's notes, once its phases have ended.
void addNotes(results::TrialSummary& trial, const workload::Profile& profile,
              const LogicalSize& size);

} // namespace fernbench::run
