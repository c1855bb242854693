// Latencies in buckets that are at most 1/64 of their value wide, with no upper limit.
#pragma once

#include "engine/base/clock.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fernbench::results {

class Histogram {
public:
    void add(Duration latency);
    void merge(const Histogram& other);

    /// In milliseconds; absent if the histogram is empty. `share` is from 0 to 1.
    double percentile(double share) const;
    /// Exact, in milliseconds.
    double maximum() const;
    std::uint64_t count() const { return count_; }

    std::string encode() const;
    /// Empty if the bytes are not a histogram's.
    static Histogram decode(std::string_view bytes);

private:
    std::vector<std::uint64_t> buckets_;
    std::uint64_t count_ = 0;
    std::uint64_t longestNanoseconds_ = 0;
};

} // namespace fernbench::results
