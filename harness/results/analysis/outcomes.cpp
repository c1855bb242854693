#include "harness/results/analysis/outcomes.h"

#include "harness/results/analysis/evidence.h"
#include "harness/results/analysis/series.h"
#include "harness/results/analysis/tuning_rounds.h"
#include "harness/results/analysis/verdicts.h"

#include <algorithm>
#include <functional>

namespace fernbench::results {

namespace {

template <auto figure>
double ofPhase(const TrialSummary& /*trial*/, const PhaseSummary& phase) {
    return std::invoke(figure, phase);
}

constexpr auto outcomeTable = std::to_array<OutcomeInfo>({
    {"Rows", "Operations done, or a statement's rows; a full scan counts its rows", Unit::Exact,
     ofPhase<&PhaseSummary::rows>},
    {"Rows/s", "Over the phase, without its warm-up and drain", Unit::Count,
     ofPhase<&PhaseSummary::rowsPerSecond>},
    {"With drain", "Rows a second, counting the time to finish the deferred work", Unit::Count,
     ofPhase<&PhaseSummary::drainedRowsPerSecond>},
    {"Time", "Without the drain", Unit::Seconds, ofPhase<&PhaseSummary::seconds>},
    {"With drain", "Counting the time to finish the deferred work", Unit::Seconds,
     [](const TrialSummary&, const PhaseSummary& phase) {
         return phase.seconds + phase.drainSeconds;
     }},
    {"p99", "The 99th percentile of the transactions' latency", Unit::Milliseconds,
     ofPhase<&PhaseSummary::latencyP99Ms>},
    {"Slowest", "The longest transaction", Unit::Milliseconds,
     ofPhase<&PhaseSummary::latencyMaxMs>},
    {"Stalled", "Time in which no transaction completed, for far longer than usual", Unit::Seconds,
     ofPhase<&PhaseSummary::stalledSeconds>},
    {"On disk", "Allocated to tables and indexes, without logs", Unit::Bytes,
     ofPhase<&PhaseSummary::diskBytes>},
    {"Compression", "Logical bytes ÷ bytes on disk", Unit::Ratio,
     ofPhase<&PhaseSummary::compressionRatio>},
    {"Written/row", "Bytes written to data and logs, the drain included, for each row done",
     Unit::Bytes,
     [](const TrialSummary&, const PhaseSummary& phase) {
         return phase.rows > 0 ? phase.writtenBytes / phase.rows : absent;
     }},
    {"Largest log", "The most log that a recovery in this phase would have had to read",
     Unit::Bytes, ofPhase<&PhaseSummary::peakLogBytes>},
    {"Recovery", "The time to open the data again after a kill with the log near its largest",
     Unit::Seconds,
     [](const TrialSummary& trial, const PhaseSummary&) { return trial.recovery.seconds; }},
    {"Log at kill", "The log that the timed recovery had to read", Unit::Bytes,
     [](const TrialSummary& trial, const PhaseSummary&) { return trial.recovery.logBytes; }},
    {"Data", "The logical bytes of all rows and index entries", Unit::Bytes,
     ofPhase<&PhaseSummary::logicalBytes>},
    {"Of peak", "The log at the kill, as a share of the largest seen", Unit::Percent,
     [](const TrialSummary& trial, const PhaseSummary&) {
         return 100 * trial.recovery.shareOfPeak;
     }},
    {"Rows checked", "Read and verified after the recovery", Unit::Exact,
     [](const TrialSummary& trial, const PhaseSummary&) { return trial.recovery.rowsChecked; }},
    {"Written", "Bytes written to data and logs, the drain included", Unit::Bytes,
     ofPhase<&PhaseSummary::writtenBytes>},
    {"Peak memory", "The most memory that the engine's process held", Unit::Bytes,
     [](const TrialSummary& trial, const PhaseSummary&) { return trial.peakMemoryBytes; }},
});

/// The tuner's figures, if the variant is one side of the rounds that gave a verdict; else null.
/// They count each round, and stand in the place of ours, so that no table contradicts the answer.
const Figures* answeredFigures(const Variant& variant, std::string_view phase) {
    if (variant.entries.empty() || !variant.entries.front().run->summary.tuning) {
        return nullptr;
    }
    const Run& run = *variant.entries.front().run;
    const auto isOf = [&](const TrialPlaces& places) {
        return std::ranges::equal(variant.entries, places,
                                  [&](const Entry& entry, std::size_t place) {
                                      return entry.trial == &run.trials[place] &&
                                             entry.findPhase(phase) == run.summary.mainPhase;
                                  });
    };
    for (const TargetTuning& target : run.summary.tuning->targets) {
        if (target.verdict == TargetTuning::Verdict::Open) {
            continue;
        }
        const Rounds rounds = roundsOf(run, target);
        if (isOf(rounds.baseline)) {
            return &target.baseline;
        }
        if (isOf(rounds.finalist)) {
            return &target.finalist;
        }
    }
    return nullptr;
}

std::vector<Outcome> withRecovery(std::vector<Outcome> outcomes, std::span<const Run> runs) {
    if (std::ranges::any_of(entriesOf(runs), [](const Entry& entry) {
            return isKnown(entry.trial->summary.recovery.seconds);
        })) {
        outcomes.push_back(Outcome::Recovery);
    }
    return outcomes;
}

std::vector<Outcome> withLimited(std::vector<Outcome> outcomes, std::span<const Run> runs,
                                 std::string_view phase) {
    for (const Limit& limit : limitsOn(runs, phase)) {
        if (std::ranges::count(outcomes, outcomeOf(limit.figure)) == 0) {
            outcomes.push_back(outcomeOf(limit.figure));
        }
    }
    return outcomes;
}

} // namespace

const OutcomeInfo& infoOf(Outcome outcome) {
    return outcomeTable[static_cast<std::size_t>(outcome)];
}

std::vector<Outcome> summaryOutcomes(std::span<const Run> runs, std::string_view phase) {
    using enum Outcome;
    if (isOneOff(runs, phase)) {
        return withLimited({Rows, Time, DrainedTime, Disk, Compression}, runs, phase);
    }
    if (areWatches(runs)) {
        return withLimited({Rows, Rate, Stalled}, runs, phase);
    }
    if (runs.size() == 1 && runs.front().summary.tuning) { // Its throughput counts the drain.
        std::vector<Outcome> outcomes = withRecovery({DrainedRate, P99, Slowest, Stalled}, runs);
        if (const Outcome goal = outcomeOf(runs.front().summary.tuning->goal.figure);
            std::ranges::count(outcomes, goal) == 0) {
            outcomes.push_back(goal);
        }
        return withLimited(std::move(outcomes), runs, phase);
    }
    // A sweep's labels are long, and its other figures have charts of their own.
    return withLimited(
        withRecovery(
            std::ranges::any_of(runs, &Run::isSweep)
                ? std::vector{Rate, DrainedRate, P99, Slowest, Stalled, Compression}
                : std::vector{Rows, Rate, DrainedRate, P99, Slowest, Stalled, Disk, Compression},
            runs),
        runs, phase);
}

std::vector<Outcome> sweepOutcomes(std::span<const Run> runs, std::string_view phase) {
    using enum Outcome;
    return withLimited(
        isOneOff(runs, phase)
            ? std::vector{Time, Disk, Compression}
            : withRecovery({Rate, Stalled, P99, Written, Disk, Compression, Log}, runs),
        runs, phase);
}

std::vector<Entry> countedRepeats(const Variant& variant, std::string_view phase) {
    const auto isFinished = [](const Entry& entry) {
        return entry.trial->summary.state == State::Finished;
    };
    const bool anyFinished = std::ranges::any_of(variant.entries, isFinished);
    std::vector<Entry> counted;
    std::ranges::copy_if(variant.entries, std::back_inserter(counted), [&](const Entry& entry) {
        return entry.phase(phase) != nullptr && entry.phase(phase)->whySkipped.empty() &&
               (!anyFinished || isFinished(entry));
    });
    const auto isDisturbed = [&](const Entry& entry) { return wasDisturbed(entry, phase); };
    if (!std::ranges::all_of(counted, isDisturbed) && answeredFigures(variant, phase) == nullptr) {
        std::erase_if(counted, isDisturbed);
    }
    return counted;
}

Histogram latenciesOf(const Variant& variant, std::string_view phase) {
    Histogram merged;
    for (const Entry& entry : countedRepeats(variant, phase)) {
        merged.merge(entry.phase(phase)->latencies);
    }
    return merged;
}

Spread spreadOf(const Variant& variant, Outcome outcome, std::string_view phase) {
    Spread spread;
    for (const Entry& entry : countedRepeats(variant, phase)) {
        if (const double value = infoOf(outcome).of(entry.trial->summary, *entry.phase(phase));
            std::isfinite(value)) {
            spread.values.push_back(value);
        }
    }
    if (spread.values.empty()) {
        return spread;
    }
    spread.least = std::ranges::min(spread.values);
    spread.most = std::ranges::max(spread.values);
    if (outcome == Outcome::P99 && spread.values.size() > 1) {
        spread.centre = latenciesOf(variant, phase).percentile(0.99);
    } else {
        spread.centre = outcome == Outcome::Slowest ? spread.most : quantile(spread.values, 0.5);
    }
    if (const Figures* answered = answeredFigures(variant, phase)) {
        for (const auto& [figure, value] : answered->known) {
            if (outcomeOf(figure) == outcome) {
                spread.centre = levelOf({.figure = figure, .value = value});
            }
        }
    }
    return spread;
}

bool isWithinSpread(const Spread& a, const Spread& b) {
    if (a.values.size() < 2 || b.values.size() < 2) {
        return false;
    }
    const auto [lower, higher] = std::minmax(a.centre, b.centre);
    // The wide range of a large figure says nothing of one that is many times smaller.
    return (a.least <= b.most && b.least <= a.most) ||
           (higher - lower <= std::max(a.most - a.least, b.most - b.least) &&
            higher / lower <= std::fmax(a.most / a.least, b.most / b.least));
}

} // namespace fernbench::results
