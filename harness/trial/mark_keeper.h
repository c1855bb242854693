// Follows a trial's settings as they change, and marks the moments that a reader should see.
#pragma once

#include "harness/plan/steering.h"
#include "harness/trial/observer.h"

namespace fernbench::run {

class MarkKeeper {
public:
    /// The control must outlive it.
    MarkKeeper(const workload::Profile& profile, const std::vector<TimedChange>& schedule,
               Control& control);

    /// Call it after each sample. It also asks for the scheduled changes that are due.
    void follow(results::TrialSummary& trial, const results::Sample& sample,
                const std::vector<Observer::Change>& changes, TimePoint origin);
    /// On changes that never came, or that were not scheduled.
    void addNotes(results::TrialSummary& trial) const;
    /// With the changes so far.
    const workload::Settings& settings() const { return settings_; }

private:
    workload::Settings settings_;
    std::size_t mainPhase_;
    std::multimap<double, TimedChange> schedule_; ///< By their times.
    Control& control_;
    std::size_t scheduled_ = 0;
    std::size_t answered_ = 0;
    bool hasOutgrown_ = false;
    bool isOverloaded_ = false;
};

} // namespace fernbench::run
