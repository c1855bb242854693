#include "harness/plan/sweep_length.h"

#include "engine/base/text.h"
#include "harness/results/analysis/evidence.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fernbench::run {
namespace {

/// Zero if nothing bounds it.
Duration shortestLength(const workload::Phase& main, const workload::Settings& settings) {
    const std::optional<std::uint64_t> count = main.rows ? main.rows : main.times;
    if (!count) {
        return main.duration.value_or(Duration());
    }
    const double seconds =
        settings.rate > 0 ? static_cast<double>(*count) / static_cast<double>(settings.rate) : 0;
    return std::min(fromSeconds(std::min(seconds, 1e9)), main.duration.value_or(Duration::max()));
}

} // namespace

Duration lengthForCycles(std::uint64_t cycles, Duration interval, Duration warmup) {
    return fromSeconds(std::ceil(std::max((static_cast<double>(cycles) + 0.3) * toSeconds(interval),
                                          toSeconds(results::leastLengthFor(interval, warmup)))));
}

bool isTooShortFor(Duration length, Duration interval, Duration warmup) {
    return length < results::leastLengthFor(interval, length > warmup ? warmup : Duration());
}

std::optional<ShortSweep> checkSweepLength(const Plan& plan) {
    const workload::Profile& profile = plan.workload.profile;
    const workload::Phase& main = profile.phases[profile.mainPhase];
    std::vector<std::string> intervals;
    Duration least{};
    Duration needed{};
    for (const TrialPlan& trial : plan.trials) {
        if (trial.whySkipped || trial.target.checkpointInterval == nullptr ||
            std::ranges::none_of(trial.variation, results::needsCheckpoints,
                                 &results::Choices::value_type::first)) {
            continue;
        }
        const workload::Settings& settings = trial.setup.settings;
        const Duration interval = settings.*trial.target.checkpointInterval;
        if (isTooShortFor(shortestLength(main, settings), interval, settings.warmup)) {
            addOnce(intervals, workload::spellDuration(interval));
            least = std::max(least, results::leastLengthFor(interval, settings.warmup));
            needed =
                std::max(needed, lengthForCycles(std::max<std::uint64_t>(profile.sweepCycles, 2),
                                                 interval, settings.warmup));
        }
    }
    if (intervals.empty()) {
        return std::nullopt;
    }
    const std::string length = workload::spellDuration(needed);
    const std::string about = "checkpoints every " + join(intervals, " or ");
    const std::string advice =
        fmt::format("A finding takes at least {}{}.", workload::spellDuration(least),
                    needed > least ? ", and trials of " + length + " leave a margin" : "");
    return ShortSweep{
        main.duration && !main.hasTimeLimit()
            ? fmt::format("Trials of {} are too short for {}, so no finding will be drawn about "
                          "those. {}",
                          workload::spellDuration(*main.duration), about, advice)
            : fmt::format("These trials are not timed, and may be too short for {}. If so, no "
                          "finding will be drawn about those. {}",
                          about, advice),
        main.isOneOff() || main.loadsFile || main.readsSqlFile() ? "" : length};
}

} // namespace fernbench::run
