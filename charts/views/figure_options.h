// What a reader has chosen to see of some runs, and the trials that this selects.
#pragma once

#include "charts/figure/figure.h"
#include "charts/views/view_names.h"
#include "harness/results/analysis/entries.h"

#include <set>

namespace fernbench::charts {

struct FigureOptions {
    std::string phase; ///< Empty for the main phase.
    std::optional<results::Axis> axis;
    bool logarithmic = false; ///< For throughput.
    std::string index;        ///< The tree to picture; empty for the most telling.
    std::optional<View> view;
    /// A row for each variant on identical scales, or else all overlaid.
    std::optional<bool> inRows;
    /// Empty for the usual ones. Rows show the first, and have the others overlaid beneath them.
    std::vector<results::Metric> tracks;
    /// Of the moving average; by default about a fiftieth of what is on show.
    std::optional<double> averageSeconds;
    std::set<std::string> hidden; ///< Labels of variants, or of single repeats.
    std::optional<Stretch> range; ///< The part of the course's axis to show.
    std::optional<double> moment; ///< The position on that axis at which to picture the tree.
    /// What is drawn of each operation: its latencies, and its rate with its errors. Empty for the
    /// slowest latency and the rate.
    std::vector<results::Metric> operationTracks;

    // Of a tuning run.

    std::string target; ///< Empty for the usual one.
    /// What the goal is plotted against; empty for each limited figure.
    std::optional<results::Limit::Figure> against;
    std::optional<std::size_t> focusedTrial; ///< The point that the keyboard is on.
};

/// The first run's plan of the phase.
results::PhasePlan planOf(std::span<const results::Run> runs, const FigureOptions& options);
/// Unless the options choose: rows for a phase that is sized in rows, where each target then holds
/// the same data at each point, and time otherwise. At an offered rate it is time, on which a stall
/// has its length. So it is for a tuning run.
results::Axis axisFor(std::span<const results::Run> runs, const FigureOptions& options);

Identity identityOf(const results::Entry& entry);
/// Those that have reached the phase and are not hidden.
std::vector<results::Variant> shownVariants(std::span<const results::Run> runs,
                                            const FigureOptions& options);

/// Whether a target is on show with several settings, or with repeats.
bool hasVariants(std::span<const results::Run> runs, const FigureOptions& options);
/// Whether those are too many to overlay.
bool isCrowded(std::span<const results::Run> runs, const FigureOptions& options);
/// If they are, it hides all but the first repeat of each target's fastest.
FigureOptions leadersOnly(std::span<const results::Run> runs, FigureOptions options);

} // namespace fernbench::charts
