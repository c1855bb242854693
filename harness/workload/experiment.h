// A profile with the user's changes, checked and made ready to run.
#pragma once

#include "harness/workload/profile_source.h"
#include "harness/workload/row_maker.h"

namespace fernbench::workload {

/// All as the user typed it, so that it can cross to a worker and be shown as a command.
struct Experiment {
    ProfileSource profile;
    /// Settings, the profile's parameters, and `mix.OPERATION` weights of the main phase.
    std::vector<std::pair<std::string, std::string>> changes;
    /// The size of the main phase; empty for the profile's own.
    std::string rows;
    std::string duration;
    std::uint64_t seed = 1;
    std::string dataFile;
};

struct Workload {
    /// With the changes made, and with `threads` and `batch` set in every phase.
    Profile profile;
    RowMaker rowMaker;
    std::uint64_t seed = 1;
    std::string dataFile;

    /// The steps that a phase can run.
    std::vector<const Step*> stepsOf(const Phase& phase) const;
    bool writes(const Phase& phase) const;
    /// Why two targets need not end with the same rows; empty if they must.
    std::string whyContentsMayDiffer() const;
};

Result<Workload> prepare(const Experiment& experiment);

} // namespace fernbench::workload
