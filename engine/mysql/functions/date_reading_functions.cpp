// STR_TO_DATE, which reads a text by a format such as `%d/%m/%Y`.
#include "engine/base/text.h"
#include "engine/mysql/functions/function_tables.h"
#include "engine/mysql/functions/moments.h"
#include "engine/mysql/values/moment_reading.h"
#include "engine/mysql/values/numbers.h"

#include <algorithm>
#include <array>

namespace fernbench::mysql::functions {
namespace {

/// Whether the format has a `%` with one of these letters.
bool hasPart(std::string_view format, std::string_view letters) {
    for (auto at = format.find('%'); at != std::string_view::npos && at + 1 < format.size();
         at = format.find('%', at + 2)) {
        if (letters.find(format[at + 1]) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

class FormatReader {
public:
    explicit FormatReader(std::string_view text) : text_(text) {}

    /// The parts that the text is too short for stay zero.
    bool read(std::string_view format) {
        for (std::size_t at = 0; at < format.size(); ++at) {
            skipWhile(isSpace);
            if (text_.empty()) {
                break;
            }
            if (format[at] == '%' && at + 1 < format.size()) {
                if (!readPart(format[++at])) {
                    return false;
                }
            } else if (!isSpace(format[at]) && !take(format[at])) {
                return false;
            }
        }
        return true;
    }

    /// Empty if a part is out of its range. A day may still lie beyond the end of its month.
    std::optional<Moment> moment() const {
        Moment moment = moment_;
        if (hasDialHour_) {
            if (moment.hour < 1 || moment.hour > 12) {
                return std::nullopt;
            }
            moment.hour = moment.hour % 12 + (isAfternoon_ ? 12 : 0);
        }
        if (dayOfYear_ > 0 && moment.year > 0) {
            const Moment date =
                momentOf(dateType, Int128{dayNumber(moment.year, 1, 1) + dayOfYear_ - 1});
            moment.year = date.year;
            moment.month = date.month;
            moment.day = date.day;
        }
        const bool isInRange = moment.year <= 9999 && moment.month <= 12 && moment.day <= 31 &&
                               moment.hour < 24 && moment.minute < 60 && moment.second < 60;
        return isInRange ? std::optional(moment) : std::nullopt;
    }

    bool hasRest() const { return !trimmed(text_).empty(); }

private:
    bool readPart(char letter) {
        switch (letter) {
        case 'Y':
        case 'y':
            return readYear(letter == 'Y' ? 4 : 2);
        case 'm':
        case 'c':
            return readNumber(moment_.month, 2) > 0;
        case 'M':
        case 'b':
            moment_.month = readName(monthNames, letter == 'b');
            return moment_.month != 0;
        case 'W':
        case 'a':
            return readName(dayNames, letter == 'a') != 0;
        case 'd':
        case 'e':
            return readNumber(moment_.day, 2) > 0;
        case 'D':
            return readOrdinalDay();
        case 'j':
            return readNumber(dayOfYear_, 3) > 0;
        case 'h':
        case 'I':
        case 'l':
            hasDialHour_ = true;
            [[fallthrough]];
        case 'H':
        case 'k':
            return readNumber(moment_.hour, 2) > 0;
        case 'i':
            return readNumber(moment_.minute, 2) > 0;
        case 'S':
        case 's':
            return readNumber(moment_.second, 2) > 0;
        case 'f':
            return readFraction();
        case 'p':
            return readHalfOfDay();
        case 'r':
            return read("%I:%i:%S %p");
        case 'T':
            return read("%H:%i:%S");
        case '#':
            skipWhile(isDigit);
            return true;
        case '@':
            skipWhile(isLetter);
            return true;
        case '.':
            skipWhile([](char c) { return c > ' ' && c < 127 && !isLetter(c) && !isDigit(c); });
            return true;
        default:
            return false;
        }
    }

    /// Gives the number of digits.
    std::size_t readNumber(int& number, std::size_t mostDigits) {
        const std::string_view most = text_.substr(0, mostDigits);
        const std::string_view digits =
            takeUpTo(std::ranges::find_if_not(most, isDigit) - most.begin());
        number = numberIn<int>(digits).value_or(0);
        return digits.size();
    }

    bool readYear(std::size_t mostDigits) {
        const std::size_t digits = readNumber(moment_.year, mostDigits);
        if (digits <= 2) {
            moment_.year = yearInFull(moment_.year);
        }
        return digits > 0;
    }

    bool readOrdinalDay() {
        const bool hasDigits = readNumber(moment_.day, 2) > 0;
        takeUpTo(2);
        return hasDigits;
    }

    bool readFraction() {
        const std::size_t digits = readNumber(moment_.microsecond, secondDecimals);
        moment_.microsecond *= static_cast<int>(powersOfTen[secondDecimals - digits]);
        return digits > 0;
    }

    bool readHalfOfDay() {
        const std::string_view half = takeUpTo(2);
        isAfternoon_ = equalIgnoringCase(half, "pm");
        return hasDialHour_ && (isAfternoon_ || equalIgnoringCase(half, "am"));
    }

    /// From 1, or zero unless the next word starts exactly one of the names.
    int readName(std::span<const std::string_view> names, bool isShort) {
        const std::string_view word = skipWhile(isLetter);
        const auto matches = [&](std::string_view name) {
            return equalIgnoringCase(
                name.substr(0, isShort ? 3 : name.size()).substr(0, word.size()), word);
        };
        return std::ranges::count_if(names, matches) == 1
                   ? static_cast<int>(std::ranges::find_if(names, matches) - names.begin()) + 1
                   : 0;
    }

    bool take(char character) { return takeUpTo(1).starts_with(character); }

    std::string_view takeUpTo(std::size_t bytes) {
        const std::string_view taken = text_.substr(0, bytes);
        text_.remove_prefix(taken.size());
        return taken;
    }

    std::string_view skipWhile(bool (*holds)(char)) {
        return takeUpTo(std::ranges::find_if_not(text_, holds) - text_.begin());
    }

    std::string_view text_;
    Moment moment_;
    int dayOfYear_ = 0;
    bool hasDialHour_ = false;
    bool isAfternoon_ = false;
};

/// A constant format says whether the result has a date, a time, and decimals.
Status prepareReading(Call& call) {
    const auto* format = std::get_if<std::string>(call.constantAt(1));
    if (format == nullptr) {
        return {};
    }
    const bool hasFraction = hasPart(*format, "f");
    if (!hasFraction && !hasPart(*format, "HISThiklrs")) {
        call.type = dateType;
    } else {
        call.type = scaledType(hasPart(*format, "MVUXYWabcjmvuxyw") ? Kind::DateTime : Kind::Time,
                               hasFraction ? secondDecimals : 0);
    }
    return {};
}

const Value& readByFormat(Call& call) {
    if (hasPart(call.string(1), "UuVvXxw")) {
        return call.fail(unsupported("the numbers of weeks and weekdays, in '{}'", call.source));
    }
    FormatReader reader(call.string(0));
    auto moment = reader.read(call.string(1)) ? reader.moment() : std::nullopt;
    if (!moment) {
        return call.complain(errorOf(Errno::BadValueForFunction,
                                     "Incorrect datetime value: '{}' for function str_to_date",
                                     excerpt(call.string(0))));
    }
    if (call.type.kind == Kind::Time) {
        moment->hour += 24 * moment->day;
    } else if (moment->year == 0 || moment->month == 0 || moment->day == 0) {
        return call.fail(zeroDateRefusal());
    }
    const auto units = unitsOf(call.type, *moment);
    if (!units) {
        return call.fail(unsupported("a day that its month does not have, in '{}'", call.source));
    }
    if (reader.hasRest()) {
        call.complain(errorOf(Errno::BadValue, "Truncated incorrect datetime value: '{}'",
                              excerpt(call.string(0))));
    }
    return call.giveExact(*units);
}

} // namespace

Functions dateReadingFunctions() {
    static constexpr auto table = std::to_array<Function>({
        {"str_to_date", "bb", scaledType(Kind::DateTime, secondDecimals), readByFormat,
         prepareReading},
    });
    return table;
}

} // namespace fernbench::mysql::functions
