#include "harness/trial/unwritten_data.h"

#include <algorithm>

namespace fernbench::run {

bool awaitsWriting(const results::TrialSummary& trial, const workload::Profile& profile,
                   const results::Readings& readings, double logicalBytes, double memoryBytes) {
    constexpr double toleratedShare = 0.2;
    double drainedBytes = 0;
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
        // A server's dirty pages have their place in its files already.
        unwritten = trial.isEmbedded ? dirty / 100 * memoryBytes : 0;
    }
    return unwritten > toleratedShare * logicalBytes;
}

} // namespace fernbench::run
