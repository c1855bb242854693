// Rows of a RocksDB table in the order of one of its keys, as `table::RowCursor` gives ours.
#pragma once

#include "engine/ft/key_range.h"
#include "harness/targets/rocksdb/rocks_tables.h"

#include <rocksdb/utilities/write_batch_with_index.h>

namespace fernbench::targets {

/// A transaction's reads: what is committed, under its own writes if it has any.
struct RocksView {
    rocksdb::DB& database;
    rocksdb::WriteBatchWithIndex* pending = nullptr;

    /// False if there is no such key.
    Result<bool> get(rocksdb::ColumnFamilyHandle& family, Bytes key,
                     rocksdb::PinnableSlice& value) const;
    Result<bool> readRow(const RocksTable& table, Bytes key, schema::Row& row) const;
};

class RocksCursor {
public:
    /// A whole scan reads ahead, and leaves the cache alone.
    RocksCursor(RocksView view, const RocksTable& table, std::optional<std::size_t> index,
                ft::KeyRange range);
    RocksCursor(const RocksCursor&) = delete;
    RocksCursor& operator=(const RocksCursor&) = delete;

    Result<bool> next();
    const schema::Row& row() const { return row_; }
    Bytes key() const { return bytesOf(iterator_->key()); }
    Status complete();

private:
    RocksView view_;
    const RocksTable& table_;
    std::optional<std::size_t> index_;
    ft::KeyRange range_;
    rocksdb::Slice end_;
    std::unique_ptr<rocksdb::Iterator> iterator_;
    bool hasBegun_ = false;
    schema::Row row_;
    std::string rowKey_;
};

} // namespace fernbench::targets
