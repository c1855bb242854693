#include "engine/sql/inner/moment.h"

#include "engine/base/text.h"
#include "engine/schema/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>

namespace fernbench::sql {
namespace {

class MomentReader {
public:
    explicit MomentReader(std::string_view text) : rest_(trimmed(text)) {}

    /// With whole seconds, in UTC.
    std::optional<std::string> readMoment() {
        const bool isRead =
            rest_ == "0" ? accept("0") : (digitCount() > 4 ? packed() : delimited());
        const auto offset = isRead ? zoneSeconds() : std::nullopt;
        if (!offset || !isComplete()) {
            return std::nullopt;
        }
        if (hasShortYear_ && parts_ != decltype(parts_)()) {
            parts_[0] += parts_[0] < 70 ? 2000 : 1900;
        }
        std::string text =
            fmt::format("{:04}-{:02}-{:02} {}", parts_[0], parts_[1], parts_[2], clock());
        if (*offset == 0 || !isInCalendar()) {
            return text;
        }
        const schema::ColumnType type{schema::TypeKind::DateTime};
        const auto local = parseValue(type, text);
        schema::Value utc = local ? std::get<Int128>(*local) - *offset : 0;
        return local && conform(type, utc) ? std::optional(formatValue(type, utc)) : std::nullopt;
    }

    std::optional<std::string> readTime() {
        const bool isRead =
            digitCount() == 6 ? packedClock() : rest_.find(':') == digitCount() && delimitedClock();
        // A server's TIME goes beyond a day, so that '24:00' can end a range.
        return isRead && isComplete(99) ? std::optional(clock()) : std::nullopt;
    }

    /// The zero date counts too, since it lies before every day.
    bool isInCalendar() const {
        return parts_ == decltype(parts_)() ||
               (std::chrono::year(parts_[0]) / parts_[1] / parts_[2]).ok();
    }

    /// The decimals of the seconds, without zeros at the end.
    std::string_view fraction() const {
        return fraction_.substr(0, fraction_.find_last_not_of('0') + 1);
    }

private:
    std::string clock() const {
        return fmt::format("{:02}:{:02}:{:02}", parts_[3], parts_[4], parts_[5]);
    }

    bool isComplete(int lastHour = 23) const {
        return rest_.empty() &&
               std::ranges::equal(parts_, std::array{9999, 12, 31, lastHour, 59, 59},
                                  std::less_equal());
    }

    std::size_t digitCount() const {
        return std::ranges::find_if_not(rest_, isDigit) - rest_.begin();
    }

    bool accept(std::string_view anyOf) {
        const bool found = !rest_.empty() && anyOf.find(rest_[0]) != std::string_view::npos;
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    bool acceptPunctuation() { return accept(R"(-:/.!"#$%&'()*+,;<=>?@[\]^_`{|}~)"); }

    bool take(int& part, std::size_t digits) {
        if (digits == 0 || digits > digitCount()) {
            return false;
        }
        part = *numberIn<int>(rest_.substr(0, digits));
        rest_.remove_prefix(digits);
        return true;
    }

    bool takeShort(int& part) { return digitCount() <= 2 && take(part, digitCount()); }

    bool takeFraction() {
        if (accept(".")) {
            fraction_ = rest_.substr(0, digitCount());
            rest_.remove_prefix(fraction_.size());
        }
        return true;
    }

    bool packedClock() {
        return take(parts_[3], 2) && take(parts_[4], 2) && take(parts_[5], 2) && takeFraction();
    }

    bool packed() {
        const std::size_t digits = digitCount();
        hasShortYear_ = digits == 6 || digits == 12;
        if (!hasShortYear_ && digits != 8 && digits != 14) {
            return false;
        }
        return take(parts_[0], hasShortYear_ ? 2 : 4) && take(parts_[1], 2) && take(parts_[2], 2) &&
               (rest_.empty() || ((digits > 8 || accept("T")) && packedClock()));
    }

    bool delimitedClock() {
        // A sign after the minutes starts a zone, unless the time is written with dashes.
        if (!takeShort(parts_[3])) {
            return false;
        }
        const bool hasColons = rest_.starts_with(':');
        return !acceptPunctuation() ||
               (takeShort(parts_[4]) && (!(hasColons ? accept(":") : acceptPunctuation()) ||
                                         (takeShort(parts_[5]) && takeFraction())));
    }

    bool delimited() {
        hasShortYear_ = digitCount() == 2;
        if (rest_.find(':') ==
            2) { // A server reads 10:00:00 as a date in 2010, which nobody means.
            return false;
        }
        if (!take(parts_[0], hasShortYear_ ? 2 : 4) || !acceptPunctuation() ||
            !takeShort(parts_[1]) || !acceptPunctuation() || !takeShort(parts_[2])) {
            return false;
        }
        if (rest_.empty()) {
            return true;
        }
        const bool isApart = accept("T \t-_.");
        rest_ = trimmed(rest_);
        return isApart && delimitedClock();
    }

    /// How far the time is ahead of UTC.
    std::optional<int> zoneSeconds() {
        rest_ = trimmed(rest_);
        const int sign = rest_.starts_with('-') ? -1 : 1;
        if (accept("Z") || !accept("+-")) {
            return 0;
        }
        int hours = 0;
        int minutes = 0;
        return take(hours, 2) && accept(":") && take(minutes, 2) && hours <= 14 && minutes < 60
                   ? std::optional(sign * (hours * 3600 + minutes * 60))
                   : std::nullopt;
    }

    std::string_view rest_;
    std::array<int, 6> parts_{}; ///< From the year to the second.
    std::string_view fraction_;
    bool hasShortYear_ = false;
};

} // namespace

Result<std::string> spellMoment(std::string_view text, int length) {
    MomentReader reader(text);
    std::optional<std::string> moment = reader.readMoment();
    if (!moment) {
        return invalid(ErrorKind::WrongType,
                       "'{}' is not a valid date (write dates as '2019-01-31', and times as "
                       "'2019-01-31 23:59:00')",
                       excerpt(text));
    }
    if (!reader.isInCalendar()) {
        return invalid(ErrorKind::WrongType, "'{}' is not a valid date: there is no such day",
                       excerpt(text));
    }
    if (!reader.fraction().empty() || length > dateTimeLength) {
        moment->append(".").append(reader.fraction());
        moment->resize(std::max<std::size_t>(moment->size(), std::max(length, 0)), '0');
    } else if (length < dateTimeLength && moment->ends_with("00:00:00")) {
        moment->resize(dateLength);
    }
    return *std::move(moment);
}

bool isImpossibleDay(std::string_view text) {
    MomentReader reader(text);
    return reader.readMoment() && !reader.isInCalendar();
}

Result<std::string> spellTime(std::string_view text) {
    MomentReader reader(text);
    const std::optional<std::string> time = reader.readTime();
    if (!time) {
        return invalid(ErrorKind::WrongType, "'{}' is not a valid time (write it as '23:59:00')",
                       excerpt(text));
    }
    return reader.fraction().empty() ? *time : fmt::format("{}.{}", *time, reader.fraction());
}

} // namespace fernbench::sql
