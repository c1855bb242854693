// The units of INTERVAL, EXTRACT and TIMESTAMPDIFF.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace fernbench::mysql::functions {

enum class TimeField : std::uint8_t {
    Year,
    Quarter,
    Month,
    Week,
    Day,
    Hour,
    Minute,
    Second,
    Microsecond
};

/// One field, or a run of them such as `day_minute`.
struct TimeUnit {
    TimeField first = TimeField::Day;
    TimeField last = TimeField::Day;

    static std::optional<TimeUnit> named(std::string_view name);

    bool isSingle() const { return first == last; }
    /// Or else it is counted in microseconds.
    bool isInMonths() const { return last <= TimeField::Month; }
    bool hasTimeOfDay() const { return last > TimeField::Day; }

    /// The field after this one in a run.
    static TimeField after(TimeField field);
    /// In months or in microseconds.
    static std::int64_t lengthOf(TimeField field);
};

} // namespace fernbench::mysql::functions
