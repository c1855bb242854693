// Sums of dates and intervals, and differences of dates and of times.
#include "engine/base/text.h"
#include "engine/mysql/functions/function_tables.h"
#include "engine/mysql/functions/moments.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/values/moment_reading.h"
#include "engine/mysql/values/numbers.h"

#include <algorithm>
#include <array>

namespace fernbench::mysql::functions {
namespace {

constexpr Type finestDateTime = scaledType(Kind::DateTime, secondDecimals);

/// A text such as `-1 2:30`, in months or in microseconds. Its numbers are those of the unit's last
/// fields. Empty if there are too many, or one is too large.
std::optional<Int128> readInterval(std::string_view text, TimeUnit unit) {
    const bool isNegative = trimmed(text).starts_with('-');
    std::vector<TimeField> fields{unit.first};
    while (fields.back() != unit.last) {
        fields.push_back(TimeUnit::after(fields.back()));
    }
    std::vector<std::string_view> numbers;
    for (const char* at = std::ranges::find_if(text, isDigit); at != text.end();) {
        if (numbers.size() == fields.size()) {
            return std::nullopt;
        }
        const char* end = std::find_if_not(at, text.end(), isDigit);
        numbers.emplace_back(at, end);
        at = std::find_if(end, text.end(), isDigit);
    }
    Int128 total = 0;
    for (; !numbers.empty(); numbers.pop_back(), fields.pop_back()) {
        std::string digits(numbers.back());
        if (fields.back() == TimeField::Microsecond) {
            digits.resize(secondDecimals, '0');
        }
        const auto number = numberIn<std::uint64_t>(digits);
        if (!number) {
            return std::nullopt;
        }
        total += Int128{*number} * TimeUnit::lengthOf(fields.back());
    }
    return isNegative ? -total : total;
}

/// The second argument, in months or in microseconds.
std::optional<Int128> amountOf(const Call& call) {
    if (!call.unit.isSingle()) {
        return readInterval(call.string(1), call.unit);
    }
    return call.unit.first == TimeField::Second
               ? microsecondsAt(call, 1)
               : call.exact(1) * TimeUnit::lengthOf(call.unit.first);
}

const Value& dateOverflow(Call& call) {
    return call.complain(errorOf(Errno::DateOverflow, "Datetime function: {} field overflow",
                                 call.type.kind == Kind::Time ? "time" : "datetime"));
}

/// A day that the new month does not have becomes its last.
Int128 plusMonths(Int128 microseconds, Int128 months) {
    const Moment moment = momentOf(finestDateTime, microseconds);
    const Int128 total =
        std::clamp<Int128>(moment.year * 12 + moment.month - 1 + months, -1, 120'000);
    const int year = floorQuotientOf(total, 12);
    const int month = total - 12 * year + 1;
    return dayNumber(year, month, std::min(moment.day, daysInMonth(year, month))) *
               microsecondsPerDay +
           clockMicroseconds(moment);
}

/// The moment, moved by the call's interval. Empty, after any complaint, if there is no such one.
template <int Sign>
std::optional<Int128> shifted(Call& call, Int128 microseconds) {
    const auto amount = amountOf(call);
    if (!amount) {
        return std::nullopt;
    }
    const Int128 sum = call.unit.isInMonths() ? plusMonths(microseconds, Sign * *amount)
                                              : microseconds + Sign * *amount;
    if (call.type.kind == Kind::Time ? isTimeInRange(sum) : isDateInRange(sum)) {
        return sum;
    }
    if (call.unit.isInMonths() && sum < 0 && sum >= dayNumber(0, 1, 1) * microsecondsPerDay) {
        call.fail(zeroDateRefusal());
    } else {
        dateOverflow(call);
    }
    return std::nullopt;
}

template <int Sign>
const Value& shiftedMoment(Call& call) {
    const auto sum = shifted<Sign>(call, microsecondsAt(call, 0));
    return sum ? giveMicroseconds(call, *sum) : nullValue;
}

/// A text or a number, read as a date or as a time.
struct Reading {
    Int128 microseconds = 0;
    Kind kind = Kind::Time;
};

/// Empty, after a complaint, if it is none. A time that has a date before it is a DateTime.
std::optional<Reading> readingAt(Call& call, std::size_t at, Kind wanted) {
    const Type& from = call.typeAt(at);
    if (from.isTemporal()) {
        return Reading{microsecondsAt(call, at), from.kind};
    }
    const auto parts = momentIn(from, call.value(at), wanted);
    if (wanted == Kind::Time && (parts ? parts->wasCut || !parts->hasTime : from.isNumber())) {
        call.fail(unsupported("what is only in part a time, in '{}'", call.source));
        return std::nullopt;
    }
    const bool hasDate = wanted != Kind::Time || (parts && parts->hadDate);
    const Kind kind = hasDate ? Kind::DateTime : Kind::Time;
    Value value;
    convert(from, call.value(at), scaledType(kind, secondDecimals), value,
            call.context.diagnostics);
    if (isNull(value)) {
        return std::nullopt;
    }
    return Reading{std::get<Int128>(value), hasDate && !parts->hasTime ? Kind::Date : kind};
}

const Value& giveAsText(Call& call, const Type& type, Int128 microseconds) {
    appendText(call.newString(), type, unitsOfMicroseconds(type, microseconds));
    return call.result;
}

unsigned mostDecimals(const Call& call) {
    return std::max(call.arguments.front().decimals, call.arguments.back().decimals);
}

/// Whether a text has a time of day is known only for each row, so the result is a text too.
template <int Sign>
const Value& shiftedText(Call& call) {
    const auto start = readingAt(call, 0, Kind::DateTime);
    const auto sum = start ? shifted<Sign>(call, start->microseconds) : std::nullopt;
    if (!sum) {
        return nullValue;
    }
    const bool isDate = start->kind == Kind::Date && !call.unit.hasTimeOfDay();
    return giveAsText(call, isDate ? dateType : scaledType(Kind::DateTime, mostDecimals(call)),
                      *sum);
}

template <int Sign>
Status prepareShift(Call& call) {
    const TimeUnit unit = call.unit;
    if (unit.isSingle() && unit.first == TimeField::Second) {
        call.convertWithDecimals(1, 'c');
    } else {
        call.convertArgument(1, unit.isSingle() ? 'i' : 'b');
    }
    if (call.typeAt(1).kind == Kind::Real) {
        call.convertArgument(1, fineSecondsType);
    }
    if (unit.last == TimeField::Microsecond) {
        call.arguments[1].decimals = secondDecimals;
    }
    call.arguments[0].decimals = decimalsOf(call, 0, Kind::DateTime);
    const Kind kind = call.typeAt(0).kind;
    call.compute = shiftedMoment<Sign>;
    if (!call.typeAt(0).isTemporal()) {
        call.type = textType;
        call.textDecimals = mostDecimals(call);
        call.compute = shiftedText<Sign>;
    } else if (kind == Kind::Time && unit.first < TimeField::Day) {
        return unsupported("weeks, months or years added to a TIME, in '{}'", call.source);
    } else if (kind == Kind::Date && !unit.hasTimeOfDay()) {
        call.type = dateType;
    } else {
        call.type = scaledType(kind == Kind::Time ? kind : Kind::DateTime, mostDecimals(call));
    }
    return {};
}

/// TIMESTAMPADD has the amount first.
Status prepareShiftOfLast(Call& call) {
    std::swap(call.arguments[0], call.arguments[1]);
    return prepareShift<1>(call);
}

Status prepareTimeSum(Call& call) {
    call.arguments[0].decimals = decimalsOf(call, 0, Kind::Time);
    call.arguments[1].decimals = decimalsOf(call, 1, Kind::Time);
    if (const Type& from = call.typeAt(0); from.isTemporal()) {
        call.type =
            scaledType(from.kind == Kind::Time ? from.kind : Kind::DateTime, mostDecimals(call));
    }
    return {};
}

template <int Sign>
const Value& timeSum(Call& call) {
    const auto start = readingAt(call, 0, Kind::Time);
    const auto length = start ? readingAt(call, 1, Kind::Time) : std::nullopt;
    if (!length) {
        return nullValue;
    }
    if (length->kind != Kind::Time) {
        return call.complain(errorOf(Errno::BadValue, "Incorrect time value in '{}'", call.source));
    }
    const bool isTime = start->kind == Kind::Time;
    Int128 sum = start->microseconds + Sign * length->microseconds;
    if (isTime) {
        sum = clampedTime(call, sum);
    } else if (!isDateInRange(sum)) {
        return nullValue;
    }
    if (call.type.kind != Kind::Text) {
        return giveMicroseconds(call, sum);
    }
    const unsigned needed = sum % microsecondsPerSecond == 0 ? 0 : secondDecimals;
    const unsigned decimals = call.typeAt(0).isExact() ? mostDecimals(call) : needed;
    return giveAsText(call, scaledType(isTime ? Kind::Time : Kind::DateTime, decimals), sum);
}

Status prepareTimestamp(Call& call) {
    call.convertWithDecimals(0, 'd');
    if (call.size() == 2) {
        call.arguments[1].decimals = decimalsOf(call, 1, Kind::Time);
        call.compute = timeSum<1>;
    }
    call.type = scaledType(Kind::DateTime, mostDecimals(call));
    return {};
}

Status prepareTimeDifference(Call& call) {
    FB_TRY(prepareTimeSum(call));
    call.type = scaledType(Kind::Time, mostDecimals(call));
    return {};
}

const Value& timeDifference(Call& call) {
    const auto end = readingAt(call, 0, Kind::Time);
    const auto start = end ? readingAt(call, 1, Kind::Time) : std::nullopt;
    return start && start->kind == end->kind
               ? giveMicroseconds(call, clampedTime(call, end->microseconds - start->microseconds))
               : nullValue;
}

/// Whole ones. `start` is not after `end`.
int monthsBetween(const Moment& start, const Moment& end) {
    const bool isShort =
        std::pair(end.day, clockMicroseconds(end)) < std::pair(start.day, clockMicroseconds(start));
    return 12 * (end.year - start.year) + end.month - start.month - int{isShort};
}

Status requireSingleUnit(Call& call) {
    if (!call.unit.isSingle()) {
        return refuse(Errno::Syntax, "'{}' needs a single unit of time", call.source);
    }
    return {};
}

const Value& unitsBetween(Call& call) {
    Int128 length = microsecondsAt(call, 1) - microsecondsAt(call, 0);
    if (call.unit.isInMonths()) {
        length = length < 0 ? -monthsBetween(call.moment(1), call.moment(0))
                            : monthsBetween(call.moment(0), call.moment(1));
    }
    return call.giveExact(quotientOf(length, TimeUnit::lengthOf(call.unit.first)));
}

} // namespace

Functions dateArithmeticFunctions() {
    static constexpr auto table = std::to_array<Function>({
        {"date_add adddate", "av", {}, nullptr, prepareShift<1>},
        {"date_sub subdate", "av", {}, nullptr, prepareShift<-1>},
        {"timestampadd", "uaa", {}, nullptr, prepareShiftOfLast},
        {"addtime", "aa", textType, timeSum<1>, prepareTimeSum},
        {"subtime", "aa", textType, timeSum<-1>, prepareTimeSum},
        {"timestamp",
         "a|a",
         {},
         [](Call& call) -> auto& { return giveMicroseconds(call, microsecondsAt(call, 0)); },
         prepareTimestamp},
        {"timediff", "aa", {}, timeDifference, prepareTimeDifference},
        {"datediff", "dd", integerType,
         [](Call& call) -> auto& { return call.giveExact(dayAt(call, 0) - dayAt(call, 1)); }},
        {"timestampdiff", "udd", integerType, unitsBetween, requireSingleUnit},
    });
    return table;
}

} // namespace fernbench::mysql::functions
