#include "harness/inference/domain.h"

#include "engine/base/text.h"
#include "engine/schema/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace fernbench::inference {
namespace {

Int128 dayOf(ValueKind kind, Int128 moment) {
    const Int128 day = schema::secondsPerDay;
    return kind == ValueKind::Day ? moment : (moment - (moment % day + day) % day) / day;
}

std::chrono::year_month_day dateOf(Int128 day) {
    return std::chrono::sys_days(std::chrono::days(static_cast<int>(day)));
}

} // namespace

UnitRange unitRangeOf(const schema::ColumnType& type) {
    constexpr unsigned mostDecimals = 6;
    if (type.isReal()) {
        return {INT64_MIN, INT64_MAX, mostDecimals};
    }
    const unsigned decimals = type.isMoment() ? 0 : std::min(type.scale, mostDecimals);
    const Int128 unit = schema::powerOfTen(type.scale - decimals);
    return {std::max<Int128>(type.least() / unit, INT64_MIN),
            std::min<Int128>(type.most() / unit, UINT64_MAX), decimals};
}

Int128 blurredMoment(ValueKind kind, Int128 moment) {
    const Int128 day = dayOf(kind, moment);
    return kind == ValueKind::Day ? day + 1 - static_cast<unsigned>(dateOf(day).day())
                                  : day * schema::secondsPerDay;
}

std::string momentAfter(ValueKind kind, Int128 moment, const std::string& later) {
    const Int128 day = dayOf(kind, moment);
    const std::chrono::year_month_day date = dateOf(day);
    std::string formula =
        fmt::format("from_yyyymmdd({}{:02}{:02})", static_cast<int>(date.year()),
                    static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
    if (kind == ValueKind::Second) {
        formula = plus(fmt::format("{} * {}", formula, schema::secondsPerDay),
                       moment - day * schema::secondsPerDay);
    }
    return later == "0" ? formula : formula + " + " + later;
}

std::string Domain::code(const Places& places) const {
    if (isStepped() && !isMoment(kind) && stepTenths == 10 && spreadTenths == 10) {
        return places(first);
    }
    return codeAt(places(0));
}

std::string Domain::codeAt(const std::string& place) const {
    return sharedCodeAt(timesRatio(place, spreadTenths, 10));
}

std::string Domain::sharedCodeAt(const std::string& place) const {
    if (!isStepped()) {
        return place;
    }
    const std::string steps = timesRatio(place, stepTenths, 10);
    return isMoment(kind) ? momentAfter(kind, first, steps) : plus(steps, first);
}

std::string Domain::absentCode(bool mustLast) const {
    constexpr std::uint64_t farthest = 500'000'000;
    const std::uint64_t far = std::min(room / 2, farthest);
    if (mustLast && far / ampleScale >= extent.count) {
        return sharedCodeAt(fmt::format("uniform({}, {})", far, 2 * far - 1));
    }
    const Int128 count = extent.count;
    const bool hasGaps = isStepped() && stepTenths >= 20;
    const Int128 start = hasGaps ? 0 : count;
    const std::string drawn =
        code([&](Int128 added) { return extent.drawAmong(start, start + count - 1, added); });
    return plus(drawn, hasGaps ? 1 : 0);
}

std::string Domain::valueOf(const std::string& valueCode) const {
    constexpr std::size_t longestList = 1000;
    if (kind == ValueKind::Text) {
        return fmt::format("of_row({}, {})", valueCode, text);
    }
    if (listed.empty()) {
        return withDecimals(valueCode, decimals);
    }
    if (const auto place = wholeIn(valueCode)) {
        return listed[static_cast<std::size_t>(*place) % listed.size()];
    }
    // An ENUM also takes the number of its choice.
    const std::string all = join(listed, ", ");
    return all.size() > longestList ? plus(valueCode, 1)
                                    : fmt::format("nth({}, {})", valueCode, all);
}

} // namespace fernbench::inference
