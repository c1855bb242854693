// Reads of tables. They see one snapshot, and neither wait for writers nor delay them.
#pragma once

#include "engine/table/database.h"

namespace fernbench::table {

/// Takes the primary key from `row`, and fills in the rest; false if there is no such row.
Result<bool> readRow(const ft::Snapshot& snapshot, const Table& table, schema::Row& row);

/// Where a scan begins.
struct ScanStart {
    /// A secondary index, or none for the primary key.
    std::optional<std::size_t> index;
    /// How many of the key's first columns are taken from `row`.
    std::size_t columns = 0;
    schema::Row row;
};

/// On the primary key it yields whole rows. On a secondary index it yields what that holds, its own
/// columns and the primary key, and the rest are null.
class RowCursor {
public:
    static Result<RowCursor> open(const ft::Snapshot& snapshot, const Table& table,
                                  ScanStart start = {});

    /// Moves to the first row, then to each next; false at the end.
    Result<bool> next();
    const schema::Row& row() const { return row_; }

private:
    RowCursor(ft::Cursor cursor, const Table& table, std::optional<std::size_t> index)
        : cursor_(std::move(cursor)), table_(&table), index_(index) {}

    ft::Cursor cursor_;
    const Table* table_;
    std::optional<std::size_t> index_;
    schema::Row row_;
};

} // namespace fernbench::table
