// What the targets of a serial replay answered to the same statements.
#pragma once

#include "harness/run/contents.h"

namespace fernbench::run {

/// Sets the run's verdict on the answers, unless an earlier call has found a difference.
void compareReplayedAnswers(results::RunSummary& summary, const Peers& trials,
                            const std::string& whyTheyMayDiffer);

/// What could make these trials end with other rows, such as a write that one refused. Empty if
/// there is nothing of the kind: a difference is then a fault.
std::string whyReplayedRowsDiffer(const Peers& trials, std::size_t mainPhase);

} // namespace fernbench::run
