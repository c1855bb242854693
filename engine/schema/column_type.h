// The column types, with MySQL's ranges.
#pragma once

#include "engine/base/bytes.h"

#include <vector>

namespace fernbench::schema {

enum class TypeKind {
    Integer,
    Decimal,
    Date,
    DateTime,
    Enum,
    Float,
    Double,
    Char,
    Varchar,
    Text,
    Binary,
    Varbinary,
    Blob,
};

constexpr unsigned decimalDigitLimit = 38;
constexpr std::int64_t secondsPerDay = 86400;

struct ColumnType {
    TypeKind kind = TypeKind::Integer;
    /// Bytes of an integer, digits of a DECIMAL, characters of a CHAR or VARCHAR, and bytes of the
    /// other strings.
    std::uint32_t length = 4;
    /// Digits after the point, in a DECIMAL or in the seconds of a DATETIME.
    unsigned scale = 0;
    bool isUnsigned = false;
    /// A DATETIME in UTC, from 1970 to 2038.
    bool isTimestamp = false;
    /// A LONGTEXT that a server checks to be JSON. The engine does not.
    bool isJson = false;
    /// The values of an ENUM, in their order.
    std::vector<std::string> choices;

    bool operator==(const ColumnType&) const = default;

    /// Held as a whole number: see `Value`.
    bool isExact() const { return kind <= TypeKind::Enum; }
    bool isMoment() const { return kind == TypeKind::Date || kind == TypeKind::DateTime; }
    bool isReal() const { return kind == TypeKind::Float || kind == TypeKind::Double; }
    bool isNumber() const { return kind <= TypeKind::Decimal || isReal(); }
    bool isString() const { return kind >= TypeKind::Char; }
    bool isBinary() const { return kind >= TypeKind::Binary; }
    bool isLarge() const { return kind == TypeKind::Text || kind == TypeKind::Blob; }

    /// Whether an exact type has a length and a scale that MySQL allows.
    bool isValid() const;
    /// The range of an exact type.
    Int128 least() const;
    Int128 most() const;
    /// The bytes that a value takes; zero for a string.
    std::size_t width() const;

    /// As `CREATE TABLE` spells it.
    std::string toSql() const;
};

Int128 powerOfTen(unsigned exponent);

/// A text in quotes, as MySQL reads it.
std::string quotedText(std::string_view text);

} // namespace fernbench::schema
