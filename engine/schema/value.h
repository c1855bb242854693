// A column's value, and its text as MySQL writes it.
#pragma once

#include "engine/base/result.h"
#include "engine/schema/column_type.h"

#include <variant>
#include <vector>

namespace fernbench::schema {

using Null = std::monostate;

/// Integers are themselves, a DECIMAL counts units of its last digit, a DATE days since 1970, and
/// a DATETIME units of its last digit since 1970. An ENUM is the place of its value, from 1. FLOAT
/// and DOUBLE are doubles.
using Value = std::variant<Null, Int128, double, std::string>;

/// A value for each of a table's columns, in their order.
using Row = std::vector<Value>;

inline bool isNull(const Value& value) {
    return std::holds_alternative<Null>(value);
}

/// Checks that a value fits a type, and brings it to the form that MySQL gives back: a FLOAT is
/// rounded, a CHAR loses its trailing spaces, and a BINARY is padded. Nothing is cut off.
Status conform(const ColumnType& type, Value& value);

/// Reads `-2.00`, `1e3`, `2019-01-06` or `2019-01-06 12:00:00.5`. Digits that the type cannot hold
/// are an error, never rounded away.
Result<Value> parseValue(const ColumnType& type, std::string_view text);

/// Text that `parseValue` reads back to the same value; `NULL` for a null.
std::string formatValue(const ColumnType& type, const Value& value);

} // namespace fernbench::schema
