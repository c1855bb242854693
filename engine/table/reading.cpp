#include "engine/table/reading.h"

namespace fernbench::table {
namespace {

Result<std::string> keyOf(const Table& table, std::span<const std::size_t> columns,
                          schema::Row& row) {
    const schema::TableSchema& definition = table.schema();
    for (const std::size_t column : columns) {
        if (column >= row.size() ||
            (schema::isNull(row[column]) && !definition.columns[column].nullable)) {
            return invalid("the key has no value for column '{}'", definition.columns[column].name);
        }
        FB_TRY(definition.conformValue(column, row[column]));
    }
    std::string key;
    table.codec().appendKey(key, columns, row);
    return key;
}

} // namespace

Result<bool> readRow(const ft::Snapshot& snapshot, const Table& table, schema::Row& row) {
    if (table.schema().primaryKey.empty()) {
        return invalid("table '{}' has no primary key to find a row by", table.schema().name);
    }
    const std::string key = FB_TRY(keyOf(table, table.schema().primaryKey, row));
    const auto value = FB_TRY(snapshot.get(table.rowTree(), key));
    if (value) {
        FB_TRY(table.codec().readRow(key, *value, row));
    }
    return value.has_value();
}

Result<RowCursor> RowCursor::open(const ft::Snapshot& snapshot, const Table& table,
                                  ScanStart start) {
    const schema::TableSchema& definition = table.schema();
    if (start.index && *start.index >= definition.indexes.size()) {
        return invalid("table '{}' has no index number {}", definition.name, *start.index);
    }
    const std::span columns(start.index ? definition.indexes[*start.index].columns
                                        : definition.primaryKey);
    if (start.columns > columns.size()) {
        return invalid("the key has {} columns, not {}", columns.size(), start.columns);
    }
    const std::string from = FB_TRY(keyOf(table, columns.first(start.columns), start.row));
    const ft::TreeId tree = start.index ? table.indexTree(*start.index) : table.rowTree();
    return RowCursor(FB_TRY(snapshot.scan(tree, from)), table, start.index);
}

Result<bool> RowCursor::next() {
    if (!FB_TRY(cursor_.next())) {
        return false;
    }
    FB_TRY(index_ ? table_->codec().readIndexKey(*index_, cursor_.key(), row_)
                  : table_->codec().readRow(cursor_.key(), cursor_.value(), row_));
    return true;
}

} // namespace fernbench::table
