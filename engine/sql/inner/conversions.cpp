#include "engine/sql/inner/conversions.h"

#include "engine/base/text.h"
#include "engine/sql/inner/moment.h"
#include "engine/sql/inner/values.h"

#include <algorithm>
#include <bit>

namespace fernbench::sql {
namespace {

void setLiteral(Node& node, std::string value, std::string text, const Type& type) {
    node.before.clear();
    node.after.clear();
    const bool isAsGiven =
        text == node.source && std::ranges::none_of(node.parts, &Node::isChanged);
    node.replacement = isAsGiven ? std::nullopt : std::optional(std::move(text));
    node.literal = std::move(value);
    node.type = type;
    node.isConstant = true;
    node.isCollated = false;
}

/// SQLite's own reading of a number with many decimals or an exponent can be off by a bit.
std::string realLiteral(std::string_view text) {
    return fmt::format("fernbench_real('{}')", text);
}

bool isHexadecimal(const Node& node) {
    return node.form == Form::Number && node.type.isNumber() && node.literal &&
           equalIgnoringCase(node.source.substr(0, 2), "0x");
}

template <typename Test>
bool anyWithin(const Node& node, Test test) {
    return test(node) ||
           (node.form != Form::Subquery && std::ranges::any_of(node.parts, [&](const Node& part) {
                return anyWithin(part, test);
            }));
}

void toPlace(Node& node) {
    applyFunction(node, "place", {Sort::Integer},
                  fmt::format(", {}, {}", node.type.table, node.type.column));
}

} // namespace

void setQuoted(Node& node, const std::string& value, const Type& type) {
    setLiteral(node, value, enclosed(value, '\''), type);
}

void hexadecimalToBytes(Node& node) {
    if (isHexadecimal(node)) {
        const std::string_view digits = node.source.substr(2);
        setLiteral(node, {}, fmt::format("x'{}{}'", digits.size() % 2 == 0 ? "" : "0", digits),
                   {Sort::Binary});
        node.literal.reset();
    }
}

bool isTextLiteral(const Node& node) {
    return node.literal && node.type.sort == Sort::Text;
}

bool spellsNumber(const Node& node) {
    return isTextLiteral(node) && Decimal::read(trimmed(*node.literal));
}

void toBinary(Node& node) {
    if (node.type.sort != Sort::Binary) {
        toText(node);
        surround(node, "CAST(", " AS BLOB)", {Sort::Binary});
    }
}

Status readAsNumber(Node& node, bool isExact) {
    if (isTextLiteral(node)) {
        return setNumberLiteral(node, trimmed(*node.literal));
    }
    if (node.form == Form::Blob) {
        return invalid(ErrorKind::WrongType, "{} is not a number", excerpt(node.source));
    }
    if (node.type.sort == Sort::Enum) {
        toPlace(node);
    } else if (isExact && !node.type.isNumber()) {
        applyFunction(node, "wide", {Sort::Wide});
    } else if (node.type.isString()) {
        applyFunction(node, "number", {Sort::Unknown});
    }
    return {};
}

void surround(Node& node, std::string_view before, std::string_view after, const Type& result) {
    node.before.insert(0, before);
    node.after += after;
    node.type = result;
    node.isColumn = false;
    node.isCollated = false;
    node.chainLength = 0;
    node.literal.reset();
}

void applyFunction(Node& node, std::string_view function, const Type& result,
                   std::string_view more) {
    surround(node, fmt::format("fernbench_{}(", function), fmt::format("{})", more), result);
}

Status setNumberLiteral(Node& node, std::string_view given) {
    const std::string text(given.substr(given.starts_with('+') ? 1 : 0));
    if (!numberIn<double>(text) || text.find_first_not_of("0123456789+-.eE") != std::string::npos) {
        return invalid(ErrorKind::WrongType, "'{}' is not a valid number", excerpt(given));
    }
    if (text.find_first_of("eE") != std::string::npos) {
        setLiteral(node, text, realLiteral(text), {Sort::Real});
        return {};
    }
    const auto number = Decimal::read(text);
    if (!number) {
        return invalid(ErrorKind::OutOfRange,
                       "{} has more than 38 digits; with an exponent it would be a REAL",
                       excerpt(text));
    }
    const std::size_t point = text.find('.');
    const int decimals = static_cast<int>(std::min<std::size_t>(
        point == std::string::npos ? 0 : text.size() - point - 1, schema::decimalDigitLimit));
    if (point == std::string::npos && number->integer()) {
        const auto magnitude = static_cast<std::uint64_t>(std::max(number->units, -number->units));
        setLiteral(node, text, text,
                   {.sort = Sort::Integer, .bits = static_cast<int>(std::bit_width(magnitude))});
    } else if (point == std::string::npos && number->units > 0 && number->units <= UINT64_MAX) {
        setQuoted(node, number->text(), {Sort::Unsigned});
    } else if (number->digits() <= realDigits && std::abs(number->real()) < 1e15) {
        setLiteral(node, text, decimals > 4 ? realLiteral(text) : text,
                   {Sort::Narrow, decimals, true});
    } else {
        setQuoted(node, number->text(), {Sort::Wide, decimals, point != std::string::npos, true});
    }
    return {};
}

Status toNumber(Node& node) {
    if (node.type.sort == Sort::Moment || node.type.sort == Sort::Time) {
        return invalid(ErrorKind::WrongType,
                       "{} is a date or a time, not a number; use julianday() or date()",
                       excerpt(node.source));
    }
    return node.type.sort == Sort::Enum || spellsNumber(node) ? readAsNumber(node, false)
                                                              : Status();
}

void toReal(Node& node) {
    if (node.type.sort != Sort::Real && node.type.sort != Sort::Narrow) {
        applyFunction(node, "real", {Sort::Real});
    }
}

void toWide(Node& node) {
    if (node.type.sort == Sort::Wide) {
        return;
    }
    const Type wide{Sort::Wide, node.type.size, node.type.hasPoint};
    if (const auto number = node.literal ? Decimal::read(*node.literal) : std::nullopt) {
        setQuoted(node, number->text(), wide);
    } else {
        applyFunction(node, "wide", wide);
    }
}

void toText(Node& node) {
    hexadecimalToBytes(node);
    if (node.type.isDecimal()) {
        applyFunction(node, "text", {Sort::Text}, fmt::format(", {}", node.type.size));
    }
}

void toPlain(Node& node) {
    if (node.type.isQuotient) {
        toReal(node);
    } else if (node.type.sort == Sort::Wide) {
        applyFunction(node, "shown", {Sort::Unknown},
                      fmt::format(", {}, {:d}", node.type.size, node.type.hasPoint));
    }
}

Status toMoment(Node& node, int length) {
    const Type moment{Sort::Moment, length};
    if (node.literal) {
        setQuoted(node, FB_TRY(spellMoment(*node.literal, length)), moment);
    } else if (node.type != moment) {
        toText(node);
        applyFunction(node, "moment", moment, fmt::format(", {}", length));
    }
    return {};
}

void collate(Node& node) {
    if (node.isCollated || node.type.sort == Sort::Null ||
        (node.type.isNumber() && !node.type.isSpelled())) {
        return;
    }
    const bool isOurs = node.type.isSpelled();
    if (isOurs || (anyWithin(node, [](const Node& one) { return one.namesCollation; }) &&
                   !anyWithin(node, [](const Node& one) { return one.form == Form::Collate; }))) {
        node.before.insert(0, "(");
        node.after += fmt::format(") COLLATE {}", isOurs ? numberCollation : "BINARY");
        node.namesCollation = node.namesCollation || isOurs;
    }
    node.isCollated = true;
}

void toSortKey(Node& node) {
    if (node.type.sort == Sort::Enum) {
        toPlace(node);
    }
    collate(node);
}

void toStored(Node& node, const schema::ColumnType& column) {
    const auto decimals = static_cast<int>(column.scale);
    if (column.isString() || column.isMoment()) {
        toText(node);
    } else if (column.isNumber() && node.type.sort == Sort::Enum) {
        toPlace(node);
    } else if (column.kind == schema::TypeKind::Enum && node.type.isDecimal()) {
        applyFunction(node, "short", {Sort::Unknown});
    } else if (column.kind <= schema::TypeKind::Decimal && node.type.isDecimal() &&
               (node.type.size > decimals || node.type.isQuotient)) {
        applyFunction(node, "round", {Sort::Wide, decimals}, fmt::format(", {}", decimals));
    }
}

} // namespace fernbench::sql
