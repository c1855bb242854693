// Tells others' use of the machine from the trial's own, and judges whether it disturbs the trial.
#pragma once

#include "harness/results/record.h"
#include "harness/trial/machine_counters.h"

#include <deque>

namespace fernbench::run {

class InterferenceMeter {
public:
    /// Takes a reading that ends no part of a phase.
    void pass(const MachineCounters& counters);
    /// Adds the time since the last reading to the trial's last phase. Where the machine becomes
    /// busy, the trial gets a mark.
    void measure(const MachineCounters& counters, results::TrialSummary& trial);
    /// Whether the next reading should be taken.
    bool isDue(TimePoint now) const;

private:
    struct Reading {
        MachineCounters counters;
        double othersDiskBytes = 0; ///< Since the first reading.
    };

    std::deque<Reading> readings_;
    double ownUnwrittenBytes_ = 0; ///< The trial's writes that have yet to reach the disk.
    bool wasBusy_ = false;
};

} // namespace fernbench::run
