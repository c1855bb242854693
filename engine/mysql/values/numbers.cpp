#include "engine/mysql/values/numbers.h"

#include "engine/base/text.h"
#include "engine/schema/decimal.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace fernbench::mysql {
namespace {

constexpr std::string_view whiteSpace = " \t\n\v\f\r";

std::size_t endOfDigits(std::string_view text, std::size_t at) {
    while (at < text.size() && isDigit(text[at])) {
        ++at;
    }
    return at;
}

/// Moves `at` past an exponent, if there is one.
std::int64_t takeExponent(std::string_view text, std::size_t& at) {
    if (at + 1 >= text.size() || (text[at] != 'e' && text[at] != 'E')) {
        return 0;
    }
    const char sign = text[at + 1];
    const std::size_t first = at + (sign == '-' || sign == '+' ? 2 : 1);
    const std::size_t end = endOfDigits(text, first);
    if (end == first) {
        return 0;
    }
    at = end;
    const std::int64_t size = numberIn<int>(text.substr(first, end - first)).value_or(INT32_MAX);
    return sign == '-' ? -size : size;
}

} // namespace

double realOf(Int128 units, unsigned scale) {
    // Both are exact as doubles, so the quotient is the nearest.
    if (constexpr Int128 exact = Int128{1} << 53; scale <= 18 && units > -exact && units < exact) {
        return static_cast<double>(static_cast<std::int64_t>(units)) /
               static_cast<double>(static_cast<std::int64_t>(powersOfTen[scale]));
    }
    return scale == 0 ? static_cast<double>(units)
                      : schema::Decimal{units, static_cast<int>(scale)}.real();
}

NumberText::NumberText(std::string_view text, bool isWhole) : rest_(text) {
    if (!text.empty() && text.front() <= ' ') {
        text.remove_prefix(std::min(text.find_first_not_of(whiteSpace), text.size()));
    }
    const bool hasMinus = text.starts_with('-');
    text.remove_prefix(hasMinus || text.starts_with('+') ? 1 : 0);
    const std::size_t point = endOfDigits(text, 0);
    const bool hasPoint = !isWhole && point < text.size() && text[point] == '.';
    std::size_t end = hasPoint ? endOfDigits(text, point + 1) : point;
    if (end == (hasPoint ? 1 : 0)) {
        return;
    }
    isNegative_ = hasMinus;
    digits_ = text.substr(0, end);
    digitsBeforePoint_ = static_cast<std::int64_t>(point) + (isWhole ? 0 : takeExponent(text, end));
    number_ = text.substr(0, end);
    rest_ = text.substr(end);
}

bool NumberText::hasRest() const {
    return rest_.find_first_not_of(whiteSpace) != std::string_view::npos;
}

NumberText::Cut NumberText::cut(unsigned scale) const {
    constexpr Int128 full = decimalLimit / 10;
    Cut cut;
    const auto append = [&cut](int digit) {
        cut.units = cut.units >= full ? decimalLimit : 10 * cut.units + digit;
    };
    std::int64_t wanted = digitsBeforePoint_ + scale;
    for (const char digit : digits_) {
        if (digit == '.') {
            continue;
        }
        if (wanted > 0) {
            append(digit - '0');
        } else {
            cut.reachesHalf = cut.reachesHalf || (wanted == 0 && digit >= '5');
            cut.isExact = cut.isExact && digit == '0';
        }
        --wanted;
    }
    for (; wanted > 0 && cut.units != 0 && cut.units != decimalLimit; --wanted) {
        append(0);
    }
    cut.units = isNegative_ ? -cut.units : cut.units;
    return cut;
}

Int128 NumberText::rounded(unsigned scale) const {
    const Cut kept = cut(scale);
    return kept.units + (kept.reachesHalf ? (isNegative_ ? -1 : 1) : 0);
}

double NumberText::real() const {
    double real = 0;
    if (std::from_chars(number_.data(), number_.data() + number_.size(), real).ec ==
        std::errc::result_out_of_range) {
        real = cut(0).units == 0 ? 0 : HUGE_VAL;
    }
    return isNegative_ ? -real : real;
}

} // namespace fernbench::mysql
