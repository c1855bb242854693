#include "engine/mysql/values/moment_reading.h"

#include "engine/base/text.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/values/numbers.h"

#include <algorithm>
#include <array>

namespace fernbench::mysql {
namespace {

constexpr bool isPunctuation(char c) {
    return c > ' ' && c < 0x7f && !isDigit(c) && !isLetter(c);
}

class PartReader {
public:
    explicit PartReader(std::string_view text) : rest_(trimmed(text)) {}

    std::string_view rest() const { return rest_; }
    char peek(std::size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }
    std::size_t digitsAt(std::size_t ahead) const {
        std::size_t count = 0;
        for (; isDigit(peek(ahead + count)); ++count) {
        }
        return count;
    }

    bool atExponent() const {
        return (peek() == 'e' || peek() == 'E') &&
               isDigit(peek(peek(1) == '-' || peek(1) == '+' ? 2 : 1));
    }

    bool skipIf(bool isWanted) {
        rest_.remove_prefix(isWanted ? 1 : 0);
        return isWanted;
    }
    bool skip(char c) { return skipIf(peek() == c); }
    bool skipSpaces() {
        const std::size_t before = rest_.size();
        while (skipIf(isSpace(peek()))) {
        }
        return rest_.size() != before;
    }

    /// It stops growing far above the range of any part.
    int number(std::size_t mostDigits = SIZE_MAX) {
        int value = 0;
        for (; mostDigits > 0 && isDigit(peek()); --mostDigits, rest_.remove_prefix(1)) {
            value = std::min(10 * value + (peek() - '0'), 99'999'999);
        }
        return value;
    }

