// Functions that make a date or a time, or the text of one.
#include "engine/mysql/functions/date_format.h"
#include "engine/mysql/functions/function_tables.h"
#include "engine/mysql/functions/moments.h"
#include "engine/mysql/values/moment_reading.h"

#include <array>

namespace fernbench::mysql::functions {
namespace {

constexpr Type timeType = scaledType(Kind::Time, 0);
constexpr Type dateTimeType = scaledType(Kind::DateTime, 0);

/// The argument of NOW and its kin is the number of decimals.
Status preparePrecision(Call& call) {
    if (call.size() == 0) {
        return {};
    }
    const Value* given = call.typeAt(0).kind == Kind::Integer ? call.constantAt(0) : nullptr;
    const Int128* decimals = std::get_if<Int128>(given);
    if (decimals == nullptr || *decimals < 0) {
        return refuse(Errno::Syntax, "'{}' needs a number of decimals", call.source);
    }
    if (*decimals > secondDecimals) {
        return refuse(Errno::PrecisionTooLarge,
                      "Too big precision specified for '{}'. Maximum is {}", call.name,
                      secondDecimals);
    }
    call.type = scaledType(call.type.kind, *decimals);
    return {};
}

const Value& statementStart(Call& call) {
    const std::int64_t start = call.context.startMicroseconds;
    return giveMicroseconds(call,
                            call.type.kind == Kind::Time ? start % microsecondsPerDay : start);
}

/// The result has the decimals of the last argument.
template <char Letter>
Status takeDecimals(Call& call) {
    call.convertWithDecimals(call.size() - 1, Letter);
    call.type = scaledType(call.type.kind, call.arguments.back().decimals);
    return {};
}

const Value& sameMoment(Call& call) {
    return giveMicroseconds(call, microsecondsAt(call, 0));
}

const Value& endOfMonth(Call& call) {
    const Moment moment = call.moment(0);
    return call.giveExact(dayAt(call, 0) - moment.day + daysInMonth(moment.year, moment.month));
}

const Value& dateOfDayNumber(Call& call) {
    const Int128 day = call.exact(0) - daysBefore1970;
    return day < firstDay || day > lastDay ? call.fail(zeroDateRefusal()) : call.giveExact(day);
}

const Value& dateOfYearAndDay(Call& call) {
    const std::int64_t year = call.integer(0);
    if (year < 0 || year > 9999 || call.integer(1) < 1) {
        return nullValue;
    }
    const Int128 day = dayNumber(year < 100 ? yearInFull(year) : year, 1, 1) + call.exact(1) - 1;
    return day > lastDay ? nullValue : call.giveExact(day);
}

bool isNegativeAt(const Call& call, std::size_t at) {
    return call.typeAt(at).kind == Kind::Real ? call.real(at) < 0 : call.exact(at) < 0;
}

const Value& timeOfParts(Call& call) {
    const Int128 hours = call.exact(0);
    const Int128 minutes = call.exact(1);
    const Int128 rest = microsecondsAt(call, 2);
    if (minutes < 0 || minutes > 59 || isNegativeAt(call, 2) ||
        rest >= 60 * microsecondsPerSecond) {
        return nullValue;
    }
    const int sign = hours < 0 ? -1 : 1;
    const Int128 length = (sign * hours * 60 + minutes) * 60 * microsecondsPerSecond + rest;
    return giveMicroseconds(call, clampedTime(call, sign * length));
}

/// A text or a Real gives all decimals, unless it is a whole constant.
Status prepareUnixTime(Call& call) {
    call.convertWithDecimals(0, 'c');
    if (call.size() == 2) {
        return {};
    }
    const Type& from = call.typeAt(0);
    const bool hasOwnDecimals =
        from.kind == Kind::Real ? from.hasFixedDecimals : from != fineSecondsType;
    const bool isWhole = !hasOwnDecimals && call.constantAt(0) != nullptr && call.evaluate(0) &&
                         microsecondsAt(call, 0) % microsecondsPerSecond == 0;
    call.type = scaledType(Kind::DateTime, isWhole ? 0 : call.arguments[0].decimals);
    return {};
}

const Value& momentOfUnixTime(Call& call) {
    const Int128 microseconds = microsecondsAt(call, 0);
    if (isNegativeAt(call, 0)) {
        return nullValue;
    }
    if (!isUnixTime(microseconds)) {
        return call.complain(
            errorOf(Errno::BadValue, "Truncated incorrect unixtime value: '{}'", call.source));
    }
    if (call.size() == 1) {
        return giveMicroseconds(call, microseconds);
    }
    const Type type = scaledType(Kind::DateTime, call.arguments[0].decimals);
    return giveFormatted(call, momentOf(type, unitsOfMicroseconds(type, microseconds)),
                         call.string(1));
}

Status refuseLocale(Call& call) {
    if (call.size() == 3) {
        return unsupported("a locale in '{}'", call.source);
    }
    return {};
}

const Value& formattedMoment(Call& call) {
    return giveFormatted(call, call.moment(0), call.string(1));
}

} // namespace

Functions dateMakingFunctions() {
    using enum Varies;
    static constexpr auto table = std::to_array<Function>({
        {"now current_timestamp localtime localtimestamp utc_timestamp", "|a", dateTimeType,
         statementStart, preparePrecision, EachRun},
        {"curtime current_time utc_time", "|a", timeType, statementStart, preparePrecision,
         EachRun},
        {"curdate current_date utc_date", "", dateType, statementStart, nullptr, EachRun},
        {"sysdate", "|a", dateTimeType,
         [](Call& call) -> auto& { return giveMicroseconds(call, systemMicroseconds()); },
         preparePrecision, EachTime},
        {"date", "d", dateType, [](Call& call) -> auto& { return call.giveExact(dayAt(call, 0)); }},
        {"time", "a", timeType, sameMoment, takeDecimals<'t'>},
        {"last_day", "d", dateType, endOfMonth},
        {"from_days", "i", dateType, dateOfDayNumber},
        {"makedate", "ii", dateType, dateOfYearAndDay},
        {"maketime", "iia", timeType, timeOfParts, takeDecimals<'c'>},
        {"sec_to_time", "a", timeType,
         [](Call& call) -> auto& {
             return giveMicroseconds(call, clampedTime(call, microsecondsAt(call, 0)));
         },
         takeDecimals<'c'>},
        {"from_unixtime", "a|s", textType, momentOfUnixTime, prepareUnixTime},
        {"date_format", "ds|b", textType, formattedMoment, refuseLocale},
        {"time_format", "ts", textType, formattedMoment},
    });
    return table;
}

} // namespace fernbench::mysql::functions
