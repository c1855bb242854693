// What an expression is in MySQL's terms, and so how its values travel through SQLite. Equal values
// of one type always have equal bytes, since SQLite hashes texts without their collation.
#pragma once

#include "engine/schema/column_type.h"
#include "engine/schema/decimal.h"

#include <cstddef>
#include <cstdint>

namespace fernbench::sql {

using schema::Decimal;
using schema::realDigits;

enum class Sort : std::uint8_t {
    Null,
    Unknown, ///< It may differ from row to row.
    Integer,
    Unsigned, ///< An INTEGER, or above 2^63-1 a `Decimal`'s text. SQLite sorts texts last.
    Narrow,   ///< A decimal number of up to 15 digits, as the nearest REAL.
    Wide,     ///< Any other decimal number, as a `Decimal`'s text.
    Real,
    Moment, ///< Text of one length.
    Time,   ///< Text such as `23:59:00`.
    Enum,   ///< The value's text.
    Text,
    Binary,
};

struct Type {
    Sort sort = Sort::Unknown;
    /// The decimals that a number shows, or the length of a moment.
    int size = 0;
    /// A decimal number that shows as a REAL, and whose quotients keep their fraction.
    bool hasPoint = false;
    /// It comes from a column or a literal that a double cannot hold.
    bool isLong = false;
    /// It has more decimals than `size`, and is not exact, so a result has it as a REAL.
    bool isQuotient = false;
    /// An Integer's magnitude is at most two to this power.
    int bits = 63;
    /// An ENUM's table among those of the `Context`, and its column there.
    std::size_t table = 0;
    std::size_t column = 0;

    bool operator==(const Type&) const = default;

    bool isNumber() const { return sort >= Sort::Integer && sort <= Sort::Real; }
    bool isExact() const { return sort >= Sort::Integer && sort <= Sort::Wide; }
    bool isDecimal() const { return sort == Sort::Narrow || sort == Sort::Wide; }
    /// A number that SQLite may hold as text, and that needs `numberCollation`.
    bool isSpelled() const { return sort == Sort::Unsigned || sort == Sort::Wide; }
    bool isString() const { return sort >= Sort::Time; }
};

/// It leaves `table` and `column` to the caller.
Type typeOf(const schema::ColumnType& type);

} // namespace fernbench::sql
