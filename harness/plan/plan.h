// A request, checked once and made into trials. Nothing after this looks at the request.
#pragma once

#include "harness/plan/control.h"
#include "harness/plan/coverage.h"
#include "harness/plan/foreign_text.h"
#include "harness/plan/trial_plan.h"

namespace fernbench::run {

/// Trials that get the same transactions, so that their contents can be compared.
struct EqualWork {
    results::Choices values;
    workload::Profile profile;
    std::vector<std::size_t> trials;
};

struct Plan {
    results::RunSummary heading; ///< It has no id and no time yet.
    workload::Workload workload; ///< Before any value is varied.
    /// Each target at each point of its sweep, in rounds. Every other round goes backwards, so that
    /// a drift of the machine favours none.
    std::vector<TrialPlan> trials;
    std::vector<EqualWork> groups;
    ForeignText foreign;
    Coverage coverage; ///< If it restores a dump.
};

/// Checks each trial's settings and statements, and reads its files through, so that no trial
/// fails on them later.
Result<Plan> makePlan(Request request, const Control& control);

} // namespace fernbench::run
