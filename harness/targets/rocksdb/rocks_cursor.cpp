#include "harness/targets/rocksdb/rocks_cursor.h"

namespace fernbench::targets {

Result<bool> RocksView::get(rocksdb::ColumnFamilyHandle& family, Bytes key,
                            rocksdb::PinnableSlice& value) const {
    static const rocksdb::ReadOptions options;
    const rocksdb::Status status =
        pending != nullptr ? pending->GetFromBatchAndDB(&database, options, &family, key, &value)
                           : database.Get(options, &family, key, &value);
    FB_TRY(status.IsNotFound() ? Status() : checked(status));
    return status.ok();
}

Result<bool> RocksView::readRow(const RocksTable& table, Bytes key, schema::Row& row) const {
    rocksdb::PinnableSlice value;
    const bool found = FB_TRY(get(*table.rows, key, value));
    FB_TRY(found ? table.codec.readRow(key, bytesOf(value), row) : Status());
    return found;
}

RocksCursor::RocksCursor(RocksView view, const RocksTable& table, std::optional<std::size_t> index,
                         ft::KeyRange range)
    : view_(view), table_(table), index_(index), range_(std::move(range)), end_(range_.to) {
    rocksdb::ReadOptions options;
    options.iterate_upper_bound = range_.to.empty() ? nullptr : &end_;
    if (range_.from.empty() && range_.to.empty()) {
        options.fill_cache = false;
        options.readahead_size = 2 * mebibyte;
    }
    rocksdb::ColumnFamilyHandle* family = (index ? table.indexes[*index] : table.rows).get();
    rocksdb::Iterator* committed = view.database.NewIterator(options, family);
    iterator_.reset(view.pending != nullptr ? view.pending->NewIteratorWithBase(family, committed)
                                            : committed);
}

Result<bool> RocksCursor::next() {
    std::exchange(hasBegun_, true) ? iterator_->Next() : iterator_->Seek(range_.from);
    if (!iterator_->Valid() || (view_.pending != nullptr && !range_.endsAfter(key()))) {
        FB_TRY(checked(iterator_->status()));
        return false;
    }
    const Bytes value = bytesOf(iterator_->value());
    FB_TRY(index_ ? table_.codec.readIndexEntry(*index_, key(), value, row_, rowKey_)
                  : table_.codec.readRow(key(), value, row_));
    return true;
}

Status RocksCursor::complete() {
    const schema::TableSchema& definition = table_.codec.table();
    if (!index_ || definition.indexes[*index_].clustering) {
        return {};
    }
    if (!definition.primaryKey.empty()) {
        rowKey_.clear();
        table_.codec.appendKey(rowKey_, definition.primaryKey, row_);
    }
    FB_TRY(view_.readRow(table_, rowKey_,
                         row_)); // One deleted since the cursor opened keeps what the index had.
    return {};
}

} // namespace fernbench::targets
