// The trials behind a target's tuning. The summary of a run that is under way, or was cut off, may
// name trials that the run does not have; none of those comes from here.
#pragma once

#include "harness/results/analysis/outcomes.h"

#include <algorithm>

namespace fernbench::results {

/// Places in `Run::trials`.
using TrialPlaces = std::vector<std::size_t>;

inline constexpr std::array allFigures{Limit::Figure::Throughput, Limit::Figure::P99,
                                       Limit::Figure::Recovery,   Limit::Figure::Stalled,
                                       Limit::Figure::Size,       Limit::Figure::Written,
                                       Limit::Figure::Memory};

/// Null if the run has no such trial.
const Trial* trialAt(const Run& run, std::optional<std::size_t> place);
/// Without those that were skipped.
TrialPlaces trialsOf(const Run& run, const TargetTuning& target);
/// How many trials of its search have ended by themselves.
std::size_t triedCount(const Run& run, const TargetTuning& target);

struct Rounds {
    TrialPlaces baseline;
    TrialPlaces finalist; ///< Empty if the baseline is the finalist.

    /// Those that both sides have had.
    std::size_t count() const { return std::min(baseline.size(), finalist.size()); }
};

/// The confirming trials that gave the verdict, or else those of the finalist so far.
Rounds roundsOf(const Run& run, const TargetTuning& target);

/// Those trials as the repeats of one variant.
Variant variantOf(const Run& run, const TrialPlaces& trials, const std::string& label);

/// Over those of the trials that measured it.
Spread spreadOf(const Run& run, const TrialPlaces& trials, Limit::Figure figure);
/// Whether their ranges of that figure meet.
bool doRoundsOverlap(const Run& run, const TrialPlaces& some, const TrialPlaces& others,
                     Limit::Figure figure);
/// The ratio of two figures that is above 1 when the first is the better.
double advantageOf(double figure, double other, Limit::Figure kind);
/// Whether a faster trial did more rows, and so wrote and holds more.
bool hasTimedTrials(const Run& run);

/// The server's own name for a setting; empty if no trial tells it.
std::string serverVariableOf(const Run& run, const TargetTuning& target,
                             const std::string& setting);
/// What the first of these trials to tell it has read back for a setting; empty if none does.
std::string serverValueOf(const Run& run, const TrialPlaces& trials, const std::string& setting);

/// "p99 < 20 ms by 21% (24.2 ms)": how rounds with those figures miss a limit.
std::string describeMiss(const Run& run, const TrialPlaces& trials, const Figures& figures,
                         const Limit& limit);

} // namespace fernbench::results
