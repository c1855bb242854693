#include "engine/mysql/values/calendar.h"

#include "engine/mysql/values/moment_reading.h"
#include "engine/mysql/values/numbers.h"

#include <chrono>

namespace fernbench::mysql {
namespace {

void setDay(Moment& moment, std::int64_t days) {
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
    moment.year = static_cast<int>(date.year());
    moment.month = static_cast<int>(static_cast<unsigned>(date.month()));
    moment.day = static_cast<int>(static_cast<unsigned>(date.day()));
}

std::optional<std::int64_t> daysOf(const Moment& moment) {
    if (moment.year < 1 || moment.year > 9999 || moment.month < 1 || moment.month > 12 ||
        moment.day < 1 || moment.day > 31) {
        return std::nullopt;
    }
    const auto date = std::chrono::year(moment.year) / moment.month / moment.day;
    return date.ok() ? std::optional(std::chrono::sys_days(date).time_since_epoch().count())
                     : std::nullopt;
}

Result<std::optional<Typed>> typedReading(const std::optional<MomentReading>& reading, Kind kind) {
    if (!reading) {
        return std::nullopt;
    }
    if (kind != Kind::Time && reading->hasZeroPart()) {
        return zeroDateRefusal();
    }
    const Type type = scaledType(kind, reading->decimals);
    const auto units = unitsOf(type, reading->moment);
    return units ? std::optional(Typed{type, *units}) : std::nullopt;
}

} // namespace

Moment momentOf(const Type& type, const Value& value) {
    auto units = static_cast<std::int64_t>(std::get<Int128>(value));
    Moment moment;
    if (type.kind == Kind::Date) {
        setDay(moment, units);
        return moment;
    }
    const auto unit = static_cast<std::int64_t>(powersOfTen[type.scale]);
    if (type.kind == Kind::Time) {
        moment.isNegative = units < 0;
        units = std::abs(units);
    } else {
        const std::int64_t day = schema::secondsPerDay * unit;
        const auto days = static_cast<std::int64_t>(floorQuotientOf(units, day));
        setDay(moment, days);
        units -= days * day;
    }
    const auto seconds = static_cast<int>(units / unit);
    moment.hour = seconds / 3600;
    moment.minute = seconds / 60 % 60;
    moment.second = seconds % 60;
    moment.microsecond = static_cast<int>(units % unit * 1'000'000 / unit);
    return moment;
}

std::optional<Int128> unitsOf(const Type& type, const Moment& moment) {
    if (type.kind == Kind::Date) {
        return daysOf(moment);
    }
    const auto isBelow = [](int part, int end) { return part >= 0 && part < end; };
    const bool isTime = type.kind == Kind::Time;
    const auto days = isTime ? 0 : daysOf(moment);
    if (!days || !isBelow(moment.hour, isTime ? mostHours + 1 : 24) ||
        !isBelow(moment.minute, 60) || !isBelow(moment.second, 60) ||
        !isBelow(moment.microsecond, 1'000'000)) {
        return std::nullopt;
    }
    const std::int64_t seconds =
        *days * schema::secondsPerDay + moment.hour * 3600 + moment.minute * 60 + moment.second;
    const auto unit = static_cast<std::int64_t>(powersOfTen[type.scale]);
    const Int128 units = Int128{seconds} * unit + moment.microsecond * unit / 1'000'000;
    return isTime && moment.isNegative ? -units : units;
}

Result<std::optional<Typed>> readDateTime(std::string_view text) {
    const auto reading = dateTimeIn(text);
    return typedReading(reading, reading && reading->hasTime ? Kind::DateTime : Kind::Date);
}

Result<std::optional<Typed>> readTime(std::string_view text) {
    return typedReading(timeIn(text), Kind::Time);
}

} // namespace fernbench::mysql
