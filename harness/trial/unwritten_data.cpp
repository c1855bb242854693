#include "harness/trial/unwritten_data.h"

#include <algorithm>
#include <cmath>

namespace fernbench::run {

bool awaitsWriting(const results::TrialSummary& trial, const workload::Profile& profile,
                   const results::Readings& readings, double logicalBytes, double memoryBytes,
                   double drainedBytes) {
    constexpr double toleratedShare = 0.2;
    bool isDrained = true;
    for (std::size_t i = 0; i < trial.phases.size(); ++i) {
        if (writes(profile, profile.phases[i]) && trial.phases[i].whySkipped.empty()) {
            isDrained = results::isKnown(trial.phases[i].drainSeconds);
            drainedBytes = isDrained ? trial.phases[i].logicalBytes : drainedBytes;
        }
    }
    if (isDrained) {
        return false;
    }
    // Without a reading, or beside it in a bulk loader, all of the memory may hold new rows.
    double unwritten = std::min(memoryBytes, logicalBytes - drainedBytes);
    if (const double dirty = readings[results::Metric::DirtyPages];
        results::isKnown(dirty) && !profile.phases[trial.phases.size() - 1].isBulk) {
        // The latest commits are in the log and a memtable, and may not count as dirty yet.
        const double logged = std::fmin(readings[results::Metric::LogBytes], memoryBytes / 8);
        // Another server's dirty pages have their place in its files already.
        unwritten = trial.isSeenFromWithin() ? std::max(dirty / 100 * memoryBytes, logged) : 0;
    }
    // The readings may be as old as the sample before.
    unwritten += logicalBytes - std::fmax(trial.phases.back().logicalBytes, drainedBytes);
    return unwritten > toleratedShare * logicalBytes;
}

} // namespace fernbench::run
