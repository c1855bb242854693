// Chooses an index for what SQLite wants from a table, and turns that choice into a scan.
//
// A scan may yield more rows than were asked for, since SQLite tests each one again.
#pragma once

#include "engine/table/reading.h"

#include <sqlite3.h>

namespace fernbench::sql {

/// Its arguments are the equal values, and then the low and the high end of the next column.
struct Plan {
    /// A secondary index, or none for the primary key.
    std::optional<std::size_t> index;
    std::size_t equals = 0;
    bool hasLow = false;
    bool hasHigh = false;
    bool skipsNulls = false; ///< In that next column.
    bool isBackward = false;
    /// Those that SQLite says it will read, in ascending order.
    schema::ColumnList columns;
    /// If there are any, the rows are brought into groups by these, and keep the other `columns`.
    schema::ColumnList groupKeys;
    schema::ColumnList groupedColumns;
};

/// Fills in the outputs of `request` but its `idxNum`. `rows` is about how many the table has.
Plan choosePlan(const table::Table& table, double rows, sqlite3_index_info& request);

/// Empty if no row can match.
std::optional<table::Scan> scanOf(const table::Table& table, const Plan& plan,
                                  std::span<sqlite3_value*> arguments);

} // namespace fernbench::sql
