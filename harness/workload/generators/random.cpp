#include "harness/workload/generators/random.h"

#include <algorithm>
#include <cmath>

namespace fernbench::workload {
namespace {

std::uint64_t below(double value, UInt128 count) {
    return static_cast<std::uint64_t>(std::min(static_cast<UInt128>(value), count - 1));
}

} // namespace

// Rejection-inversion (Hörmann and Derflinger, 1996): exact, with no table to build, so the range
// may differ from one draw to the next.
std::uint64_t Random::zipfian(UInt128 count, double skew) {
    const double power = 1 - skew;
    const bool isLogarithm = std::abs(power) < 1e-9;
    const auto integral = [&](double x) {
        return isLogarithm ? std::log(x) : std::expm1(power * std::log(x)) / power;
    };
    const auto size = static_cast<double>(count);
    struct Ends {
        double size = 0;
        double skew = 0;
        double low = 0;
        double high = 0;
    };
    thread_local Ends last; // They take half of a draw's time.
    if (last.size != size || last.skew != skew) {
        last = {size, skew, integral(1.5) - 1, integral(size + 0.5)};
    }
    while (true) {
        const double u = last.low + fraction() * (last.high - last.low);
        const double x = std::exp(isLogarithm ? u : std::log1p(u * power) / power);
        const double rank = std::clamp(std::round(x), 1.0, size);
        if (rank == 1 || u >= integral(rank + 0.5) - std::pow(rank, -skew)) {
            return below(rank - 1, count);
        }
    }
}

std::uint64_t Random::pareto(UInt128 count, double power) {
    return below(static_cast<double>(count) * std::pow(fraction(), power), count);
}

std::uint64_t Random::exponential(UInt128 count, double scale) {
    const double reach = -std::expm1(-static_cast<double>(count) / scale);
    return below(-scale * std::log1p(-fraction() * reach), count);
}

std::uint64_t Random::special(UInt128 count) {
    constexpr double bellShare = 0.25;
    constexpr int bellDraws = 12;
    const auto last = static_cast<double>(count - 1);
    // The hot numbers are the upper three quarters of the hundredth in the middle.
    if (const double place = fraction(); place >= bellShare) {
        return below(0.495 * last + place * (0.01 * last + 1), count);
    }
    double sum = 0;
    for (int draw = 0; draw < bellDraws; ++draw) {
        sum += fraction();
    }
    return below(last * sum / bellDraws, count);
}

} // namespace fernbench::workload
