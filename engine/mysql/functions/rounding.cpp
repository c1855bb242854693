#include "engine/mysql/functions/rounding.h"

#include "engine/mysql/values/numbers.h"

#include <cmath>

namespace fernbench::mysql::functions {
namespace {

double wholeReal(double number, Rounding rounding) {
    switch (rounding) {
    case Rounding::Nearest:
        return std::nearbyint(number);
    case Rounding::TowardsZero:
        return std::trunc(number);
    case Rounding::Down:
        return std::floor(number);
    case Rounding::Up:
        break;
    }
    return std::ceil(number);
}

} // namespace

Int128 withoutDigits(Int128 units, std::int64_t digits, Rounding rounding) {
    if (digits > std::int64_t{schema::decimalDigitLimit}) {
        return 0;
    }
    const Int128 unit = powersOfTen[digits];
    const Int128 kept = quotientOf(units, unit);
    const Int128 rest = units - kept * unit;
    switch (rounding) {
    case Rounding::Nearest:
        return kept + int{rest > 0 && rest >= unit / 2} - int{rest < 0 && -rest >= unit / 2};
    case Rounding::TowardsZero:
        return kept;
    case Rounding::Down:
        return kept - int{rest < 0};
    case Rounding::Up:
        break;
    }
    return kept + int{rest > 0};
}

double roundedReal(double number, std::int64_t decimals, Rounding rounding) {
    if (decimals == 0) {
        return wholeReal(number, rounding);
    }
    const double unit = std::pow(10.0, std::abs(static_cast<double>(decimals)));
    if (decimals < 0) {
        return std::isinf(unit) ? 0 : wholeReal(number / unit, rounding) * unit;
    }
    return std::isfinite(number * unit) ? wholeReal(number * unit, rounding) / unit : number;
}

} // namespace fernbench::mysql::functions
