// The trials that a request comes to: each target at each point of its sweep, in rounds.
#pragma once

#include "harness/plan/request.h"

namespace fernbench::run {

/// Trials that get the same transactions, so that their contents can be compared.
struct EqualWork {
    results::Choices values;
    workload::Profile profile;
    std::vector<std::size_t> trials;
};

struct TrialPlan {
    /// Every other round goes backwards, so that a drift of the machine favours none.
    std::vector<results::TrialSummary> trials;
    std::vector<EqualWork> groups;
};

/// Adds what a sweep of checkpoint intervals implies: InnoDB's redo sizes beside them, and a main
/// phase long enough for the cycles that the profile asks for. Returns notes for the run.
Result<std::vector<std::string>> completeSweep(Request& request);

/// Checks every trial's settings, so that none fails on them later.
Result<TrialPlan> planTrials(const Request& request, const workload::Workload& workload);

} // namespace fernbench::run
