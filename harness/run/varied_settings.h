// Whether the trials of a sweep really differ as they were asked to.
#pragma once

#include "harness/results/record.h"

namespace fernbench::run {

/// Fails if the trial has in effect what an earlier one had, which was given another value of one
/// varied setting and the same of the rest.
Status checkThatItDiffers(const results::TrialSummary& trial,
                          std::span<const results::Trial> earlier);

} // namespace fernbench::run
