#include "engine/mysql/functions/time_unit.h"

#include "engine/mysql/functions/moments.h"

#include <algorithm>
#include <array>

namespace fernbench::mysql::functions {
namespace {

std::optional<TimeField> fieldNamed(std::string_view name) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"year", "quarter", "month", "week", "day", "hour", "minute", "second", "microsecond"});
    const auto* found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt
                                : std::optional(static_cast<TimeField>(found - names.begin()));
}

} // namespace

std::optional<TimeUnit> TimeUnit::named(std::string_view name) {
    const std::size_t joint = name.find('_');
    const auto first = fieldNamed(name.substr(0, joint));
    const auto last = joint == std::string_view::npos ? first : fieldNamed(name.substr(joint + 1));
    const bool exists =
        first && last &&
        (first == last || name == "year_month" || (first >= TimeField::Day && first < last));
    return exists ? std::optional(TimeUnit{*first, *last}) : std::nullopt;
}

TimeField TimeUnit::after(TimeField field) {
    return field == TimeField::Year ? TimeField::Month
                                    : static_cast<TimeField>(static_cast<int>(field) + 1);
}

std::int64_t TimeUnit::lengthOf(TimeField field) {
    static constexpr auto lengths = std::to_array<std::int64_t>(
        {12, 3, 1, 7 * microsecondsPerDay, microsecondsPerDay, 3600 * microsecondsPerSecond,
         60 * microsecondsPerSecond, microsecondsPerSecond, 1});
    return lengths[static_cast<std::size_t>(field)];
}

} // namespace fernbench::mysql::functions
