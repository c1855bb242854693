// Columns' values in SQLite's types, and back.
#pragma once

#include "engine/schema/value.h"

#include <sqlite3.h>

#include <optional>

namespace fernbench::sql {

/// Orders texts as the numbers that they spell, exactly.
constexpr const char* numberCollation = "exact_number";
/// Orders texts as the moments that they spell, so that a date equals its midnight.
constexpr const char* momentCollation = "moment";
/// Returns SQLite's code.
int addCollations(sqlite3* connection);
/// Whether an index on such a column can serve a comparison under this collation.
bool ordersAs(const schema::ColumnType& type, std::string_view collation);

/// Whether some of a type's values fit neither an INTEGER nor a REAL, and so appear as text.
bool isWide(const schema::ColumnType& type);
/// The column's type and collation in the virtual table.
std::string declarationOf(const schema::ColumnType& type);

void setResult(sqlite3_context* context, const schema::ColumnType& type,
               const schema::Value& value);
/// The bytes of a text or a blob, or a number as text.
Bytes bytesOf(sqlite3_value* value);
/// A REAL is rounded to the column's decimals, as in MySQL. Nothing else is changed to fit.
Result<schema::Value> valueToStore(const schema::ColumnType& type, sqlite3_value* value);
/// A value such that every row that SQLite finds at or beyond `value`, in either direction, is also
/// at or beyond that. Empty if there is none.
std::optional<schema::Value> valueToSeek(const schema::ColumnType& type, sqlite3_value* value);

} // namespace fernbench::sql
