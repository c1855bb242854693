// Finds the columns that an INSERT names. SQLite gives a virtual table NULL for the others, so this
// is the only way to tell a NULL from a default.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fernbench::sql {

struct InsertHead {
    /// Empty if it gives all the columns. For DEFAULT VALUES, one empty name.
    std::vector<std::string> columns;
    bool replaces = false; ///< REPLACE, or OR REPLACE.
};

/// In lower case.
std::string firstWordOf(std::string_view statement);

/// SQLite must have accepted the statement.
InsertHead readInsertHead(std::string_view statement);

} // namespace fernbench::sql
