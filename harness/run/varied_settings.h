// Whether the trials of a sweep really differ as they were asked to.
#pragma once

#include "harness/results/record.h"

namespace fernbench::run {

/// Fails if the trial has in effect what an earlier one had, which was given another value of one
/// varied setting and the same of the rest.
Status checkThatItDiffers(const results::TrialSummary& trial,
                          std::span<const results::Trial> earlier);

/// Why a trial that has not begun need not run: its target has run with another value of a setting
/// that it ignores, and the sweep is for another target. Empty if it must run.
std::string whyNeedless(const results::TrialSummary& trial, std::span<const results::Trial> all);

} // namespace fernbench::run
