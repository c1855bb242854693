// Values as MySQL writes them.
#include "engine/mysql/values/calendar.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/values/numbers.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

namespace fernbench::mysql {
namespace {

void appendScaled(std::string& out, std::string_view digits, std::size_t scale) {
    if (scale == 0) {
        out += digits;
    } else if (digits.size() > scale) {
        const std::size_t whole = digits.size() - scale;
        out.append(digits, 0, whole).append(1, '.').append(digits, whole);
    } else {
        out.append("0.").append(scale - digits.size(), '0').append(digits);
    }
}

void appendExact(std::string& out, const Type& type, Int128 units) {
    const unsigned scale = std::min(type.scale, type.shownScale);
    units = *rescaled(units, type.scale, scale);
    if (units < 0) {
        out += '-';
        units = -units;
    }
    if (units <= UINT64_MAX) [[likely]] {
        const fmt::format_int digits(static_cast<std::uint64_t>(units));
        appendScaled(out, {digits.data(), digits.size()}, scale);
    } else {
        appendScaled(out, fmt::to_string(units), scale);
    }
}

/// The digits of a positive number, without zeros at their end.
class RealDigits {
public:
    RealDigits(double real, bool isFloat) {
        char* const first = buffer_.data();
        char* const limit = first + buffer_.size();
        constexpr auto format = std::chars_format::scientific;
        char* const end = isFloat ? std::to_chars(first, limit, real, format, 5).ptr
                                  : std::to_chars(first, limit, real, format).ptr;
        char* const e = std::find(first, end, 'e');
        std::from_chars(e + (e[1] == '+' ? 2 : 1), end, exponent_);
        const std::string_view all(first, std::remove(first, e, '.'));
        count_ = all.find_last_not_of('0') + 1;
    }

    std::string_view digits() const { return {buffer_.data(), count_}; }
    /// Of the first digit.
    int exponent() const { return exponent_; }
    /// Negative if zeros follow before the point.
    int decimals() const { return static_cast<int>(count_) - 1 - exponent_; }

    void appendPlain(std::string& out) const {
        appendScaled(out, digits(), std::max(decimals(), 0));
        out.append(std::max(-decimals(), 0), '0');
    }

private:
    std::array<char, 32> buffer_{};
    std::size_t count_ = 0;
    int exponent_ = 0;
};

void appendFixedReal(std::string& out, double real, int decimals) {
    const RealDigits shortest(real, false);
    if (real == 0 || shortest.decimals() > decimals) {
        fmt::format_to(std::back_inserter(out), "{:.{}f}", real, decimals);
        return;
    }
    shortest.appendPlain(out);
    if (shortest.decimals() <= 0 && decimals > 0) {
        out += '.';
    }
    out.append(decimals - std::max(shortest.decimals(), 0), '0');
}

void appendReal(std::string& out, const Type& type, double real) {
    if (real < 0) {
        out += '-';
    }
    if (type.hasFixedDecimals || real == 0) {
        appendFixedReal(out, std::abs(real), type.hasFixedDecimals ? type.shownScale : 0);
        return;
    }
    const RealDigits number(std::abs(real), type.isFloat);
    if (number.exponent() >= -15 && (number.exponent() < 15 || number.decimals() > 0)) {
        number.appendPlain(out);
    } else {
        appendScaled(out, number.digits(), number.digits().size() - 1);
        out.append(1, 'e').append(fmt::format_int(number.exponent()).c_str());
    }
}

void appendTemporal(std::string& out, const Type& type, const Value& value) {
    const Moment moment = momentOf(type, value);
    std::array<char, 32> buffer{};
    std::size_t size = 0;
    const auto put = [&](char before, int number, std::size_t width) {
        if (before != '\0') {
            buffer[size++] = before;
        }
        for (std::size_t i = width; i-- > 0; number /= 10) {
            buffer[size + i] = static_cast<char>('0' + number % 10);
        }
        size += width;
    };
    if (type.kind == Kind::Time) {
        put(moment.isNegative ? '-' : '\0', moment.hour, moment.hour > 99 ? 3 : 2);
    } else {
        put('\0', moment.year, 4);
        put('-', moment.month, 2);
        put('-', moment.day, 2);
    }
    if (type.kind == Kind::DateTime) {
        put(' ', moment.hour, 2);
    }
    if (type.kind != Kind::Date) {
        put(':', moment.minute, 2);
        put(':', moment.second, 2);
    }
    if (type.shownScale > 0) {
        put('.', moment.microsecond, 6);
        size -= 6 - std::min<std::size_t>(type.shownScale, 6);
    }
    out.append(buffer.data(), size);
}

} // namespace

std::string_view bytesOf(const Type& type, const Value& value) {
    if (type.kind == Kind::Enum) {
        return type.column->choices.at(static_cast<std::size_t>(std::get<Int128>(value)) - 1);
    }
    return std::get<std::string>(value);
}

void appendText(std::string& out, const Type& type, const Value& value) {
    if (type.isExact()) {
        appendExact(out, type, std::get<Int128>(value));
    } else if (type.kind == Kind::Real) {
        appendReal(out, type, std::get<double>(value));
    } else if (type.isTemporal()) {
        appendTemporal(out, type, value);
    } else {
        out += bytesOf(type, value);
    }
}

std::string textOf(const Type& type, const Value& value) {
    std::string text;
    appendText(text, type, value);
    return text;
}

} // namespace fernbench::mysql
