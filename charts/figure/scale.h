// An axis: its range, and round numbers to mark on it.
#pragma once

#include "harness/results/format.h"

#include <vector>

namespace fernbench::charts {

struct Scale {
    /// From zero to a round number at or above `most`.
    static Scale linear(double most, results::Unit unit);
    /// Over whole powers of ten, or for bytes of four. `least` is above zero.
    static Scale logarithmic(double least, double most, results::Unit unit);

    /// From 0 at the low end to 1 at the high end. What lies beyond an end is drawn at it.
    double shareOf(double value) const;
    double valueAt(double share) const;
    /// No more than `limit`, but at least two.
    std::vector<double> ticks(int limit) const;
    /// A value with the digits that this range calls for, as a tick or, with `finely`, under the
    /// cursor.
    std::string label(double value, bool finely = false) const;

    double low = 0;
    double high = 1;
    bool isLogarithmic = false;
    results::Unit unit = results::Unit::Count;
};

} // namespace fernbench::charts
