// Each stall with the work that it lost, and what was recorded during it.
#pragma once

#include "harness/results/analysis/entries.h"

namespace fernbench::results {

struct Stall {
    double start = 0; ///< In the trial's time.
    double seconds = 0;
    /// What the rate of the five seconds before would have done meanwhile.
    double lostRows = absent;
    /// The longest wait, if the timed waits cover half of it; else a server's first sign of strain;
    /// else "unexplained".
    std::string cause;
    /// All of the waits, signs and readings, in words.
    std::string account;
};

struct ListedStall {
    Entry entry;
    Stall stall;
};

/// Those that end after the phase's warm-up.
std::vector<const Span*> stallSpans(const Trial& trial, std::size_t phase);
Stall explain(const Trial& trial, std::size_t phase, const Span& span);

/// The longest first, and no more than `limit` from each entry.
std::vector<ListedStall> longestStalls(const std::vector<Entry>& entries, std::string_view phase,
                                       std::size_t limit);

} // namespace fernbench::results
