// The one definition of a stall, made at the client and the same for every target.
#pragma once

#include <deque>

namespace fernbench::results {

/// A gap is the time from one completed transaction to the next, over all clients. It is a stall
/// if it lasts 100 ms or more, and at least four times as long as is usual: the lowest tenth of the
/// longest gaps of the last 30 samples. So a target that is slow but steady has no stalls, and
/// frequent stalls do not become the usual.
class StallDetector {
public:
    static constexpr double leastSeconds = 0.1;

    bool isStall(double gapSeconds) const;
    /// Call this for each sample in which a transaction completed.
    void addSample(double longestGapSeconds);

private:
    std::deque<double> recent_;
};

} // namespace fernbench::results
