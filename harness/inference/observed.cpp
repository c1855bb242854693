#include "harness/inference/observed.h"

#include "engine/base/text.h"
#include "engine/schema/value.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fernbench::inference {
namespace {

Observed observedNumber(ValueKind kind, double number) {
    // The sum turns -0 into 0.
    const auto bits = std::bit_cast<std::uint64_t>(number + 0.0);
    return {.kind = kind, .identity = checksum({}, bits), .number = number};
}

Observed observeNumber(std::string_view value) {
    constexpr double largest = 1e24;
    constexpr std::size_t mostDecimals = 9;
    const std::string_view digits = value.substr(value.starts_with('+') ? 1 : 0);
    const auto number = numberIn<double>(digits);
    if (!number || !std::isfinite(*number)) {
        const bool isBit = value.size() == 1 && static_cast<unsigned char>(value[0]) < ' ';
        return isBit ? observedNumber(ValueKind::Number, value[0]) : Observed();
    }
    Observed seen = observedNumber(ValueKind::Number, std::clamp(*number, -largest, largest));
    if (std::abs(*number) >= exactDoubleLimit) {
        seen.identity = checksum(digits);
    }
    if (const std::size_t point = digits.find('.'); point != std::string_view::npos) {
        seen.decimals =
            static_cast<std::uint8_t>(std::min(digits.size() - point - 1, mostDecimals));
    }
    return seen;
}

Observed observeMoment(std::string_view value, ValueKind kind) {
    constexpr std::size_t toSeconds = 19;
    if (value.size() < 10 || value[4] != '-' || value[7] != '-') {
        return {};
    }
    const auto read = schema::parseValue({schema::TypeKind::DateTime}, value.substr(0, toSeconds));
    if (!read) {
        return {};
    }
    const auto seconds = static_cast<double>(std::get<Int128>(*read));
    return observedNumber(kind,
                          kind == ValueKind::Day
                              ? std::floor(seconds / static_cast<double>(schema::secondsPerDay))
                              : seconds);
}

/// Case is ignored, as under a server's usual collation.
Observed observeText(std::string_view value, bool isBinary) {
    const bool isMarked =
        !value.empty() && std::string_view("%${[\"").find(value[0]) != std::string_view::npos;
    return {.kind = ValueKind::Text,
            .opening = isMarked ? value[0] : '\0',
            .hasWildcard = value.find('%') != std::string_view::npos,
            .length = static_cast<std::uint32_t>(value.size()),
            .identity = isBinary ? checksum(value) : checksum(lowered(value))};
}

Observed observeChoice(std::string_view value, bool isQuoted, const schema::ColumnType& type) {
    const auto named = std::ranges::find_if(
        type.choices, [&](const std::string& choice) { return equalIgnoringCase(choice, value); });
    const std::size_t place = isQuoted ? static_cast<std::size_t>(named - type.choices.begin())
                                       : numberIn<std::size_t>(value).value_or(0) - 1;
    if (place >= type.choices.size()) {
        return {};
    }
    return {.kind = ValueKind::Choice,
            .identity = checksum(type.choices[place]),
            .number = static_cast<double>(place)};
}

} // namespace

ValueKind valueKindOf(const schema::ColumnType& type) {
    if (type.isMoment()) {
        return type.kind == schema::TypeKind::Date ? ValueKind::Day : ValueKind::Second;
    }
    if (type.isNumber()) {
        return ValueKind::Number;
    }
    return type.isString() ? ValueKind::Text : ValueKind::Choice;
}

Observed observe(std::string_view value, bool isQuoted, const schema::ColumnType* type) {
    if (type == nullptr) {
        // Some drivers quote every number.
        const bool isPadded = value.size() > 1 && value[0] == '0' && isDigit(value[1]);
        if (!isQuoted || (!isPadded && numberIn<double>(value) && isDigit(value.back()))) {
            return observeNumber(value);
        }
        const Observed moment =
            observeMoment(value, value.size() == 10 ? ValueKind::Day : ValueKind::Second);
        return moment.kind != ValueKind::Unknown ? moment : observeText(value, false);
    }
    switch (const ValueKind kind = valueKindOf(*type)) {
    case ValueKind::Number:
        return observeNumber(value);
    case ValueKind::Choice:
        return observeChoice(value, isQuoted, *type);
    case ValueKind::Text:
        return observeText(value, type->isBinary());
    default:
        return observeMoment(value, kind);
    }
}

std::string patternOf(std::string_view text) {
    constexpr std::size_t longest = 128;
    constexpr std::string_view separators = "-_.:/@ +,";
    std::string pattern(text.size() <= longest ? text : "");
    for (char& c : pattern) {
        if (separators.find(c) == std::string_view::npos) {
            c = isDigit(c) ? '#' : '?';
        }
    }
    return pattern;
}

std::string standInFor(const Observed& text) {
    constexpr std::uint32_t longest = 64;
    if (text.opening != 0 && text.opening != '%') {
        return text.opening == '$' ? "$.x" : "{}";
    }
    std::string standIn = text.pattern;
    if (standIn.find_first_of("#?") == std::string::npos) {
        standIn.assign(std::min(text.length, longest), '?');
    }
    std::ranges::replace(standIn, '#', '1');
    std::ranges::replace(standIn, '?', 'x');
    return standIn;
}

std::vector<double> numbersOf(const Observations& values) {
    std::vector<double> numbers(values.size());
    std::ranges::transform(values, numbers.begin(),
                           [](const Observed* value) { return value->number; });
    return numbers;
}

} // namespace fernbench::inference
