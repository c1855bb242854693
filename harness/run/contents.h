// Decides whether the targets of a run ended with the same rows, and gave the same answers.
#pragma once

#include "harness/results/record.h"
#include "harness/workload/profile.h"

namespace fernbench::run {

/// Trials that were given the same work.
using Peers = std::vector<const results::Trial*>;

// Each sets the run's verdict and its note, unless an earlier call has found a difference.

/// `whyTheyMayDiffer` is empty if that work must leave the same rows.
void compareContents(results::RunSummary& summary, const Peers& trials,
                     const std::string& whyTheyMayDiffer);
/// The answers to the statements, as far as the targets must have held the same rows.
void compareAnswers(results::RunSummary& summary, const Peers& trials,
                    const workload::Profile& profile);

} // namespace fernbench::run
