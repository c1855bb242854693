// The type of an expression. It is known before any row is read, and says what a `Value` means.
// Values are those of tables, so a column is read without a conversion.
#pragma once

#include "engine/schema/value.h"

#include <span>

namespace fernbench::mysql {

using schema::isNull;
using schema::Row;
using schema::Value;

/// A value of any kind may be null.
enum class Kind : std::uint8_t {
    Null,     ///< Always null.
    Integer,  ///< An `Int128` within 64 bits, signed or unsigned.
    Decimal,  ///< An `Int128` of up to 38 digits, in units of `scale`.
    Real,     ///< A finite `double`.
    Date,     ///< An `Int128` of days since 1970.
    DateTime, ///< An `Int128` of seconds since 1970, in units of `scale`.
    Time,     ///< An `Int128` of seconds, in units of `scale`.
    Enum,     ///< An `Int128`: the place among its column's choices, from 1.
    Text,     ///< A `std::string` of valid UTF-8.
    Binary,   ///< A `std::string`.
};

/// How a YEAR is stored. The type of such a column points to this very object.
extern const schema::ColumnType yearColumn;

struct Type {
    Kind kind = Kind::Null;
    bool isUnsigned = false;
    bool isFloat = false;       ///< A Real that is written with six digits.
    bool isHexadecimal = false; ///< A Binary literal, which is a number beside numbers.
    bool ignoresCase = false; ///< A Text of `information_schema` or SHOW: ASCII's case is ignored.
    /// A Real that is written with `shownScale` decimals, as that of ROUND is.
    bool hasFixedDecimals = false;
    /// From `comparedAs`. A value that it cannot hold becomes one that compares alike with those of
    /// the other side, so its values are not to be shown.
    bool isComparand = false;
    std::uint8_t scale = 0;
    /// The decimals that a result has. Only a quotient, and what is made of one, holds more.
    std::uint8_t shownScale = 0;
    /// At most so many digits, characters or bytes; zero if that is not known.
    std::uint32_t length = 0;
    /// Set while the value is just that of a column, and always for an Enum. The statement's plan
    /// keeps it alive.
    const schema::ColumnType* column = nullptr;

    bool operator==(const Type&) const = default;

    bool isExact() const { return kind == Kind::Integer || kind == Kind::Decimal; }
    bool isNumber() const { return isExact() || kind == Kind::Real; }
    bool isTemporal() const { return kind >= Kind::Date && kind <= Kind::Time; }
    bool isYear() const { return column == &yearColumn; }
    bool isString() const { return kind >= Kind::Text; }
};

constexpr Type integerType{.kind = Kind::Integer};
constexpr Type unsignedType{.kind = Kind::Integer, .isUnsigned = true};
constexpr Type realType{.kind = Kind::Real};
constexpr Type dateType{.kind = Kind::Date};
constexpr Type textType{.kind = Kind::Text};
constexpr Type binaryType{.kind = Kind::Binary};

/// For a Decimal, a DateTime or a Time.
constexpr Type scaledType(Kind kind, unsigned scale) {
    return {.kind = kind,
            .scale = static_cast<std::uint8_t>(scale),
            .shownScale = static_cast<std::uint8_t>(scale)};
}

/// A value with its type: a literal, a parameter or a variable.
struct Typed {
    Type type;
    Value value;

    bool operator==(const Typed&) const = default;
};

/// It points to `column`.
Type typeOf(const schema::ColumnType& column);
/// What arithmetic takes its values as: an Integer, a Decimal or a Real.
Type numberTypeOf(const Type& type);
/// That of a UNION's column, a CASE or a COALESCE whose values come from all of these.
Result<Type> commonType(std::span<const Type> types);
/// What both sides become to be compared. An Enum becomes a text or a number.
Result<Type> comparedAs(const Type& left, const Type& right);

} // namespace fernbench::mysql
