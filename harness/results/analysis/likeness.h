// How near a run of an inferred profile came to the log that it was inferred from, and to a replay
// of that log.
#pragma once

#include "harness/results/analysis/entries.h"

namespace fernbench::results {

struct ClassLikeness {
    /// Median latencies on one side.
    struct Medians {
        double replayedMs = absent;
        double hereMs = absent;
    };

    std::string fingerprint;
    /// Shares of the statements, from 0 to 1.
    double loggedShare = 0;
    double share = 0;
    double loggedMeanMs = absent;
    std::vector<Medians> sides;
};

/// It refers to its run.
struct Likeness {
    std::vector<Variant> sides;
    std::vector<ClassLikeness> classes; ///< The largest share in the log first.

    /// The share of the statements that would have to be of another class for the mixes to agree.
    double mixDistance() const;
};

/// Of the main phase. Without classes unless the run has a reference, and has counted statements.
Likeness likenessOf(const Run& run);

/// That in a sentence or two; empty without classes.
std::string likenessFinding(const Run& run);

} // namespace fernbench::results
