#include "engine/sql/inner/values.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace fernbench::sql {
namespace {

using schema::ColumnType;
using schema::TypeKind;

/// Any decimal number with this many digits comes back unchanged from a double.
constexpr unsigned realDigits = 15;

/// A number as 0.`digits` times ten to the `power`, without zeros at either end.
struct Spelled {
    int sign = 0;
    long power = 0;
    std::string digits;

    static std::optional<Spelled> read(std::string_view text) {
        Spelled number{text.starts_with('-') ? -1 : 1};
        text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
        if (const std::size_t e = text.find_first_of("eE"); e != std::string_view::npos) {
            const char* end = text.data() + text.size();
            int exponent = 0;
            if (std::from_chars(text.data() + e + (text.substr(e + 1).starts_with('+') ? 2 : 1),
                                end, exponent) != std::from_chars_result{end, std::errc()}) {
                return std::nullopt;
            }
            number.power = exponent;
            text = text.substr(0, e);
        }
        const std::size_t point = std::min(text.find('.'), text.size());
        number.digits = std::string(text).erase(point, 1);
        if (number.digits.empty() || !std::ranges::all_of(number.digits, isDigit)) {
            return std::nullopt;
        }
        const std::size_t zeros = number.digits.find_first_not_of('0');
        number.power += static_cast<long>(point - zeros);
        number.digits.erase(0, zeros).erase(number.digits.find_last_not_of('0') + 1);
        return number.digits.empty() ? Spelled{} : number;
    }
};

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

void setNumber(sqlite3_context* context, const ColumnType& type, Int128 number) {
    if (type.scale == 0 && number >= INT64_MIN && number <= INT64_MAX) {
        sqlite3_result_int64(context, static_cast<std::int64_t>(number));
    } else if (type.scale > 0 && type.scale <= 22 &&
               std::max(number, -number) < schema::powerOfTen(realDigits)) {
        // Both are exact as doubles, so the quotient is the double nearest to the decimal.
        sqlite3_result_double(context, static_cast<double>(number) /
                                           static_cast<double>(schema::powerOfTen(type.scale)));
    } else if (const std::string text = formatValue(type, number);
               type.scale > 0 && Spelled::read(text)->digits.size() <= realDigits) {
        sqlite3_result_double(context,
                              std::get<double>(*schema::parseValue({TypeKind::Double}, text)));
    } else {
        setText(context, text);
    }
}

/// Rounds half away from zero. The last digits are first rounded off, since they are mostly the
/// error of binary arithmetic, which would turn an exact half the wrong way.
Result<schema::Value> rounded(const ColumnType& type, double real) {
    const double size = std::abs(real) * std::pow(10, type.scale);
    const double spareDigits = std::min(8.0, realDigits - 1 - std::ceil(std::log10(size + 1)));
    const std::string text =
        spareDigits >= 1
            ? fmt::format("{:.{}f}", real, type.scale + static_cast<unsigned>(spareDigits))
            : fmt::format("{}", real);
    const auto number = Spelled::read(text);
    const long kept = number ? number->power + static_cast<long>(type.scale) : 0;
    if (!number || kept >= std::ssize(number->digits)) {
        return parseValue(type, text);
    }
    Int128 units = 0;
    for (long i = 0; i < kept; ++i) {
        units = 10 * units + (number->digits[i] - '0');
    }
    schema::Value value =
        number->sign * (units + (kept >= 0 && number->digits[kept] >= '5' ? 1 : 0));
    FB_TRY(conform(type, value));
    return value;
}

int compareAsNumbers(std::string_view a, std::string_view b) {
    const auto x = Spelled::read(a);
    const auto y = Spelled::read(b);
    if (!x || !y) { // What is no number comes after all that are.
        return x ? -1 : (y ? 1 : a.compare(b));
    }
    if (x->sign != y->sign) {
        return x->sign - y->sign;
    }
    return x->sign * (x->power != y->power ? (x->power < y->power ? -1 : 1)
                                           : std::clamp(x->digits.compare(y->digits), -1, 1));
}

/// The digits of `2020-1-31 09:00` or `20200131`, two to a part and without zeros at the end. What
/// is no moment comes after all that are.
std::string momentDigits(std::string_view text) {
    if (text.empty() || text.find_first_not_of("0123456789-:. T") != std::string_view::npos) {
        return "~" + std::string(text);
    }
    std::string digits;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::min(text.find_first_of("-:. T", at), text.size());
        digits.append(end - at == 1 && at > 0 && text[at - 1] != '.' ? 1 : 0, '0')
            .append(text.substr(at, end - at));
        at = end + 1;
    }
    return digits.erase(digits.find_last_not_of('0') + 1);
}

