// Reads the tables of a dump or a script of any size. The text is only read, never executed.

#pragma once

#include "engine/schema/create_table.h"

#include <functional>
#include <map>

namespace fernbench::schema {

struct TextSource {
    /// Appends the next piece; false at the end.
    std::function<Result<bool>(std::string&)> read;
    /// If the pieces may not be UTF-8, this converts each statement that is not passed over.
    std::function<Result<std::string>(std::string_view)> convert;
};

struct Dump : Schema {
    /// The tables that cannot be used, by name, and why. Each has a notice too.
    std::map<std::string, Error> leftOut;
    /// The table and the column of each BIT, which is an integer here.
    std::vector<std::pair<std::string, std::string>> bitColumns;
};

/// As `readSchema`, but a table or a statement that cannot be used is left out with a notice.
/// It fails if no table remains. Rows are not held in memory.
Result<Dump> readDump(const TextSource& source);

} // namespace fernbench::schema
