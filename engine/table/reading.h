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
    /// If set, only these columns need be filled in, also by `complete`. The others, and those that
    /// await `complete`, may hold anything.
    std::optional<schema::ColumnList> columns;
    /// If set, these keys of its tree stand in place of `from` and `to`.
    std::optional<ft::KeyRange> keys;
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
    Result<bool> next() { return nextInto(ownRow()); }
    /// Its values keep their addresses for as long as the cursor lives.
    const schema::Row& row() const { return ownRow(); }
    /// Fetches the columns that the index lacks, which costs a point read.
    Status complete() { return completeInto(ownRow()); }
    /// What tells this row from all others in its table. Valid until `next` is called.
    Bytes rowKey() { return rowKeyOf(ownRow()); }

    /// The same with the caller's row, which has a place for each column and is never resized. The
    /// last two take the row as `nextInto` left it.
    Result<bool> nextInto(schema::Row& row);
    Status completeInto(schema::Row& row);
    Bytes rowKeyOf(const schema::Row& row);

private:
    RowCursor(ft::Snapshot snapshot, ft::Cursor cursor, const Table& table, const Scan& scan);

    schema::Row& ownRow() const {
        if (row_.empty()) [[unlikely]] {
            row_.resize(table_->schema().columns.size());
        }
        return row_;
    }
    const schema::RowCodec::Selection* wanted() const { return wanted_ ? &*wanted_ : nullptr; }

    ft::Snapshot snapshot_;
    ft::Cursor cursor_;
    TablePtr table_;
    std::optional<std::size_t> index_;
    std::optional<schema::RowCodec::Selection> wanted_;
    mutable schema::Row row_; ///< Empty until it is needed.
    std::string rowKey_;
    bool wasCompleted_ = false;
};

} // namespace fernbench::table