int compareAsMoments(std::string_view a, std::string_view b) {
    const bool areSpelledAlike =
        a.size() == b.size() && a.size() >= 10 && std::ranges::equal(a, b, [](char x, char y) {
            return x == y || (isDigit(x) && isDigit(y));
        });
    return areSpelledAlike ? a.compare(b) : momentDigits(a).compare(momentDigits(b));
}

template <int (*compare)(std::string_view, std::string_view)>
int addCollation(sqlite3* connection, const char* name) {
    return sqlite3_create_collation(connection, name, SQLITE_UTF8, nullptr,
                                    [](void*, int aSize, const void* a, int bSize, const void* b) {
                                        return compare(Bytes(static_cast<const char*>(a), aSize),
                                                       Bytes(static_cast<const char*>(b), bSize));
                                    });
}

} // namespace

int addCollations(sqlite3* connection) {
    const int code = addCollation<compareAsNumbers>(connection, numberCollation);
    return code != SQLITE_OK ? code : addCollation<compareAsMoments>(connection, momentCollation);
}

bool ordersAs(const ColumnType& type, std::string_view collation) {
    return equalIgnoringCase(collation, isWide(type) ? numberCollation : "BINARY") ||
           (type.isMoment() && collation == momentCollation);
}

bool isWide(const ColumnType& type) {
    return type.kind <= TypeKind::Decimal &&
           (type.scale == 0 ? type.most() > INT64_MAX : type.length > realDigits);
}

// A wide column compares as text under our collation, since SQLite would otherwise round both
// sides.
std::string declarationOf(const ColumnType& type) {
    if (isWide(type) || type.isMoment()) {
        return fmt::format("TEXT COLLATE {}", isWide(type) ? numberCollation : momentCollation);
    }
    if (type.isNumber()) {
        return type.isReal() || type.scale > 0 ? "REAL" : "INTEGER";
    }
    return type.isBinary() ? "BLOB" : "TEXT";
}

void setResult(sqlite3_context* context, const ColumnType& type, const schema::Value& value) {
    if (schema::isNull(value)) {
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

Bytes bytesOf(sqlite3_value* value) {
    const auto* data = static_cast<const char*>(sqlite3_value_blob(value));
    return {data, static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

Result<schema::Value> valueToStore(const ColumnType& type, sqlite3_value* value) {
    switch (sqlite3_value_type(value)) {
    case SQLITE_NULL:
        return schema::Value();
    case SQLITE_INTEGER:
        return parseValue(type, std::to_string(sqlite3_value_int64(value)));
    case SQLITE_FLOAT: {
        const double real = sqlite3_value_double(value);
        if (isWide(type) && std::abs(real) >= 1e15) {
            return invalid(ErrorKind::Inexact,
                           "{} has lost digits as a REAL; a number so large must be written in "
                           "quotes, and cannot be computed",
                           real);
        }
        return type.kind <= TypeKind::Decimal ? rounded(type, real)
                                              : parseValue(type, fmt::format("{}", real));
    }
    default:
        return parseValue(type, bytesOf(value));
    }
}

std::optional<schema::Value> valueToSeek(const ColumnType& type, sqlite3_value* value) {
    const int kind = sqlite3_value_type(value);
    if (kind == SQLITE_INTEGER || kind == SQLITE_FLOAT) {
        // What a REAL is stored as may lie beyond it, if the column has more digits than it has.
        const bool isCoarse = kind == SQLITE_FLOAT && type.isExact() &&
                              (isWide(type) || std::abs(sqlite3_value_double(value)) >= 1e15);
        const auto number = type.isNumber() && !isCoarse ? valueToStore(type, value)
                                                         : invalid(ErrorKind::WrongType, "");
        return number ? std::optional(*number) : std::nullopt;
    }
    if (kind != (type.isBinary() ? SQLITE_BLOB : SQLITE_TEXT) ||
        (type.isNumber() && !isWide(type))) {
        return std::nullopt;
    }
    const Bytes text = bytesOf(value);
    const auto parsed = parseValue(type, text);
    // Otherwise the value orders differently from the text that it was read from.
    const bool isFaithful =
        parsed &&
        (type.isNumber() ? Spelled::read(text).has_value()
                         : (type.isString() ? formatValue(type, *parsed) == text
                                            : formatValue(type, *parsed).starts_with(text)));
    return isFaithful ? std::optional(*parsed) : std::nullopt;
}

} // namespace fernbench::sql
