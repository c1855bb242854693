// The parts of a date or a time in a text or a number, before it is known that there is such a day.
#pragma once

#include "engine/mysql/values/calendar.h"
#include "engine/mysql/values/errors.h"

namespace fernbench::mysql {

/// Of a Time.
constexpr int mostHours = 838;

struct MomentReading {
    /// Any month may have up to 31 days, and each part may be zero.
    Moment moment;
    unsigned decimals = 0;
    bool hasTime = false;
    bool hadDate = false; ///< Before a time, and it was left out.
    /// Something else followed, or a time was brought into range.
    bool wasCut = false;

    bool hasZeroPart() const { return moment.year == 0 || moment.month == 0 || moment.day == 0; }
};

std::optional<MomentReading> dateTimeIn(std::string_view text);
std::optional<MomentReading> timeIn(std::string_view text);
/// As a `Time`, or else as a date. The value is not null, nor temporal.
std::optional<MomentReading> momentIn(const Type& type, const Value& value, Kind wanted);

inline Failure zeroDateRefusal() {
    return unsupported("zero dates, or dates with a zero year, month or day");
}

} // namespace fernbench::mysql
