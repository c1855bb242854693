#include "engine/schema/value.h"

#include "engine/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <chrono>
#include <cmath>

namespace fernbench::schema {
namespace {

Failure notA(const ColumnType& type, std::string_view text) {
    return invalid(ErrorKind::WrongType, "'{}' is not a valid {}{}", excerpt(text), type.toSql(),
                   type.isMoment() ? " (write dates as 2019-01-31, and times as 23:59:00)" : "");
}

template <typename T>
bool readWhole(std::string_view text, T& number) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size();
}

/// The number in units of its `type.scale`th decimal.
Result<Int128> parseScaled(const ColumnType& type, std::string_view text) {
    const std::size_t e = std::min(text.find_first_of("eE"), text.size());
    std::int16_t exponent = 0;
    if (e < text.size() && !readWhole(text.substr(e + 1), exponent)) {
        return notA(type, text);
    }
    std::string digits(text.substr(0, e));
    if (digits.starts_with('-') || digits.starts_with('+')) {
        digits.erase(0, 1);
    }
    std::ptrdiff_t shift = exponent + static_cast<int>(type.scale);
    if (const std::size_t point = digits.find('.'); point != std::string::npos) {
        digits.erase(point, 1);
        shift -= static_cast<std::ptrdiff_t>(digits.size() - point);
    }
    if (digits.empty() || !std::ranges::all_of(digits, isDigit)) {
        return notA(type, text);
    }
    digits.erase(0, digits.find_first_not_of('0'));
    for (; shift < 0 && digits.ends_with('0'); ++shift) {
        digits.pop_back();
    }
    if (digits.empty()) {
        return 0;
    }
    if (shift < 0) {
        return invalid(ErrorKind::Inexact, "'{}' has more decimals than {} holds", excerpt(text),
                       type.toSql());
    }
    if (digits.size() + shift > decimalDigitLimit) {
        return invalid(ErrorKind::OutOfRange, "{} is out of range for {}", excerpt(text),
                       type.toSql());
    }
    Int128 number = 0;
    for (const char digit : digits) {
        number = 10 * number + (digit - '0');
    }
    return number * powerOfTen(static_cast<unsigned>(shift)) * (text.starts_with('-') ? -1 : 1);
}

Result<Int128> parseMoment(const ColumnType& type, std::string_view text) {
    constexpr std::string_view pattern = "0000-00-00 00:00:00";
    const std::string_view whole = text.substr(0, pattern.size());
    const std::string_view fraction = text.substr(whole.size());
    const auto matches = [](char c, char wanted) {
        return wanted == '0' ? isDigit(c) : c == wanted || (wanted == ' ' && c == 'T');
    };
    if ((whole.size() != 10 && whole.size() != 16 && whole.size() != 19) ||
        !std::equal(whole.begin(), whole.end(), pattern.begin(), matches) ||
        (!fraction.empty() && (fraction.size() == 1 || fraction[0] != '.' ||
                               !std::all_of(fraction.begin() + 1, fraction.end(), isDigit)))) {
        return notA(type, text);
    }
    const auto part = [&](std::size_t at, std::size_t length = 2) {
        unsigned number = 0;
        return at < whole.size() && readWhole(whole.substr(at, length), number) ? number : 0;
    };
    const std::chrono::year_month_day date(std::chrono::year(static_cast<int>(part(0, 4))),
                                           std::chrono::month(part(5)), std::chrono::day(part(8)));
    if (!date.ok() || part(11) > 23 || part(14) > 59 || part(17) > 59) {
        return notA(type, text);
    }
    const Int128 days = std::chrono::sys_days(date).time_since_epoch().count();
    const Int128 seconds = part(11) * 3600 + part(14) * 60 + part(17);
    const Int128 rest = fraction.empty() ? 0 : FB_TRY(parseScaled(type, fraction));
    if (type.kind == TypeKind::DateTime) {
        return (days * secondsPerDay + seconds) * powerOfTen(type.scale) + rest;
    }
    if (seconds != 0) {
        return invalid(ErrorKind::Inexact, "'{}' has a time of day, which a DATE cannot hold",
                       text);
    }
    return days;
}

std::string formatDate(Int128 days) {
    const std::chrono::year_month_day date{
        std::chrono::sys_days(std::chrono::days(static_cast<std::int64_t>(days)))};
    return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string formatExact(const ColumnType& type, Int128 number) {
    if (type.kind == TypeKind::Enum && number >= 1 && number <= type.most()) {
        return type.choices[static_cast<std::size_t>(number - 1)];
    }
    if (type.kind == TypeKind::Date) {
        return formatDate(number);
    }
    const Int128 unit = powerOfTen(type.scale);
    const auto decimals = [&](Int128 magnitude) {
        return type.scale == 0 ? "" : fmt::format(".{:0{}}", magnitude % unit, type.scale);
    };
    if (type.kind != TypeKind::DateTime) {
        const Int128 magnitude = number < 0 ? -number : number;
        return fmt::format("{}{}{}", number < 0 ? "-" : "", magnitude / unit, decimals(magnitude));
    }
    const Int128 day = secondsPerDay * unit;
    const Int128 time = (number % day + day) % day;
    const auto seconds = static_cast<int>(time / unit);
    return fmt::format("{} {:02}:{:02}:{:02}{}", formatDate((number - time) / day), seconds / 3600,
                       seconds / 60 % 60, seconds % 60, decimals(time));
}

Status conformString(const ColumnType& type, std::string& text) {
    if (type.kind == TypeKind::Char) {
        text.erase(text.find_last_not_of(' ') + 1);
    }
    std::size_t length = text.size();
    if (!type.isBinary()) {
        const auto characters = utf8Length(text);
        if (!characters) {
            return invalid(ErrorKind::WrongType, "the text is not valid UTF-8");
        }
        length = type.isLarge() ? length : *characters;
    }
    if (length > type.length) {
        return invalid(ErrorKind::StringTooLong, "'{}' is too long for {}: its length is {}",
                       excerpt(text), type.toSql(), length);
    }
    if (type.kind == TypeKind::Binary) {
        text.resize(type.length, '\0');
    }
    return {};
}

} // namespace

Status conform(const ColumnType& type, Value& value) {
    if (const auto* number = std::get_if<Int128>(&value); number != nullptr && type.isExact()) {
        if (*number < type.least() || *number > type.most()) {
            return invalid(ErrorKind::OutOfRange, "{} is out of range for {}",
                           formatExact(type, *number), type.toSql());
        }
    } else if (auto* real = std::get_if<double>(&value); real != nullptr && type.isReal()) {
        const bool single = type.kind == TypeKind::Float;
        if (!(std::abs(*real) <= (single ? FLT_MAX : DBL_MAX))) {
            return invalid(ErrorKind::OutOfRange, "{} is out of range for {}", *real, type.toSql());
        }
        *real = (single ? static_cast<float>(*real) : *real) + 0.0; // The sum turns -0 into 0.
    } else if (auto* text = std::get_if<std::string>(&value); text != nullptr && type.isString()) {
        return conformString(type, *text);
    } else if (!isNull(value)) {
        return invalid(ErrorKind::WrongType, "the value is of the wrong kind for {}", type.toSql());
    }
    return {};
}

Result<Value> parseValue(const ColumnType& type, std::string_view text) {
    Value value;
    if (type.isString()) {
        value = std::string(text);
    } else if (type.isReal()) {
        if (!readWhole(trimmed(text), value.emplace<double>())) {
            return notA(type, text);
        }
    } else if (type.kind == TypeKind::Enum) {
        const auto found = std::ranges::find(type.choices, text);
        if (found == type.choices.end()) {
            return invalid(ErrorKind::WrongType, "'{}' is not a value of the ENUM; {}",
                           excerpt(text), suggestion(text, type.choices));
        }
        value = Int128{found - type.choices.begin() + 1};
    } else if (std::int64_t plain = 0; type.kind == TypeKind::Integer && readWhole(text, plain)) {
        value = Int128{plain};
    } else {
        value = FB_TRY(type.isNumber() ? parseScaled(type, trimmed(text))
                                       : parseMoment(type, trimmed(text)));
    }
    FB_TRY(conform(type, value));
    return value;
}

std::string formatValue(const ColumnType& type, const Value& value) {
    if (const auto* number = std::get_if<Int128>(&value)) {
        return formatExact(type, *number);
    }
    if (const auto* real = std::get_if<double>(&value)) {
        return type.kind == TypeKind::Float ? fmt::format("{}", static_cast<float>(*real))
                                            : fmt::format("{}", *real);
    }
    return isNull(value) ? "NULL" : std::get<std::string>(value);
}

} // namespace fernbench::schema
