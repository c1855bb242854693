#include "harness/results/stalls.h"

#include <algorithm>
#include <vector>

namespace fernbench::results {
namespace {
constexpr std::size_t samplesRemembered = 30;
constexpr double timesUsual = 4;
} // namespace

bool StallDetector::isStall(double gapSeconds) const {
    if (gapSeconds < leastSeconds || recent_.empty()) {
        return false;
    }
    std::vector<double> sorted(recent_.begin(), recent_.end());
    std::ranges::sort(sorted);
    return gapSeconds >= timesUsual * sorted[(sorted.size() - 1) / 10];
}

void StallDetector::addSample(double longestGapSeconds) {
    recent_.push_back(longestGapSeconds);
    if (recent_.size() > samplesRemembered) {
        recent_.pop_front();
    }
}

} // namespace fernbench::results
