// Figures as people read them: three significant digits and a unit.
#pragma once

#include <cmath>
#include <limits>
#include <string>

namespace fernbench::results {

/// A figure that was not measured. It is never shown or summed as zero.
constexpr double absent = std::numeric_limits<double>::quiet_NaN();

inline bool isKnown(double figure) {
    return !std::isnan(figure);
}

enum class Unit { Count, PerSecond, Bytes, Seconds, Milliseconds, Ratio, Percent };

/// "1.25M/s", "12.5 MiB", "830 µs", "3.40×"; a dash for what is absent.
std::string formatFigure(double figure, Unit unit);

/// The same without trailing zeros, for an axis.
std::string formatTick(double figure, Unit unit);

/// A whole number with its thousands set apart: "4,999".
std::string formatExactly(double count);

} // namespace fernbench::results
