// Reads of tables. They see one snapshot, and neither wait for writers nor delay them.
#pragma once

#include "engine/table/table.h"

namespace fernbench::table {

/// Takes the primary key from `row`, and fills in the rest; false if there is no such row.
Result<bool> readRow(const ft::Snapshot& snapshot, const Table& table, schema::Row& row);

/// One end of a scan.
struct Bound {
    /// For the key's first columns, in the key's order. With none, that end is open. Where an index
    /// holds a prefix, the value is cut alike.
    std::vector<schema::Value> values;
    bool inclusive = true;
};

struct Scan {
    /// A secondary index, or none for the primary key.
    std::optional<std::size_t> index;
    Bound from; ///< The low end, in either direction. Nulls come first.
    Bound to;
    ft::Direction direction = ft::Direction::Forward;
};

/// The keys that a scan covers in its tree.
Result<ft::KeyRange> keyRangeOf(const Table& table, const Scan& scan);

/// On the primary key and on a clustering index it yields whole rows. On another index it yields
/// what that holds, its own columns (or their prefixes) and the primary key, and the rest are null
/// until `complete` is called.
class RowCursor {
public:
    static Result<RowCursor> open(const ft::Snapshot& snapshot, const Table& table,
                                  const Scan& scan = {});

    /// Moves to the first row, then to each next; false at the end.
    Result<bool> next();
    const schema::Row& row() const { return row_; }
    /// Fetches the columns that the index lacks, which costs a point read.
    Status complete();
    /// What tells this row from all others in its table. Valid until `next` is called.
    Bytes rowKey();

private:
    RowCursor(ft::Snapshot snapshot, ft::Cursor cursor, const Table& table,
              std::optional<std::size_t> index)
        : snapshot_(std::move(snapshot)), cursor_(std::move(cursor)),
          table_(table.shared_from_this()), index_(index) {}

    ft::Snapshot snapshot_;
    ft::Cursor cursor_;
    TablePtr table_;
    std::optional<std::size_t> index_;
    schema::Row row_;
    std::string rowKey_;
    bool wasCompleted_ = false;
};

} // namespace fernbench::table
