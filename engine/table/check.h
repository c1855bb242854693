// Verifies a whole database.
#pragma once

#include "engine/table/database.h"

namespace fernbench::table {

struct CheckedTable {
    std::string name; ///< As `Table::fullName` gives it.
    std::size_t indexes = 0;
    std::optional<std::uint64_t> rows; ///< Empty if they cannot all be read.
};

struct CheckReport {
    std::vector<CheckedTable> tables;
    /// Each names a table or an index, and the cause. None means that all is sound.
    std::vector<std::string> problems;
};

/// Runs `Store::verify`, and then checks that every row fits its table and that every index holds
/// exactly the entries that the rows call for. Writers may go on, but no definition may change.
Result<CheckReport> check(const Database& database, const Progress& progress = {});

/// The same for one table, as a snapshot has it. It verifies only the blocks that are not cached.
Result<CheckReport> check(const ft::Snapshot& snapshot, const Table& table,
                          const Progress& progress = {});

} // namespace fernbench::table
