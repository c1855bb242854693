// Reads MySQL's `CREATE TABLE` statements. The text is only read, never executed.

#pragma once

#include "engine/schema/table_schema.h"

namespace fernbench::schema {

/// Gives the tables as they are after the last statement that alters, renames or drops one. Table
/// options, character sets, comments and other statements are passed over. Anything that a table
/// cannot have here is an error. An error starts with "line N: ", counted from `firstLine`.
Result<std::vector<TableSchema>> readCreateTables(std::string_view text, int firstLine = 1);

struct Schema {
    std::vector<TableSchema> tables;
    /// What was left out or replaced, each starting with its line.
    std::vector<std::string> notices;
};

/// The same, but what the tables can do without, such as a foreign key, is left out with a notice.
Result<Schema> readSchema(std::string_view text, int firstLine = 1);

} // namespace fernbench::schema
