// Decides whether the targets of a run ended with the same rows, and gave the same answers.
#pragma once

#include "harness/results/record.h"
#include "harness/workload/profile.h"

namespace fernbench::run {

/// Sets the run's verdict and its note. `whyTheyMayDiffer` is empty if the work was equal.
void compareContents(results::Run& run, const std::string& whyTheyMayDiffer);

/// The same for the statements, as far as the targets must have held the same rows.
void compareAnswers(results::Run& run, const workload::Profile& profile);

} // namespace fernbench::run
