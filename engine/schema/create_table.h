// Reads MySQL's `CREATE TABLE` statements. The text is only read, never executed.
#pragma once

#include "engine/schema/table_schema.h"

namespace fernbench::schema {

/// Table options, character sets and comments are passed over, as are the DROP, SET and USE
/// statements of a dump. An error starts with "line N: ", counted from `firstLine`.
Result<std::vector<TableSchema>> readCreateTables(std::string_view text, int firstLine = 1);

} // namespace fernbench::schema
