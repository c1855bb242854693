// All the checkpoint cycles of a variant, folded onto one.
#pragma once

#include "harness/results/analysis/entries.h"
#include "harness/results/analysis/series.h"

namespace fernbench::results {

/// Throughput against the seconds since a checkpoint began.
struct FoldedCycle {
    std::size_t cycles = 0;
    double checkpointSeconds = absent; ///< The median length of those that ended.
    /// Over the cycles that last so long: the median, and the 10th and 90th percentiles.
    std::vector<Point> median;
    std::vector<Point> low;
    std::vector<Point> high;
};

/// A cycle runs from the start of a checkpoint to that of the next, or to the end of the work. The
/// repeats' cycles all count, but not those that begin in the warm-up. It goes as far as half of
/// them do.
FoldedCycle foldCycles(const Variant& variant, std::string_view phase);

} // namespace fernbench::results
