// Decides whether the targets of a run ended with the same rows.
#pragma once

#include "harness/results/record.h"

namespace fernbench::run {

/// Sets the run's verdict and its note. `whyTheyMayDiffer` is empty if the work was equal.
void compareContents(results::Run& run, const std::string& whyTheyMayDiffer);

} // namespace fernbench::run
