// Dates and times in the spellings that a server reads.
#pragma once

#include "engine/base/result.h"

#include <string>
#include <string_view>

namespace fernbench::sql {

/// The lengths of `2020-01-31`, of `2020-01-31 23:59:00`, and of that with six decimals.
constexpr int dateLength = 10;
constexpr int dateTimeLength = 19;
constexpr int longestMoment = 26;

constexpr int momentLength(int decimals) {
    return dateTimeLength + (decimals > 0 ? 1 + decimals : 0);
}

/// Reads `2020/1/31 9:00`, `200131` or `2020-01-31T09:00:00+01:00`, and writes it as a column does
/// whose texts have `length`. It is longer only where it has more to say. So its bytes compare with
/// that column's as the moments do. The day must be in the calendar, or be the zero date.
Result<std::string> spellMoment(std::string_view text, int length);

/// Whether it is spelled as a moment, but on a day such as `2020-02-30`.
bool isImpossibleDay(std::string_view text);

/// Reads `9:00` or `090000`, and writes it as `09:00:00`.
Result<std::string> spellTime(std::string_view text);

} // namespace fernbench::sql
