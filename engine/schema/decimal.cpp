#include "engine/schema/decimal.h"

#include "engine/base/text.h"
#include "engine/schema/column_type.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fernbench::schema {
namespace {

constexpr int mostDigits = decimalDigitLimit;

Int128 magnitudeOf(Int128 number) {
    return number < 0 ? -number : number;
}

std::optional<Decimal> ifItFits(Int128 units, int scale) {
    const Int128 limit = powerOfTen(mostDigits);
    return units > -limit && units < limit && scale <= mostDigits
               ? std::optional(Decimal{units, scale})
               : std::nullopt;
}

/// Its units at a scale that is at least its own.
std::optional<Int128> unitsAt(const Decimal& number, int scale) {
    const int shift = scale - number.scale;
    if (shift == 0 || number.units == 0) {
        return number.units;
    }
    return shift < mostDigits && magnitudeOf(number.units) < powerOfTen(mostDigits - shift)
               ? std::optional(number.units * powerOfTen(shift))
               : std::nullopt;
}

} // namespace

std::optional<Decimal> Decimal::read(std::string_view text) {
    const bool isNegative = text.starts_with('-');
    text.remove_prefix(isNegative || text.starts_with('+') ? 1 : 0);
    std::int64_t scale = 0;
    if (const std::size_t e = text.find_first_of("eE"); e != std::string_view::npos) {
        const auto exponent =
            numberIn<std::int16_t>(text.substr(e + (text.substr(e + 1).starts_with('+') ? 2 : 1)));
        if (!exponent) {
            return std::nullopt;
        }
        scale = -*exponent;
        text = text.substr(0, e);
    }
    const std::size_t point = text.find('.');
    if (text.size() == (point == std::string_view::npos ? 0 : 1)) {
        return std::nullopt;
    }
    if (point != std::string_view::npos) {
        text = text.substr(0, text.find_last_not_of('0') + 1);
        scale += std::ssize(text) - static_cast<std::int64_t>(point) - 1;
    }
    const Int128 full = powerOfTen(mostDigits - 1);
    Int128 units = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (at != point && (!isDigit(text[at]) || units >= full)) {
            return std::nullopt;
        }
        units = at == point ? units : 10 * units + (text[at] - '0');
    }
    const Decimal number{isNegative ? -units : units,
                         static_cast<int>(std::min<std::int64_t>(scale, mostDigits + 1))};
    const auto scaled = unitsAt(number, std::max(number.scale, 0));
    return scaled ? ifItFits(*scaled, std::max(number.scale, 0)) : std::nullopt;
}

std::optional<Decimal> Decimal::of(double real) {
    double unit = 1;
    for (int scale = 0; scale <= realDigits && std::abs(real) * unit < 1e15; ++scale) {
        if (const std::int64_t units = std::llround(real * unit);
            static_cast<double>(units) / unit == real) {
            return Decimal{units, scale};
        }
        unit *= 10;
    }
    return read(fmt::format("{}", real));
}

std::string Decimal::text(int decimals) const {
    const Int128 magnitude = magnitudeOf(units);
    std::string text = magnitude <= INT64_MAX
                           ? fmt::format_int(static_cast<std::int64_t>(magnitude)).str()
                           : fmt::to_string(magnitude);
    text.insert(0, std::max<std::ptrdiff_t>(scale + 1 - std::ssize(text), 0), '0');
    int shown = scale;
    for (; shown > decimals && text.back() == '0'; --shown) {
        text.pop_back();
    }
    if (std::max(shown, decimals) > 0) {
        text.insert(text.size() - shown, 1, '.').append(std::max(decimals - shown, 0), '0');
    }
    return units < 0 ? "-" + text : text;
}

double Decimal::real() const {
    // Both are exact as doubles, so the quotient is the double nearest to the decimal.
    if (scale <= 22 && magnitudeOf(units) < powerOfTen(realDigits)) {
        return static_cast<double>(units) / static_cast<double>(powerOfTen(scale));
    }
    return *numberIn<double>(text());
}

std::optional<std::int64_t> Decimal::integer() const {
    const Int128 whole = truncated(0).units;
    return whole * powerOfTen(scale) == units && whole >= INT64_MIN && whole <= INT64_MAX
               ? std::optional(static_cast<std::int64_t>(whole))
               : std::nullopt;
}

int Decimal::digits() const {
    return static_cast<int>(fmt::to_string(magnitudeOf(units)).find_last_not_of('0') + 1);
}

Decimal Decimal::truncated(int decimals) const {
    return decimals >= scale ? *this : Decimal{units / powerOfTen(scale - decimals), decimals};
}

std::optional<Decimal> Decimal::rounded(int decimals) const {
    if (decimals >= scale) {
        return *this;
    }
    if (scale - decimals > mostDigits) {
        return Decimal();
    }
    const Int128 unit = powerOfTen(scale - decimals);
    const Int128 magnitude = (magnitudeOf(units) + unit / 2) / unit;
    const auto kept =
        unitsAt({units < 0 ? -magnitude : magnitude, decimals}, std::max(decimals, 0));
    return kept ? ifItFits(*kept, std::max(decimals, 0)) : std::nullopt;
}

std::optional<Decimal> Decimal::plus(const Decimal& other) const {
    const int common = std::max(scale, other.scale);
    const auto a = unitsAt(*this, common);
    const auto b = unitsAt(other, common);
    Int128 sum = 0;
    return a && b && !__builtin_add_overflow(*a, *b, &sum) ? ifItFits(sum, common) : std::nullopt;
}

std::optional<Decimal> Decimal::times(const Decimal& other) const {
    const Int128 a = magnitudeOf(units);
    const Int128 b = magnitudeOf(other.units);
    if (std::max(a, b) > INT64_MAX && b != 0 && a > powerOfTen(mostDigits) / b) {
        return std::nullopt;
    }
    return ifItFits(units * other.units, scale + other.scale);
}

std::optional<Decimal> Decimal::over(const Decimal& other, int decimals) const {
    const Int128 divisor = magnitudeOf(other.units);
    const Int128 full = powerOfTen(mostDigits - 1);
    Decimal quotient{magnitudeOf(units) / divisor, scale - other.scale};
    Int128 rest = magnitudeOf(units) % divisor;
    while (quotient.scale < 0 || (rest != 0 && quotient.scale < std::min(decimals, mostDigits) &&
                                  quotient.units < full)) {
        if (quotient.units >= full || rest >= full) {
            return std::nullopt;
        }
        quotient = {10 * quotient.units + 10 * rest / divisor, quotient.scale + 1};
        rest = 10 * rest % divisor;
    }
    return ((units < 0) == (other.units < 0) ? quotient : quotient.negated()).truncated(decimals);
}

std::optional<Decimal> Decimal::modulo(const Decimal& other) const {
    const int common = std::max(scale, other.scale);
    const auto a = unitsAt(*this, common);
    const auto b = unitsAt(other, common);
    return a && b ? ifItFits(*a % *b, common) : std::nullopt;
}

int compareDecimalTexts(std::string_view a, std::string_view b) {
    const bool isNegative = a.starts_with('-');
    if (isNegative != b.starts_with('-')) {
        return isNegative ? -1 : 1;
    }
    const std::size_t aPoint = std::min(a.find('.'), a.size());
    const std::size_t bPoint = std::min(b.find('.'), b.size());
    const int order =
        aPoint == bPoint ? std::clamp(a.compare(b), -1, 1) : (aPoint < bPoint ? -1 : 1);
    return isNegative ? -order : order;
}

} // namespace fernbench::schema
