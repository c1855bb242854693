// Rewrites a statement so that SQLite gives a server's answer.
//
// SQLite knows a value's type only at a table's own column, and has no dates, decimals, ENUMs or
// unsigned numbers. So the type of each expression is worked out here, through subqueries and WITH,
// and each comparison, sort and sum that needs it gets a conversion or an exact function.
#pragma once

#include "engine/base/result.h"
#include "engine/sql/inner/type.h"
#include "engine/table/database.h"

#include <span>
#include <string>
#include <vector>

namespace fernbench::sql {

struct Translation {
    std::string text;
    /// Those of a query's columns.
    std::vector<Type> types;
    /// The columns that an INSERT names, since SQLite gives a virtual table NULL for the others.
    /// Empty if it gives them all. For DEFAULT VALUES, one empty name.
    std::vector<std::string> insertedColumns;
    bool replaces = false; ///< REPLACE, or OR REPLACE.
};

/// SQLite must have accepted the statement.
Result<Translation> translate(std::string_view statement, std::span<const table::TablePtr> tables);

} // namespace fernbench::sql
