// Figures as people read them: three significant digits and a unit.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

namespace fernbench::results {

/// A figure that was not measured. It is never shown or summed as zero.
constexpr double absent = std::numeric_limits<double>::quiet_NaN();

inline bool isKnown(double figure) {
    return !std::isnan(figure);
}

enum class Unit {
    Count,
    Exact, ///< A count with all its digits.
    PerSecond,
    Bytes,
    BytesPerSecond,
    Seconds,
    Milliseconds,
    Ratio,
    Percent,
    Nines, ///< A percentile by its number of nines: 3 is 99.9%.
};

/// "1.25M/s", "12.5 MiB", "830 µs", "3.40×"; a dash for what is absent.
std::string formatFigure(double figure, Unit unit);

/// The same without trailing zeros, for an axis.
std::string formatTick(double figure, Unit unit);

/// A whole number with its thousands set apart: "4,999".
std::string formatExactly(double count);

/// A moment on a time axis, exact to `step`: "12.5 s", or "1:05:30" on a clock.
std::string formatElapsed(double seconds, double step, bool onClock);

/// "1 row", "1,500 rows". The plural takes an s unless it is given.
std::string counted(std::uint64_t count, std::string_view one, std::string_view many = {});

} // namespace fernbench::results