    void readFraction(MomentReading& reading) {
        if (skip('.')) {
            reading.decimals = std::min<std::size_t>(digitsAt(0), 6);
            reading.moment.microsecond =
                number(6) * static_cast<int>(powersOfTen[6 - reading.decimals]);
            number();
        }
    }

private:
    std::string_view rest_;
};

struct DateParts {
    std::array<int, 6> values{};
    std::size_t count = 0;
    std::size_t yearDigits = 0;
};

/// Empty unless the text is digits alone, but for a `T` and a fraction.
std::optional<DateParts> readPackedParts(PartReader& in) {
    std::size_t digits = in.digitsAt(0);
    std::size_t end = digits;
    if (in.peek(end) == 'T') {
        digits += in.digitsAt(end + 1);
        end = digits + 1;
    }
    if (in.peek(end) == '.' && digits >= 12) {
        end += 1 + in.digitsAt(end + 1);
    }
    if (end != in.rest().size()) {
        return std::nullopt;
    }
    DateParts parts{.yearDigits = digits == 4 || digits == 8 || digits >= 14 ? 4U : 2U};
    for (; parts.count < 6 && isDigit(in.peek()); ++parts.count) {
        parts.values[parts.count] = in.number(parts.count == 0 ? parts.yearDigits : 2);
        in.skipIf(parts.count == 2 && in.peek() == 'T');
    }
    return parts;
}

DateParts readDelimitedParts(PartReader& in) {
    DateParts parts{.yearDigits = in.digitsAt(0)};
    while (isDigit(in.peek())) {
        parts.values[parts.count++] = in.number();
        const bool goesOn =
            parts.count < 6 && (in.skipIf(isPunctuation(in.peek())) ||
                                (parts.count == 3 && (in.skip('T') || in.skipSpaces())));
        if (!goesOn) {
            break;
        }
    }
    return parts;
}

std::optional<MomentReading> readingOf(const DateParts& parts) {
    auto [year, month, day, hour, minute, second] = parts.values;
    if (parts.count < 3 || year > 9999 || month > 12 || day > 31 || hour > 23 || minute > 59 ||
        second > 59) {
        return std::nullopt;
    }
    if (parts.yearDigits == 2 && parts.values != decltype(parts.values){}) {
        year += year < 70 ? 2000 : 1900;
    }
    return MomentReading{.moment = {year, month, day, hour, minute, second},
                         .hasTime = parts.count > 3};
}

MomentReading timeOfDayIn(MomentReading reading) {
    reading.moment.year = reading.moment.month = reading.moment.day = 0;
    reading.hadDate = true;
    return reading;
}

void setPackedTime(Moment& moment, std::uint64_t digits) {
    moment.hour = static_cast<int>(std::min<std::uint64_t>(digits / 10000, mostHours + 1));
    moment.minute = static_cast<int>(digits / 100 % 100);
    moment.second = static_cast<int>(digits % 100);
}

std::optional<MomentReading> withinTimeRange(MomentReading reading) {
    Moment& time = reading.moment;
    if (time.minute > 59 || time.second > 59) {
        return std::nullopt;
    }
    if (time.hour > mostHours) {
        time = {0, 0, 0, mostHours, 59, 59, 999'999, time.isNegative};
        reading.wasCut = true;
    }
    return reading;
}

/// Of YYMMDD, YYYYMMDD, or either with HHMMSS.
std::optional<MomentReading> dateTimeOfNumber(Int128 number) {
    if (number < 0 || number >= powersOfTen[14]) {
        return std::nullopt;
    }
    const bool hasTime = number > 99'991'231;
    const int date = static_cast<int>(hasTime ? number / 1'000'000 : number);
    const int time = static_cast<int>(hasTime ? number % 1'000'000 : 0);
    const bool isShort = date <= 991'231;
    if ((number != 0 && date < 101) || (date > 691'231 && date < 700'101) ||
        (!isShort && !hasTime && date < 10'000'101)) {
        return std::nullopt;
    }
    return readingOf(
        {{date / 10000, date / 100 % 100, date % 100, time / 10000, time / 100 % 100, time % 100},
         hasTime ? 6U : 3U,
         isShort ? 2U : 4U});
}

std::optional<MomentReading> timeOfNumber(Int128 number, bool isNegative) {
    if (number > 9'999'999 && number <= 99'991'231'235'959 && !isNegative) {
        const auto reading = dateTimeOfNumber(number);
        return reading ? std::optional(timeOfDayIn(*reading)) : std::nullopt;
    }
    MomentReading reading{.moment = {.isNegative = isNegative}, .hasTime = true};
    setPackedTime(reading.moment, std::min(number, mostInteger(true)));
    return withinTimeRange(reading);
}

std::optional<MomentReading> momentOfNumber(const NumberText& number, Kind wanted) {
    const Int128 signedUnits = number.cut(6).units;
    const Int128 units = signedUnits < 0 ? -signedUnits : signedUnits;
    const Int128 whole = quotientOf(units, 1'000'000);
    auto reading = wanted == Kind::Time ? timeOfNumber(whole, signedUnits < 0)
                                        : dateTimeOfNumber(signedUnits < 0 ? -1 : whole);
    if (reading && reading->hasTime && !reading->wasCut) {
        reading->moment.microsecond = static_cast<int>(units - whole * 1'000'000);
    }
    return reading;
}

} // namespace

std::optional<MomentReading> dateTimeIn(std::string_view text) {
    PartReader in(text);
    in.skip('+');
    const auto packed = readPackedParts(in);
    const DateParts parts = packed ? *packed : readDelimitedParts(in);
    auto reading = readingOf(parts);
    if (reading) {
        if (parts.count == 6) {
            in.readFraction(*reading);
        }
        reading->wasCut = !in.rest().empty();
    }
    return reading;
}

std::optional<MomentReading> timeIn(std::string_view text) {
    PartReader in(text);
    MomentReading reading{.moment = {.isNegative = in.skip('-')}, .hasTime = true};
    in.skipIf(!reading.moment.isNegative && in.peek() == '+');
    const std::string_view rest = in.rest();
    if (rest.size() >= 12 &&
        (in.digitsAt(0) >= 12 || rest.find_first_of(" T") != std::string_view::npos)) {
        const auto whole = dateTimeIn(rest);
        if (whole && (whole->hasTime || in.peek(in.digitsAt(0)) == '-')) {
            return timeOfDayIn(*whole);
        }
        if (in.peek(in.digitsAt(0)) == '-') {
            return std::nullopt;
        }
    }
    const auto packed = numberIn<std::uint32_t>(rest.substr(0, in.digitsAt(0)));
    if (!packed) {
        return std::nullopt;
    }
    Moment& time = reading.moment;
    const auto skipColon = [&in] { return in.skipIf(in.peek() == ':' && isDigit(in.peek(1))); };
    const int first = in.number();
    const bool hasDays = in.skipSpaces() && in.rest().size() > 1 && isDigit(in.peek());
    if (hasDays || (in.peek() == ':' && isDigit(in.peek(1)))) {
        time.hour = hasDays ? 24 * std::min(first, mostHours) + in.number() : first;
        time.minute = skipColon() ? in.number() : 0;
        time.second = skipColon() ? in.number() : 0;
    } else {
        setPackedTime(time, *packed);
    }
    in.readFraction(reading);
    if (in.atExponent()) {
        return std::nullopt;
    }
    reading.wasCut = !in.rest().empty();
    return withinTimeRange(reading);
}

std::optional<MomentReading> momentIn(const Type& type, const Value& value, Kind wanted) {
    if (type.isNumber()) {
        Type inFull = type;
        inFull.shownScale = type.scale;
        inFull.isFloat = inFull.hasFixedDecimals = false;
        return momentOfNumber(NumberText(textOf(inFull, value)), wanted);
    }
    const std::string_view text = bytesOf(type, value);
    return wanted == Kind::Time ? timeIn(text) : dateTimeIn(text);
}

} // namespace fernbench::mysql
