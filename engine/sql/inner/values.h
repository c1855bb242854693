// Columns' values in SQLite's types, and back.
#pragma once

#include "engine/schema/decimal.h"
#include "engine/schema/value.h"
#include "engine/sql/inner/type.h"
#include "engine/sql/session.h"

#include <sqlite3.h>

#include <optional>

namespace fernbench::sql {

/// Orders the texts of `Decimal`s as numbers.
constexpr const char* numberCollation = "exact_number";
/// Whether an index on such a column can serve a comparison under this collation.
bool ordersAs(const schema::ColumnType& type, std::string_view collation);

/// The column's type and collation in the virtual table.
std::string declarationOf(const schema::ColumnType& type);

void setResult(sqlite3_context* context, const schema::ColumnType& type,
               const schema::Value& value);
/// A Wide as a result has it: an INTEGER or a REAL if that is exact, and else text.
Cell shown(const Decimal& number, const Type& type);
/// The bytes of a text or a blob, or a number as text.
Bytes bytesOf(sqlite3_value* value);
/// A REAL is rounded to the column's decimals, as in MySQL. Nothing else is changed to fit.
Result<schema::Value> valueToStore(const schema::ColumnType& type, sqlite3_value* value);
/// A value such that every row that SQLite finds at or beyond `value`, in either direction, is also
/// at or beyond that. Empty if there is none.
std::optional<schema::Value> valueToSeek(const schema::ColumnType& type, sqlite3_value* value);

/// Whether it is outside the range or over the length of the type, so that no row equals it.
bool isBeyond(const schema::ColumnType& type, sqlite3_value* value);

} // namespace fernbench::sql
