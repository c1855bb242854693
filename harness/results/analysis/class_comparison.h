// A phase's operations and classes of statement on several variants, side by side.
#pragma once

#include "harness/results/analysis/entries.h"

namespace fernbench::results {

/// Whether two trials sent other statements of a class.
bool ranOtherStatements(const OperationFigures& a, const OperationFigures& b);
/// False where that cannot be told: unless both come from serial replays that sent the same
/// statements of it, and its answers are fixed by the data.
bool answersDiffer(const OperationFigures& a, const OperationFigures& b);

/// One side's median latency against that of the base.
struct LatencyChange {
    enum class Verdict { Unjudged, TooFew, Alike, Faster, Slower };
    /// Fewer samples on either side are too few.
    static constexpr std::uint64_t leastSamples = 20;
    static constexpr double leastRatio = 1.1;

    Verdict verdict = Verdict::Unjudged;
    double speed = absent; ///< The base's median ÷ its own.
    /// The faster of the two failed or left out a larger share of it.
    bool isOfLessWork = false;
    bool answersDiffer = false;

    /// "2.10× faster", "alike", "too few to judge, answers differ"
    std::string brief() const;
};

struct ComparedOperation {
    /// One of each for each side. Counts are sums over the repeats, and rates and latencies their
    /// medians. A side that lacks the operation has only its name.
    std::vector<OperationFigures> sides;
    std::vector<LatencyChange> changes;

    const OperationFigures& first() const { return sides.front(); }
    /// The most that came up on any side.
    std::uint64_t count() const;
    bool answersDiffer() const;
};

/// It refers to the variants' runs.
struct OperationComparison {
    std::vector<Variant> sides;
    std::size_t base = 0;    ///< The user's baseline, or else the last side.
    std::size_t leftOff = 0; ///< Variants for which there was no room.
    /// The operations in their order, and then the classes, those that took the most time first.
    std::vector<ComparedOperation> rows;
};

/// Of the variants that have operations in the phase. If those are more than `sideLimit`, it keeps
/// the baseline, the fastest of each target, and then the first ones. A target that stores
/// nothing is a ceiling, and is no side beside one that does.
OperationComparison compareOperations(std::vector<Variant> variants, std::string_view phase,
                                      std::size_t sideLimit = 4);

/// A name or a plan of at most so many bytes, without its middle.
std::string withoutMiddle(const std::string& text, std::size_t limitBytes);

} // namespace fernbench::results
