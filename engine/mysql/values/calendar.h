// Dates and times by their parts.
#pragma once

#include "engine/mysql/values/type.h"

#include <optional>

namespace fernbench::mysql {

struct Moment {
    int year = 0;
    int month = 0;
    int day = 0;
    int hour = 0; ///< Of a Time, up to 838.
    int minute = 0;
    int second = 0;
    int microsecond = 0;
    bool isNegative = false; ///< Only a Time can be.
};

/// Of a Date, a DateTime or a Time that is not null.
Moment momentOf(const Type& type, const Value& value);
/// Cuts off what the type does not hold. Empty if there is no such day, or it is out of range.
std::optional<Int128> unitsOf(const Type& type, const Moment& moment);

/// Reads a text or a number's text in the spellings that MySQL takes. Its type is Date if it has no
/// time of day, and else a DateTime with the decimals that it has. Empty if it is no date. A zero
/// date, and one with a zero month or day, is error 1235.
Result<std::optional<Typed>> readDateTime(std::string_view text);
/// Likewise, for a Time.
Result<std::optional<Typed>> readTime(std::string_view text);

} // namespace fernbench::mysql
