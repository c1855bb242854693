// What a reader must know of how a trial went, whatever its target.
#pragma once

#include "harness/results/record.h"
#include "harness/trial/logical_size.h"

namespace fernbench::run {

/// Appends to the trial's notes, once its phases have ended.
void addNotes(results::TrialSummary& trial, const workload::Profile& profile,
              const LogicalSize& size);
/// Those of the server's variables that it did not take as given, or that cannot be read back.
void addSettingNotes(results::TrialSummary& trial);
/// What others did on the machine, and what of that could not be measured.
void addMachineNotes(results::TrialSummary& trial, bool usesDisk);

} // namespace fernbench::run
