// What the functions of dates and times share. They count in days and in microseconds since 1970.
#pragma once

#include "engine/mysql/functions/call.h"

#include <array>

namespace fernbench::mysql::functions {

constexpr unsigned secondDecimals = 6;
constexpr std::int64_t microsecondsPerSecond = 1'000'000;
constexpr std::int64_t microsecondsPerDay = schema::secondsPerDay * microsecondsPerSecond;
/// It keeps enough decimals that none is rounded into the microseconds.
constexpr Type fineSecondsType = scaledType(Kind::Decimal, 2 * secondDecimals);
/// Of 0001-01-01 and 9999-12-31.
constexpr std::int64_t firstDay = -719162;
constexpr std::int64_t lastDay = 2932896;
/// What TO_DAYS gives for 1970-01-01.
constexpr std::int64_t daysBefore1970 = 719528;

inline constexpr auto monthNames =
    std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July",
                                     "August", "September", "October", "November", "December"});
inline constexpr auto dayNames = std::to_array<std::string_view>(
    {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"});

std::int64_t systemMicroseconds();

/// A day beyond the month's last one lies in the next month.
std::int64_t dayNumber(int year, int month, int day);
int daysInMonth(int year, int month);
/// Zero for a Monday.
int weekdayOf(std::int64_t day);
/// From 1.
int dayOfYear(const Moment& moment);
/// For a year of two digits.
int yearInFull(int year);
/// Of hours, minutes and seconds, without a sign.
std::int64_t clockMicroseconds(const Moment& moment);

struct Week {
    int year = 0;
    int number = 0;
};
/// By one of the eight modes of WEEK.
Week weekOf(const Moment& moment, std::int64_t mode);

/// The decimals of a second that an argument has once it is of this kind. A text has them all,
/// unless it is a constant date or time.
unsigned decimalsOf(Call& call, std::size_t at, Kind kind);

/// Of a date, a time or a number of seconds.
Int128 microsecondsAt(const Call& call, std::size_t at);
/// Of a Date or a DateTime.
std::int64_t dayAt(const Call& call, std::size_t at);

bool isDateInRange(Int128 microseconds);
bool isTimeInRange(Int128 microseconds);
/// From 1970 to 2038, as a TIMESTAMP is.
bool isUnixTime(Int128 microseconds);
/// Cuts off what the type does not hold.
Int128 unitsOfMicroseconds(const Type& type, Int128 microseconds);
const Value& giveMicroseconds(Call& call, Int128 microseconds);
/// One that is out of range becomes the nearest, with a complaint.
Int128 clampedTime(Call& call, Int128 microseconds);

} // namespace fernbench::mysql::functions
