// Random numbers that depend on their seed alone, on every platform.
#pragma once

#include "engine/base/bytes.h"

namespace fernbench::workload {

/// Spreads a number's bits. No two inputs give the same output.
constexpr std::uint64_t scramble(std::uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

constexpr std::uint64_t combineSeeds(std::uint64_t a, std::uint64_t b) {
    return scramble(a + scramble(b + 1));
}

/// SplitMix64, which costs nothing to seed: each generated value has a stream of its own.
class Random {
public:
    /// With this power, 80% of Pareto draws fall in the first 20% of the range, as in sysbench.
    static constexpr double paretoPower = 7.2126;
    static constexpr double zipfianSkew = 0.99;

    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t next() { return scramble(state_ += 0x9e3779b97f4a7c15); }
    /// From 0 up to, but not including, 1.
    double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

    // These give a number below `count`, which is from 1 to 2^64.
    std::uint64_t uniform(UInt128 count) {
        return static_cast<std::uint64_t>(next() * count >> 64);
    }
    /// The chance of `k` is proportional to (k + 1) to the power of `-skew`.
    std::uint64_t zipfian(UInt128 count, double skew = zipfianSkew);
    std::uint64_t pareto(UInt128 count, double power = paretoPower);
    /// The chance of `k` falls by the factor e with each `scale` steps.
    std::uint64_t exponential(UInt128 count, double scale);
    /// As sysbench 1.0 draws by default: three in four are among 0.75% of the numbers, just about
    /// the middle, and the others lie in a bell around it.
    std::uint64_t special(UInt128 count);

private:
    std::uint64_t state_;
};

} // namespace fernbench::workload
