// Writes the arithmetic of a profile's generators, as briefly as it can.

#pragma once

#include "engine/base/bytes.h"

#include <optional>
#include <string>
#include <vector>

namespace fernbench::inference {

/// With room for this scale, a count is written without a limit.
constexpr std::uint64_t ampleScale = 1000;

/// A number of rows or of values, which the profile's scale may multiply.
struct Extent {
    std::uint64_t count = 1;
    std::uint64_t mostScale = 1;

    bool grows() const { return mostScale > 1; }
    /// `number` times the scale, and `added`.
    std::string scaled(Int128 number, Int128 added = 0) const;
    std::string text() const { return scaled(count); }
    /// The ends of the places `from` and `to` and those between, with `first` added: "1, 9 *
    /// scale".
    std::string range(Int128 from, Int128 to, Int128 first) const;
    /// Draws evenly among those.
    std::string drawAmong(Int128 from, Int128 to, Int128 first) const;
    std::string drawAny(Int128 first = 0) const { return drawAmong(0, Int128{count} - 1, first); }
};

/// Empty unless the formula is one whole number.
std::optional<std::int64_t> wholeIn(const std::string& formula);

/// Safe beside any operator.
std::string bracketed(const std::string& formula);
std::string plus(const std::string& formula, Int128 number);
/// Times the numerator, and divided by the denominator, rounding down.
std::string timesRatio(const std::string& formula, Int128 numerator, Int128 denominator);
/// The number that has so many units of its last decimal.
std::string withDecimals(const std::string& units, unsigned decimals);

struct Alternative {
    double weight = 0;
    std::string formula;
};

/// One of them, by weight. Those without weight are left out, but one must have some.
std::string weightedChoice(std::vector<Alternative> alternatives);

/// Maps the numbers below `count` onto themselves, so that neighbours land far apart. Each `series`
/// does so in another way.
std::string scattered(const std::string& formula, const std::string& count, std::size_t series = 0);

/// The number with only its first four digits, so that it gives away no account or card.
Int128 blurred(Int128 number);

} // namespace fernbench::inference
