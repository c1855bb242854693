#include "engine/mysql/functions/moments.h"

#include "engine/mysql/values/moment_reading.h"
#include "engine/mysql/values/numbers.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace fernbench::mysql::functions {
namespace {

constexpr Int128 longestTime = (mostHours + 1) * 3600 * microsecondsPerSecond - 1;

/// The day on which the week with the number 1 starts.
std::int64_t startOfWeeks(int year, std::int64_t mode) {
    const bool startsOnMonday = (mode & 1) != 0;
    const bool needsFourDays = startsOnMonday != ((mode & 4) != 0);
    const std::int64_t newYear = dayNumber(year, 1, 1);
    const int daysBefore = (weekdayOf(newYear) + (startsOnMonday ? 0 : 1)) % 7;
    return newYear - daysBefore + (daysBefore <= (needsFourDays ? 3 : 0) ? 0 : 7);
}

} // namespace

std::int64_t systemMicroseconds() {
    return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

std::int64_t dayNumber(int year, int month, int day) {
    return std::chrono::sys_days(std::chrono::year(year) / month / day).time_since_epoch().count();
}

int daysInMonth(int year, int month) {
    return static_cast<unsigned>((std::chrono::year(year) / month / std::chrono::last).day());
}

int weekdayOf(std::int64_t day) {
    return static_cast<int>((day % 7 + 10) % 7);
}

int dayOfYear(const Moment& moment) {
    return dayNumber(moment.year, moment.month, moment.day) - dayNumber(moment.year, 1, 1) + 1;
}

int yearInFull(int year) {
    return year + (year < 70 ? 2000 : 1900);
}

std::int64_t clockMicroseconds(const Moment& moment) {
    return (moment.hour * 3600 + moment.minute * 60 + moment.second) * microsecondsPerSecond +
           moment.microsecond;
}

Week weekOf(const Moment& moment, std::int64_t mode) {
    const std::int64_t day = dayNumber(moment.year, moment.month, moment.day);
    int year = moment.year;
    if (const bool keepsWeeksWhole = (mode & 2) != 0; keepsWeeksWhole) {
        year += int{day >= startOfWeeks(year + 1, mode)} - int{day < startOfWeeks(year, mode)};
    }
    return {year, static_cast<int>((day - startOfWeeks(year, mode) + 7) / 7)};
}

unsigned decimalsOf(Call& call, std::size_t at, Kind kind) {
    const Type& type = call.typeAt(at);
    if (type.kind == Kind::Null || type.isExact() || type.isTemporal() || type.hasFixedDecimals) {
        return std::min<unsigned>(type.shownScale, secondDecimals);
    }
    if (const auto decimals = call.arguments[at].textDecimals) {
        return *decimals;
    }
    if (kind == Kind::Decimal) {
        return type.isHexadecimal || type.kind == Kind::Enum ? 0 : secondDecimals;
    }
    const Value* text = type.isString() ? call.constantAt(at) : nullptr;
    const auto reading =
        text == nullptr || isNull(*text) ? std::nullopt : momentIn(type, *text, kind);
    return reading ? reading->decimals : secondDecimals;
}

Int128 microsecondsAt(const Call& call, std::size_t at) {
    const Type& type = call.typeAt(at);
    if (type.kind == Kind::Real) {
        double whole = 0;
        const double fraction = std::modf(std::clamp(call.real(at), -1e20, 1e20), &whole);
        return static_cast<Int128>(whole) * microsecondsPerSecond +
               static_cast<std::int64_t>(fraction * 1e9) / 1000;
    }
    const Int128 units = call.exact(at);
    if (type.kind == Kind::Date) {
        return units * microsecondsPerDay;
    }
    if (type.scale > secondDecimals) {
        return units / powersOfTen[type.scale - secondDecimals];
    }
    return std::clamp(units, -powersOfTen[30], powersOfTen[30]) *
           powersOfTen[secondDecimals - type.scale];
}

std::int64_t dayAt(const Call& call, std::size_t at) {
    const Type& type = call.typeAt(at);
    return type.kind == Kind::Date
               ? call.exact(at)
               : floorQuotientOf(call.exact(at), schema::secondsPerDay * powersOfTen[type.scale]);
}

bool isDateInRange(Int128 microseconds) {
    return microseconds >= firstDay * microsecondsPerDay &&
           microseconds < (lastDay + 1) * microsecondsPerDay;
}

bool isTimeInRange(Int128 microseconds) {
    return microseconds >= -longestTime && microseconds <= longestTime;
}

bool isUnixTime(Int128 microseconds) {
    return microseconds >= 0 && microseconds < (Int128{INT32_MAX} + 1) * microsecondsPerSecond;
}

Int128 unitsOfMicroseconds(const Type& type, Int128 microseconds) {
    const Int128 unit =
        type.kind == Kind::Date ? microsecondsPerDay : powersOfTen[secondDecimals - type.scale];
    return type.kind == Kind::Date || type.kind == Kind::DateTime
               ? floorQuotientOf(microseconds, unit)
               : quotientOf(microseconds, unit);
}

const Value& giveMicroseconds(Call& call, Int128 microseconds) {
    return call.giveExact(unitsOfMicroseconds(call.type, microseconds));
}

Int128 clampedTime(Call& call, Int128 microseconds) {
    if (!isTimeInRange(microseconds)) {
        call.complain(
            errorOf(Errno::BadValue, "Truncated incorrect time value: '{}'", call.source));
    }
    return std::clamp(microseconds, -longestTime, longestTime);
}

} // namespace fernbench::mysql::functions
