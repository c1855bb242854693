// The parts of a date or a time, and the numbers that stand for one.
#include "engine/mysql/functions/function_tables.h"
#include "engine/mysql/functions/moments.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/values/moment_reading.h"

#include <array>

namespace fernbench::mysql::functions {
namespace {

int fieldOf(const Moment& moment, TimeField field) {
    switch (field) {
    case TimeField::Year:
        return moment.year;
    case TimeField::Quarter:
        return (moment.month + 2) / 3;
    case TimeField::Month:
        return moment.month;
    case TimeField::Week:
        return weekOf(moment, 0).number;
    case TimeField::Day:
        return moment.day;
    case TimeField::Hour:
        return moment.hour;
    case TimeField::Minute:
        return moment.minute;
    case TimeField::Second:
        return moment.second;
    case TimeField::Microsecond:
        break;
    }
    return moment.microsecond;
}

template <TimeField Field>
const Value& fieldOfArgument(Call& call) {
    return call.giveExact(fieldOf(call.moment(0), Field));
}

/// The unit's fields, side by side in one number.
const Value& giveFields(Call& call, Moment moment) {
    moment.day += moment.hour / 24;
    moment.hour %= 24;
    TimeField field = call.unit.first;
    std::int64_t number = fieldOf(moment, field);
    while (field != call.unit.last) {
        field = TimeUnit::after(field);
        number = number * (field == TimeField::Microsecond ? microsecondsPerSecond : 100) +
                 fieldOf(moment, field);
    }
    return call.giveExact(moment.isNegative ? -number : number);
}

const Value& extracted(Call& call) {
    return giveFields(call, call.moment(0));
}

/// A text has days and a time of day whether it is a date or a time.
const Value& extractedFromEither(Call& call) {
    const Type& from = call.typeAt(0);
    const auto time = momentIn(from, call.value(0), Kind::Time);
    const auto date = momentIn(from, call.value(0), Kind::DateTime);
    const std::string_view text = from.isNumber() ? "" : bytesOf(from, call.value(0));
    const bool isDate =
        date && time && (time->hadDate ? time->hasTime : text.find_first_of("-/") < text.find(':'));
    const bool isTime = time ? time->hasTime && !time->wasCut &&
                                   (from.isNumber() || text.find(':') != std::string_view::npos)
                             : !from.isNumber();
    if (!isDate && !isTime) {
        return call.fail(unsupported("what may be a date or a time, in '{}'", call.source));
    }
    const Type to = scaledType(isDate ? Kind::DateTime : Kind::Time, secondDecimals);
    Value value;
    convert(from, call.value(0), to, value, call.context.diagnostics);
    return isNull(value) ? nullValue : giveFields(call, momentOf(to, value));
}

Status prepareExtract(Call& call) {
    if (call.unit.first < TimeField::Day) {
        call.convertArgument(0, 'd');
    } else if (!call.typeAt(0).isTemporal()) {
        call.compute = extractedFromEither;
    }
    return {};
}

const Value& weekNumber(Call& call) {
    const std::int64_t mode = call.size() == 2 && call.evaluate(1) ? call.exact(1) & 7 : 0;
    return call.giveExact(weekOf(call.moment(0), mode).number);
}

const Value& yearAndWeek(Call& call) {
    const std::int64_t mode = call.size() == 2 && call.evaluate(1) ? call.exact(1) & 7 : 0;
    const Week week = weekOf(call.moment(0), mode | 2);
    return call.giveExact(100 * week.year + week.number);
}

const Value& secondsSinceYearZero(Call& call) {
    return call.giveExact((microsecondsAt(call, 0) + daysBefore1970 * microsecondsPerDay) /
                          microsecondsPerSecond);
}

template <char Letter>
Status prepareSeconds(Call& call) {
    if (call.size() == 0) {
        call.varies = Varies::EachRun;
        return {};
    }
    call.convertWithDecimals(0, Letter);
    if (const unsigned decimals = call.arguments[0].decimals; decimals > 0) {
        call.type = scaledType(Kind::Decimal, decimals);
    }
    return {};
}

const Value& unixTime(Call& call) {
    const Int128 microseconds =
        call.size() == 0 ? call.context.startMicroseconds : microsecondsAt(call, 0);
    return call.size() == 0 || isUnixTime(microseconds) ? giveMicroseconds(call, microseconds)
                                                        : nullValue;
}

} // namespace

Functions datePartFunctions() {
    using enum TimeField;
    static constexpr auto table = std::to_array<Function>({
        {"year", "d", integerType, fieldOfArgument<Year>},
        {"quarter", "d", integerType, fieldOfArgument<Quarter>},
        {"month", "d", integerType, fieldOfArgument<Month>},
        {"day dayofmonth", "d", integerType, fieldOfArgument<Day>},
        {"hour", "t", integerType, fieldOfArgument<Hour>},
        {"minute", "t", integerType, fieldOfArgument<Minute>},
        {"second", "t", integerType, fieldOfArgument<Second>},
        {"microsecond", "t", integerType, fieldOfArgument<Microsecond>},
        {"extract", "ua", integerType, extracted, prepareExtract},
        {"dayofyear", "d", integerType,
         [](Call& call) -> auto& { return call.giveExact(dayOfYear(call.moment(0))); }},
        {"weekday", "d", integerType,
         [](Call& call) -> auto& { return call.giveExact(weekdayOf(dayAt(call, 0))); }},
        {"dayofweek", "d", integerType,
         [](Call& call) -> auto& { return call.giveExact(weekdayOf(dayAt(call, 0) + 1) + 1); }},
        {"week", "d|I", integerType, weekNumber},
        {"weekofyear", "d", integerType,
         [](Call& call) -> auto& { return call.giveExact(weekOf(call.moment(0), 3).number); }},
        {"yearweek", "d|I", integerType, yearAndWeek},
        {"dayname", "d", textType,
         [](Call& call) -> auto& { return call.giveString(dayNames[weekdayOf(dayAt(call, 0))]); }},
        {"monthname", "d", textType,
         [](Call& call) -> auto& { return call.giveString(monthNames[call.moment(0).month - 1]); }},
        {"to_days", "d", integerType,
         [](Call& call) -> auto& { return call.giveExact(dayAt(call, 0) + daysBefore1970); }},
        {"to_seconds", "d", integerType, secondsSinceYearZero},
        {"time_to_sec", "a", integerType,
         [](Call& call) -> auto& { return giveMicroseconds(call, microsecondsAt(call, 0)); },
         prepareSeconds<'t'>},
        {"unix_timestamp", "|a", integerType, unixTime, prepareSeconds<'d'>},
    });
    return table;
}

} // namespace fernbench::mysql::functions
