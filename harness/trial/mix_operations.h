// The list of a phase's operations: those of each group's mix, each group's followed by the classes
// of its own statements.
#pragma once

#include "harness/results/operation_figures.h"
#include "harness/workload/profile.h"

namespace fernbench::run {

/// Where one of the profile's operations is counted, in one group.
struct OperationPlaces {
    std::size_t whole = 0;
    /// Of one that is written in SQL. They lie in the profile.
    std::map<const workload::OwnStatement*, std::size_t> statements;
};

struct MixOperations {
    std::vector<results::OperationFigures> list;
    /// By group, and by operation of the profile.
    std::vector<std::vector<OperationPlaces>> places;
};

MixOperations mixOperationsOf(const workload::Profile& profile, const workload::Phase& phase);

} // namespace fernbench::run
