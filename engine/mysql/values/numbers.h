// Numbers read from text, and exact ones brought to other scales.
#pragma once

#include "engine/schema/column_type.h"

#include <array>
#include <optional>

namespace fernbench::mysql {

/// From 1 to 10^38.
inline constexpr auto powersOfTen = [] {
    std::array<Int128, schema::decimalDigitLimit + 1> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) {
        powers[i] = 10 * powers[i - 1];
    }
    return powers;
}();

/// The least that has too many digits for a Decimal.
constexpr Int128 decimalLimit = powersOfTen.back();

constexpr bool fitsDecimal(Int128 units) {
    return units > -decimalLimit && units < decimalLimit;
}
constexpr bool fitsInt64(Int128 number) {
    return number == static_cast<std::int64_t>(number);
}
constexpr Int128 leastInteger(bool isUnsigned) {
    return isUnsigned ? 0 : INT64_MIN;
}
constexpr Int128 mostInteger(bool isUnsigned) {
    return isUnsigned ? Int128{UINT64_MAX} : Int128{INT64_MAX};
}

/// `a / b`, by a division of 64 bits where that does.
constexpr Int128 quotientOf(Int128 a, Int128 b) {
    return fitsInt64(a) && fitsInt64(b) && b != -1
               ? static_cast<std::int64_t>(a) / static_cast<std::int64_t>(b)
               : a / b;
}
/// `b` is positive.
constexpr Int128 floorQuotientOf(Int128 a, Int128 b) {
    const Int128 quotient = quotientOf(a, b);
    return quotient * b > a ? quotient - 1 : quotient;
}

/// Empty if it has too many digits for a Decimal.
constexpr std::optional<Int128> productOf(Int128 a, Int128 b) {
    if (fitsInt64(a) && fitsInt64(b)) [[likely]] {
        return Int128{static_cast<std::int64_t>(a)} * static_cast<std::int64_t>(b);
    }
    Int128 product = 0;
    return !__builtin_mul_overflow(a, b, &product) && fitsDecimal(product) ? std::optional(product)
                                                                           : std::nullopt;
}

/// Rounds half away from zero. Empty if it has too many digits for a Decimal.
constexpr std::optional<Int128> rescaled(Int128 units, unsigned from, unsigned to) {
    if (from <= to) {
        return from == to ? units : productOf(units, powersOfTen[to - from]);
    }
    const Int128 unit = powersOfTen[from - to];
    const Int128 half = unit >> 1;
    return quotientOf(units < 0 ? units - half : units + half, unit);
}

/// The nearest.
double realOf(Int128 units, unsigned scale);

/// The number that a text starts with, after any white space. It refers to the text.
class NumberText {
public:
    /// Towards zero, and what was left out.
    struct Cut {
        Int128 units = 0; ///< Plus or minus `decimalLimit` if it has too many digits.
        bool isExact = true;
        bool reachesHalf = false;
    };

    /// One that `isWhole` ends before a point or an exponent.
    explicit NumberText(std::string_view text, bool isWhole = false);

    /// Without any, it is zero.
    bool hasDigits() const { return !digits_.empty(); }
    bool isNegative() const { return isNegative_; }
    /// Whether more than white space follows.
    bool hasRest() const;
    bool hasTrailingSpace() const { return !rest_.empty() && !hasRest(); }

    Cut cut(unsigned scale) const;
    /// Half away from zero. It does not fit a Decimal if it has too many digits.
    Int128 rounded(unsigned scale) const;
    /// Infinite if it is too large.
    double real() const;

private:
    std::string_view number_; ///< Without its sign.
    std::string_view digits_; ///< With any point.
    std::string_view rest_;
    std::int64_t digitsBeforePoint_ = 0; ///< Once the exponent has moved it.
    bool isNegative_ = false;
};

} // namespace fernbench::mysql
