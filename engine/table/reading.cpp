#include "engine/table/reading.h"

namespace fernbench::table {
namespace {

Result<ft::KeyRange> keysWith(const Table& table, std::optional<std::size_t> index,
                              const Bound& bound) {
    const schema::TableSchema& definition = table.schema();
    const schema::ColumnList& key = definition.keyColumns(index);
    if (bound.values.size() > key.size()) {
        return invalid(ErrorKind::WrongValueCount, "the key has {} columns, not {}", key.size(),
                       bound.values.size());
    }
    std::string prefix;
    for (std::size_t i = 0; i < bound.values.size(); ++i) {
        schema::Value value = bound.values[i];
        if (schema::isNull(value) && !definition.columns[key[i]].nullable) {
            return invalid(ErrorKind::NullNotAllowed, "column '{}' cannot be NULL",
                           definition.columns[key[i]].name);
        }
        FB_TRY(definition.conformValue(key[i], value));
        table.codec().appendKeyPart(prefix, key[i], value,
                                    index ? definition.indexes[*index].prefixOf(i) : 0);
    }
    return ft::keysWithPrefix(prefix);
}

Result<ft::TreeId> treeIn(const ft::Snapshot& snapshot, const Table& table,
                          std::optional<std::size_t> index) {
    const ft::TreeId tree = index ? table.indexTrees()[*index].id : table.rowTree();
    if (!table.isWholeIn(snapshot, index)) {
        return invalid(ErrorKind::NotInSnapshot,
                       "{} was dropped before the snapshot was taken, or made after it",
                       table.describeTree(tree));
    }
    return tree;
}

} // namespace

Result<bool> readRow(const ft::Snapshot& snapshot, const Table& table, schema::Row& row) {
    std::string key;
    FB_TRY(table.codec().appendPrimaryKey(key, row));
    const auto value = FB_TRY(snapshot.get(FB_TRY(treeIn(snapshot, table, {})), key));
    if (value) {
        FB_TRY(table.codec().readRow(key, *value, row));
    }
    return value.has_value();
}

Result<ft::KeyRange> keyRangeOf(const Table& table, const Scan& scan) {
    if (scan.index && *scan.index >= table.schema().indexes.size()) {
        return invalid(ErrorKind::NoSuchIndex, "table '{}' has no index number {}",
                       table.schema().name, *scan.index);
    }
    if (scan.keys) {
        return *scan.keys;
    }

    ft::KeyRange low = FB_TRY(keysWith(table, scan.index, scan.from));
    ft::KeyRange high = FB_TRY(keysWith(table, scan.index, scan.to));
    const bool skipsLow = !scan.from.inclusive && !scan.from.values.empty();
    if (skipsLow && low.to.empty()) { // No key is greater.
        return ft::KeyRange{low.from, low.from};
    }
    return ft::KeyRange{std::move(skipsLow ? low.to : low.from),
                        std::move(scan.to.inclusive ? high.to : high.from)};
}

Result<RowCursor> RowCursor::open(const ft::Snapshot& snapshot, const Table& table,
                                  const Scan& scan) {
    ft::KeyRange range = FB_TRY(keyRangeOf(table, scan));
    if (scan.columns && !scan.columns->empty() &&
        std::ranges::max(*scan.columns) >= table.schema().columns.size()) {
        return invalid(ErrorKind::NoSuchColumn, "table '{}' has no column number {}",
                       table.schema().name, std::ranges::max(*scan.columns));
    }
    const ft::TreeId tree = FB_TRY(treeIn(snapshot, table, scan.index));
    ft::Cursor cursor = FB_TRY(snapshot.scan(tree, std::move(range), scan.direction));
    return RowCursor(snapshot, std::move(cursor), table, scan);
}

RowCursor::RowCursor(ft::Snapshot snapshot, ft::Cursor cursor, const Table& table, const Scan& scan)
    : snapshot_(std::move(snapshot)), cursor_(std::move(cursor)), table_(table.shared_from_this()),
      index_(scan.index) {
    if (scan.columns) {
        wanted_ = table.codec().select(*scan.columns);
    }
}

Result<bool> RowCursor::nextInto(schema::Row& row) {
    const schema::RowCodec& codec = table_->codec();
    const std::size_t width = codec.table().columns.size();
    FB_CHECK(row.size() >= width);
    if (!FB_TRY(cursor_.next())) {
        return false;
    }
    if (std::exchange(wasCompleted_, false) && !wanted_) {
        std::fill_n(row.begin(), width, schema::Value());
    }
    FB_TRY(index_ ? codec.readIndexEntry(*index_, cursor_.key(), cursor_.value(), wanted(), row,
                                         rowKey_)
                  : codec.readRow(cursor_.key(), cursor_.value(), wanted(), row));
    return true;
}

Bytes RowCursor::rowKeyOf(const schema::Row& row) {
    if (index_ && !table_->schema().primaryKey.empty()) {
        rowKey_.clear();
        table_->codec().appendKey(rowKey_, table_->schema().primaryKey, row);
    }
    return index_ ? rowKey_ : cursor_.key();
}

Status RowCursor::completeInto(schema::Row& row) {
    if (!index_ || table_->schema().indexes[*index_].clustering || wasCompleted_) {
        return {};
    }
    const auto value = FB_TRY(snapshot_.get(table_->rowTree(), rowKeyOf(row)));
    if (!value) {
        return fail(ErrorCode::Damaged, "{} has an entry for a row that is not there",
                    table_->describeTree(table_->indexTrees()[*index_].id));
    }
    wasCompleted_ = true;
    return table_->codec().readRow(rowKey_, *value, wanted(), row);
}

} // namespace fernbench::table
