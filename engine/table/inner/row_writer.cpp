#include "engine/table/inner/row_writer.h"

namespace fernbench::table {
namespace {

/// Reads the entry of a unique key into `row`, and gives the key of its row.
Result<std::string> ownerOfEntry(const Table& table, std::size_t index, Bytes key, Bytes value,
                                 schema::Row& row) {
    std::string rowKey;
    FB_TRY(table.codec().readIndexEntry(index, key, value, row, rowKey));
    table.codec().appendKey(rowKey, table.schema().primaryKey, row);
    return rowKey;
}

} // namespace

Status RowWriter::fit(const HeldTable& held, const Table& given, schema::Row& row) {
    const std::vector<schema::Column>& columns = held.table->schema().columns;
    if (row.size() < given.schema().columns.size() || row.size() > columns.size()) {
        return invalid(ErrorKind::WrongValueCount, "table '{}' has {} columns, and the row has {}",
                       given.schema().name, columns.size(), row.size());
    }
    row.resize(given.schema().columns.size()); // An earlier call may have made it longer.
    while (row.size() < columns.size()) {
        row.push_back(columns[row.size()].defaultValue);
    }
    return {};
}

Status RowWriter::prepareRow(const HeldTable& held, schema::Row& row, std::string& key) {
    const schema::TableSchema& definition = held.table->schema();
    for (std::size_t column = 0; column < row.size(); ++column) {
        if (schema::isNull(row[column]) && definition.columns[column].autoIncrement) {
            row[column] = held.state->takeNumber();
        }
        FB_TRY(held.table->codec().conformValue(column, row[column]));
    }
    key.clear();
    held.table->codec().appendKey(key, definition.primaryKey, row);
    if (definition.primaryKey.empty()) {
        key.resize(schema::RowCodec::hiddenKeyBytes);
        storeBigEndian(key.data(), held.state->takeHiddenKey(), key.size());
    }
    return {};
}

void RowWriter::noteWritten(const HeldTable& held, const schema::Row& row) {
    if (const std::optional<std::size_t> column = held.table->numberedColumn()) {
        held.state->noteNumber(std::get<Int128>(row[*column]));
    }
}

Status RowWriter::encode(const HeldTable& held, const schema::Row& row, std::string& value) {
    constexpr std::size_t limit =
        ft::valueLimitBytes - ft::keyLimitBytes; // A clustering index adds a key.
    value.clear();
    held.table->codec().appendValue(value, row);
    return value.size() > limit
               ? invalid(ErrorKind::ValueTooLarge, "a row of {} bytes is over the limit of {}",
                         value.size(), limit)
               : Status();
}

Status RowWriter::prepareKey(const HeldTable& held, schema::Row& row, std::string& key) {
    key.clear();
    return held.table->codec().appendPrimaryKey(key, row);
}

Result<bool> RowWriter::read(const HeldTable& held, Bytes key, schema::Row& row) {
    const auto value = FB_TRY(writes_.lockAndGetRow(held, key));
    if (value) {
        FB_TRY(held.table->codec().readRow(key, *value, row));
    }
    return value.has_value();
}

// While an index is built, an entry may be left from a row as it was loaded. No row can gain or
// lose a locked key, so the entry's row tells without a lock of its own.
Result<bool> RowWriter::isTaken(const Table& table, std::size_t index,
                                const schema::IndexEntry& entry) {
    const auto value = FB_TRY(writes_.get(table.indexTrees()[index].id, entry.key()));
    if (!value || value->starts_with(entry.owner())) {
        return false;
    }
    if (table.indexTrees()[index].since) {
        return true;
    }
    schema::Row row;
    const std::string rowKey = FB_TRY(ownerOfEntry(table, index, entry.key(), *value, row));
    const auto stored = FB_TRY(writes_.get(table.rowTree(), rowKey));
    if (!stored) {
        return false;
    }
    FB_TRY(table.codec().readRow(rowKey, *stored, row));
    schema::IndexEntry due;
    table.codec().makeIndexEntry(due, index, row, rowKey);
    return due.key() == entry.key();
}

// While a unique index is built, two old rows may have the same values, and the entry may be the
// other's or not yet there.
Status RowWriter::claimValues(const HeldTable& held, std::size_t index, bool checks) {
    const Table::IndexTree& tree = held.table->indexTrees()[index];
    auto& [before, after] = entries_[index];
    if (before.isUnique) {
        FB_TRY(writes_.lockKey(held, tree.id, before.key()));
        if (!tree.since) {
            const auto value = FB_TRY(writes_.get(tree.id, before.key()));
            if (!value || !value->starts_with(before.owner())) {
                before.clear();
            }
        }
    }
    if (after.isUnique && after.key() != before.key()) {
        FB_TRY(writes_.lockKey(held, tree.id, after.key()));
        if ((checks || !tree.since) && FB_TRY(isTaken(*held.table, index, after))) {
            return fail(ErrorCode::DuplicateKey, "{}",
                        held.table->describeDuplicate(tree.id, after.key()));
        }
    }
    return {};
}

void RowWriter::makeEntries(const Table& table, KeyedRow before, KeyedRow after) {
    const schema::RowCodec& codec = table.codec();
    const std::size_t indexCount = table.indexTrees().size();
    entries_.resize(std::max(entries_.size(), indexCount));
    for (std::size_t i = 0; i < indexCount; ++i) {
        const auto make = [&](schema::IndexEntry& entry, KeyedRow side) {
            side.row != nullptr ? codec.makeIndexEntry(entry, i, *side.row, side.key)
                                : entry.clear();
        };
        make(entries_[i].before, before);
        make(entries_[i].after, after);
    }
}

Status RowWriter::claimAllValues(const HeldTable& held, bool checks) {
    const Table& table = *held.table;
    for (std::size_t i = 0; i < table.indexTrees().size(); ++i) {
        if (table.schema().indexes[i].unique &&
            entries_[i].before.bytes != entries_[i].after.bytes) {
            FB_TRY(claimValues(held, i, checks));
        }
    }
    return {};
}

Status RowWriter::write(const HeldTable& held, KeyedRow before, KeyedRow after) {
    makeEntries(*held.table, before, after);
    FB_TRY(claimAllValues(held, checksUniqueness_));
    return apply(held, before, after);
}

Status RowWriter::insert(const HeldTable& held, KeyedRow row, bool checksIndexes) {
    makeEntries(*held.table, {}, row);
    FB_TRY(claimAllValues(held, checksIndexes));
    return apply(held, {}, row);
}

Result<std::optional<Conflict>>
RowWriter::insertUnlessDuplicate(const HeldTable& held, KeyedRow row, schema::Row& existing) {
    const Table& table = *held.table;
    makeEntries(table, {}, row);
    for (std::size_t i = 0; i < table.indexTrees().size(); ++i) {
        const schema::IndexEntry& entry = entries_[i].after;
        if (!entry.isUnique) {
            continue;
        }
        const ft::TreeId tree = table.indexTrees()[i].id;
        FB_TRY(writes_.lockKey(held, tree, entry.key()));
        if (!table.indexTrees()[i].since && !FB_TRY(isTaken(table, i, entry))) {
            continue;
        }
        if (const auto value = FB_TRY(writes_.get(tree, entry.key()))) {
            Conflict conflict{FB_TRY(ownerOfEntry(table, i, entry.key(), *value, existing)), tree,
                              std::string(entry.key())};
            if (FB_TRY(read(held, conflict.rowKey, existing))) {
                return conflict;
            }
        }
    }
    FB_TRY(apply(held, {}, row));
    return std::nullopt;
}

Status RowWriter::apply(const HeldTable& held, KeyedRow before, KeyedRow after) {
    const Table& table = *held.table;
    FB_TRY(after.row != nullptr ? encode(held, *after.row, value_) : Status());

    ft::WriteBatch& batch = writes_.batch();
    if (!before.key.empty() && before.key != after.key) {
        batch.erase(table.rowTree(), before.key);
    }
    if (after.row != nullptr) {
        batch.put(table.rowTree(), after.key, value_);
        noteWritten(held, *after.row);
    }
    for (std::size_t i = 0; i < table.indexTrees().size(); ++i) {
        const auto& [old, fresh] = entries_[i];
        if (!old.bytes.empty() && old.key() != fresh.key()) {
            batch.erase(table.indexTrees()[i].id, old.key());
        }
        if (!fresh.bytes.empty() && old.bytes != fresh.bytes) {
            batch.put(table.indexTrees()[i].id, fresh.key(), fresh.value());
        }
    }
    return {};
}

Status RowWriter::backfill(const HeldTable& held, KeyedRow loaded, KeyedRow now) {
    makeEntries(*held.table, loaded, now);
    for (std::size_t i = 0; i < held.table->indexTrees().size(); ++i) {
        const Table::IndexTree& tree = held.table->indexTrees()[i];
        if (tree.since) {
            continue;
        }
        FB_TRY(claimValues(held, i, true));
        const auto& [old, fresh] = entries_[i];
        if (!old.bytes.empty() && old.key() != fresh.key()) {
            writes_.batch().erase(tree.id, old.key());
        }
        if (!fresh.bytes.empty()) {
            writes_.batch().put(tree.id, fresh.key(), fresh.value());
        }
    }
    return {};
}

} // namespace fernbench::table
