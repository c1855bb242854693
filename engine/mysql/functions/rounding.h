// Rounding of numbers to a place, as MySQL does it.
#pragma once

#include "engine/base/bytes.h"

namespace fernbench::mysql::functions {

enum class Rounding : std::uint8_t { Nearest, TowardsZero, Down, Up };

/// Drops so many digits from the end. A half goes away from zero.
Int128 withoutDigits(Int128 units, std::int64_t digits, Rounding rounding);
/// Negative decimals lie before the point. A half goes to the even neighbour.
double roundedReal(double number, std::int64_t decimals, Rounding rounding);

} // namespace fernbench::mysql::functions
