#include "engine/sql/inner/values.h"

#include "engine/base/text.h"
#include "engine/sql/inner/moment.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace fernbench::sql {
namespace {

using schema::ColumnType;
using schema::TypeKind;

/// The double that prints as the float does, so that `price = 19.99` finds what was stored
/// as 19.99.
double widened(float number) {
    std::array<char, 32> text{};
    double wide = 0;
    std::from_chars(text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr,
                    wide);
    return wide;
}

void setText(sqlite3_context* context, std::string_view text) {
    sqlite3_result_text64(context, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

void setNumber(sqlite3_context* context, const ColumnType& type, Int128 units) {
    const Sort sort = typeOf(type).sort;
    const Decimal number{units, static_cast<int>(type.scale)};
    if (sort == Sort::Integer) {
        sqlite3_result_int64(context, static_cast<std::int64_t>(units));
    } else if (sort == Sort::Narrow) {
        sqlite3_result_double(context, number.real());
    } else {
        setText(context, number.text());
    }
}

/// Rounds half away from zero. The last digits are first rounded off, since they are mostly the
/// error of binary arithmetic, which would turn an exact half the wrong way.
Result<schema::Value> roundedReal(const ColumnType& type, double real) {
    const double size = std::abs(real) * std::pow(10, type.scale);
    const double spareDigits = std::min(8.0, realDigits - 1 - std::ceil(std::log10(size + 1)));
    const std::string text =
        spareDigits >= 1
            ? fmt::format("{:.{}f}", real, type.scale + static_cast<unsigned>(spareDigits))
            : fmt::format("{}", real);
    const auto number = Decimal::read(text);
    if (number && typeOf(type).isSpelled() && size >= 1e15 && number->digits() > realDigits) {
        return invalid(ErrorKind::Inexact,
                       "{} has lost digits as a REAL; write it without an exponent, or compute it "
                       "from exact numbers",
                       real);
    }
    const auto kept = number ? number->rounded(static_cast<int>(type.scale)) : std::nullopt;
    return parseValue(type, kept ? kept->text() : text);
}

Result<schema::Value> momentToStore(const ColumnType& type, Bytes text) {
    Result<schema::Value> plain = parseValue(type, text);
    if (plain) {
        return plain;
    }
    const auto spelled = spellMoment(text, dateLength);
    return spelled ? parseValue(type, *spelled) : plain;
}

} // namespace

bool ordersAs(const ColumnType& type, std::string_view collation) {
    // A number that is never text has no use for a collation.
    return equalIgnoringCase(collation, typeOf(type).isSpelled() ? numberCollation : "BINARY") ||
           (type.isNumber() && (typeOf(type).sort != Sort::Wide));
}

// An Unsigned has no affinity, since SQLite would otherwise round its texts or spell its integers.
std::string declarationOf(const ColumnType& type) {
    switch (typeOf(type).sort) {
    case Sort::Unsigned:
        return fmt::format("BLOB COLLATE {}", numberCollation);
    case Sort::Wide:
        return fmt::format("TEXT COLLATE {}", numberCollation);
    case Sort::Integer:
        return "INTEGER";
    default:
        return type.isNumber() ? "REAL" : (type.isBinary() ? "BLOB" : "TEXT");
    }
}

void setResult(sqlite3_context* context, const ColumnType& type, const schema::Value& value) {
    if (const auto* units = std::get_if<Int128>(&value);
        units != nullptr && type.kind == TypeKind::Integer && *units <= INT64_MAX) [[likely]] {
        sqlite3_result_int64(context, static_cast<std::int64_t>(*units));
    } else if (schema::isNull(value)) {
        sqlite3_result_null(context);
    } else if (const auto* real = std::get_if<double>(&value)) {
        sqlite3_result_double(
            context, type.kind == TypeKind::Float ? widened(static_cast<float>(*real)) : *real);
    } else if (type.isNumber()) {
        setNumber(context, type, std::get<Int128>(value));
    } else if (const auto* bytes = std::get_if<std::string>(&value); type.isBinary()) {
        sqlite3_result_blob64(context, bytes->data(), bytes->size(), SQLITE_TRANSIENT);
    } else {
        setText(context, bytes != nullptr ? std::string_view(*bytes) : formatValue(type, value));
    }
}

Cell shown(const Decimal& number, const Type& type) {
    if (type.isQuotient) {
        return number.real();
    }
    const int decimals = std::max(type.size, 0);
    const Decimal kept = number.rounded(decimals).value_or(number);
    if (const auto integer = type.hasPoint ? std::nullopt : kept.integer()) {
        return *integer;
    }
    return type.hasPoint && kept.digits() <= realDigits ? Cell(kept.real())
                                                        : Cell(kept.text(decimals));
}

Bytes bytesOf(sqlite3_value* value) {
    const auto* data = static_cast<const char*>(sqlite3_value_blob(value));
    return {data, static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

Result<schema::Value> valueToStore(const ColumnType& type, sqlite3_value* value) {
    const int kind = sqlite3_value_type(value);
    if (kind == SQLITE_NULL) {
        return schema::Value();
    }
    if (type.isMoment()) {
        return momentToStore(type, bytesOf(value));
    }
    if (kind == SQLITE_FLOAT) {
        const double real = sqlite3_value_double(value);
        return type.kind <= TypeKind::Decimal ? roundedReal(type, real)
                                              : parseValue(type, fmt::format("{}", real));
    }
    if (kind != SQLITE_INTEGER) {
        return parseValue(type, bytesOf(value));
    }
    if (type.kind != TypeKind::Enum) {
        return parseValue(type, std::to_string(sqlite3_value_int64(value)));
    }
    schema::Value place = Int128{sqlite3_value_int64(value)};
    FB_TRY(conform(type, place));
    return place;
}

std::optional<schema::Value> valueToSeek(const ColumnType& type, sqlite3_value* value) {
    const int kind = sqlite3_value_type(value);
    const Type ours = typeOf(type);
    if (kind == SQLITE_INTEGER || kind == SQLITE_FLOAT) {
        // What a REAL is stored as may lie beyond it, if the column has more digits than it has.
        const bool isCoarse =
            kind == SQLITE_FLOAT && type.isExact() &&
            (ours.sort == Sort::Wide || std::abs(sqlite3_value_double(value)) >= 1e15);
        const auto number = type.isNumber() && !isCoarse ? valueToStore(type, value)
                                                         : invalid(ErrorKind::WrongType, "");
        return number ? std::optional(*number) : std::nullopt;
    }
    if (kind != (type.isBinary() ? SQLITE_BLOB : SQLITE_TEXT)) {
        return std::nullopt;
    }
    if (type.isNumber()) {
        const auto number = ours.isSpelled() ? Decimal::read(bytesOf(value)) : std::nullopt;
        const auto parsed = number ? parseValue(type, number->truncated(ours.size).text())
                                   : invalid(ErrorKind::WrongType, "");
        return parsed ? std::optional(*parsed) : std::nullopt;
    }
    // No value of the column lies between a longer moment and its start.
    const Bytes text = type.isMoment() ? bytesOf(value).substr(0, ours.size) : bytesOf(value);
    const auto parsed = parseValue(type, text);
    // Otherwise the value orders differently from the text that it was read from.
    const bool isFaithful =
        parsed && (type.isString() ? formatValue(type, *parsed) == text
                                   : formatValue(type, *parsed).starts_with(text));
    return isFaithful ? std::optional(*parsed) : std::nullopt;
}

bool isBeyond(const ColumnType& type, sqlite3_value* value) {
    const int kind = sqlite3_value_type(value);
    if (type.isString()) {
        const bool countsCharacters = !type.isBinary() && !type.isLarge();
        return kind == (type.isBinary() ? SQLITE_BLOB : SQLITE_TEXT) &&
               (countsCharacters ? utf8Length(bytesOf(value)).value_or(SIZE_MAX)
                                 : bytesOf(value).size()) > type.length;
    }
    if (!type.isExact() || !type.isNumber() || kind == SQLITE_BLOB) {
        return false;
    }
    const auto scale = static_cast<int>(type.scale);
    const Decimal least{type.least(), scale};
    const Decimal most{type.most(), scale};
    if (kind == SQLITE_FLOAT) {
        const double real = sqlite3_value_double(value);
        return real < least.real() || real > most.real();
    }
    const auto number = kind == SQLITE_INTEGER ? Decimal{sqlite3_value_int64(value)}
                                               : Decimal::read(bytesOf(value));
    const std::string text = number.value_or(least).text();
    return schema::compareDecimalTexts(text, least.text()) < 0 ||
           schema::compareDecimalTexts(text, most.text()) > 0;
}

} // namespace fernbench::sql
