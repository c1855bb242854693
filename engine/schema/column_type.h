// The column types, with MySQL's ranges.
#pragma once

#include "engine/base/bytes.h"

namespace fernbench::schema {

enum class TypeKind {
    Integer,
    Decimal,
    Date,
    DateTime,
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

struct ColumnType {
    TypeKind kind = TypeKind::Integer;
    /// Bytes of an integer, digits of a DECIMAL, characters of a CHAR or VARCHAR, and bytes of the
    /// other strings.
    std::uint32_t length = 4;
    /// Digits after the point, in a DECIMAL or in the seconds of a DATETIME.
    unsigned scale = 0;
    bool isUnsigned = false;

    bool operator==(const ColumnType&) const = default;

    /// Held as a whole number: see `Value`.
    bool isExact() const { return kind <= TypeKind::DateTime; }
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

} // namespace fernbench::schema
