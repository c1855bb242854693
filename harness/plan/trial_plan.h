// One trial, checked and ready to run: a target, its settings, and where it is to work.
#pragma once

#include "harness/plan/staging.h"
#include "harness/plan/steering.h"
#include "harness/targets/api/target_info.h"
#include "harness/workload/experiment.h"
#include "harness/workspace/disk_room.h"

namespace fernbench::run {

struct TrialPlan {
    targets::TargetInfo target;
    /// With its typed settings. It has no scratch folder until the trial starts.
    targets::TargetSetup setup;
    /// With this trial's own values of what is varied.
    workload::Experiment experiment;
    Steering steering;
    std::string scratchRoot;

    results::Choices variation;
    std::size_t repeat = 1;
    results::Choices subjects; ///< As in its record.
    std::optional<std::string> whySkipped;
    results::Role role = results::Role::None;
    Staging staging;
    bool playsLog = false;

    /// False on the user's server.
    bool usesLocalDisk() const { return !setup.server; }
    /// On the disk that it writes to, as that is now.
    DiskRoom diskRoom() const;
    /// Roughly the most that it will take there, from the phases that are sized in rows or by a
    /// file.
    double expectedBytes(const workload::Workload& workload) const;
    /// Its record before it begins.
    results::TrialSummary summary() const;
};

/// The part of that record which a worker knows too. It lacks the settings that a log decides.
results::TrialSummary summaryOf(const targets::TargetInfo& target,
                                const workload::Settings& settings, bool playsLog);

} // namespace fernbench::run
