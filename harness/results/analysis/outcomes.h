// The figures by which trials are judged, and their spread over repeats. This one calculation is
// behind the window, the terminal and the exports.
#pragma once

#include "harness/results/analysis/entries.h"

namespace fernbench::results {

enum class Outcome {
    Rows,
    Rate,
    DrainedRate,
    Time,
    DrainedTime,
    P99,
    Slowest,
    Stalled,
    Disk,
    Compression,
    Written,
    Log,
    Recovery,
    LogAtKill,
    Logical,
    ShareOfPeak,
    RowsChecked,
    WrittenInAll,
    Memory
};

struct OutcomeInfo {
    std::string_view title;
    std::string_view help;
    Unit unit;
    double (*of)(const TrialSummary&, const PhaseSummary&);
};

const OutcomeInfo& infoOf(Outcome outcome);

/// The columns of a phase's summary. A statement or an index build has a time in place of a rate.
/// Both lists have each figure that has a limit.
std::vector<Outcome> summaryOutcomes(std::span<const Run> runs, std::string_view phase);
/// Those that a swept setting is plotted against.
std::vector<Outcome> sweepOutcomes(std::span<const Run> runs, std::string_view phase);

/// An outcome over a variant's repeats. Once one has finished, unfinished ones are left out. So are
/// those on a busy machine, if there are others.
struct Spread {
    /// The median; for a latency, the figure of the repeats' merged histograms.
    double centre = absent;
    double least = absent;
    double most = absent;
    std::vector<double> values;
};

/// Those that count in it.
std::vector<Entry> countedRepeats(const Variant& variant, std::string_view phase);
Spread spreadOf(const Variant& variant, Outcome outcome, std::string_view phase);
/// Whether both were repeated, and their ranges overlap or their centres are no further apart than
/// the wider range, both as a difference and as a ratio.
bool isWithinSpread(const Spread& a, const Spread& b);
/// The latencies of the same repeats, merged.
Histogram latenciesOf(const Variant& variant, std::string_view phase);

} // namespace fernbench::results
