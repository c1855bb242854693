// Exact numbers of up to 38 digits. What would need more is empty, never rounded.
#pragma once

#include "engine/base/bytes.h"

#include <optional>
#include <string>
#include <string_view>

namespace fernbench::schema {

/// Any decimal number with this many digits comes back unchanged from a double.
constexpr int realDigits = 15;

struct Decimal {
    Int128 units = 0;
    int scale = 0; ///< The units are those of this decimal, from 0 to 38.

    static std::optional<Decimal> read(std::string_view text);
    /// The shortest that gives this double.
    static std::optional<Decimal> of(double real);

    /// With no more zeros at the end than these decimals need. So equal numbers have equal texts.
    std::string text(int decimals = 0) const;
    /// The nearest.
    double real() const;
    /// Empty if it has a fraction or is too large.
    std::optional<std::int64_t> integer() const;
    /// From the first that is not zero to the last.
    int digits() const;

    /// Towards zero.
    Decimal truncated(int decimals) const;
    /// Half away from zero. Negative decimals lie before the point.
    std::optional<Decimal> rounded(int decimals) const;

    std::optional<Decimal> plus(const Decimal& other) const;
    std::optional<Decimal> times(const Decimal& other) const;
    /// Cut off after these decimals, or after 38 digits. `other` must not be zero.
    std::optional<Decimal> over(const Decimal& other, int decimals) const;
    /// It has the sign of this. `other` must not be zero.
    std::optional<Decimal> modulo(const Decimal& other) const;
    Decimal negated() const { return {-units, scale}; }
};

/// Orders what `Decimal::text()` gives as numbers.
int compareDecimalTexts(std::string_view a, std::string_view b);

} // namespace fernbench::schema
