#include "engine/table/transaction.h"

#include "engine/base/text.h"
#include "engine/table/blind_upsert.h"

namespace fernbench::table {
namespace {

using schema::Row;

Status checkShape(const schema::TableSchema& table, const Row& row) {
    if (row.size() != table.columns.size()) {
        return invalid("table '{}' has {} columns, and the row has {}", table.name,
                       table.columns.size(), row.size());
    }
    return {};
}

Status needPrimaryKey(const schema::TableSchema& table) {
    if (table.primaryKey.empty()) {
        return invalid("table '{}' has no primary key to find a row by", table.name);
    }
    return {};
}

Failure duplicate(const schema::TableSchema& table, const Row& row) {
    std::vector<std::string> parts;
    for (const std::size_t column : table.primaryKey) {
        parts.push_back(excerpt(formatValue(table.columns[column].type, row[column])));
    }
    return fail(ErrorCode::DuplicateKey, "duplicate entry '{}' for the primary key of table '{}'",
                join(parts, "-"), table.name);
}

} // namespace

void Transaction::lock() {
    if (!lock_) {
        lock_ = std::unique_lock(database_.writeMutex_);
    }
}

Status Transaction::prepareRow(Table& table, Row& row) {
    const schema::TableSchema& definition = table.schema();
    FB_TRY(checkShape(definition, row));
    lock();
    const std::string& ceiling = table.keyCeiling_;
    for (std::size_t column = 0; column < row.size(); ++column) {
        if (definition.columns[column].autoIncrement && schema::isNull(row[column])) {
            const auto& slot = table.codec().slot(column);
            const Int128 last =
                ceiling.empty() ? 0 : slot.least + loadBigEndian(ceiling.data(), slot.width);
            row[column] = std::max<Int128>(last, 0) + 1;
        }
        FB_TRY(definition.conformValue(column, row[column]));
    }
    key_.clear();
    table.codec().appendKey(key_, definition.primaryKey, row);
    if (definition.primaryKey.empty()) {
        key_.resize(schema::RowCodec::hiddenKeyBytes);
        storeBigEndian(key_.data(), loadBigEndian(ceiling.data(), ceiling.size()) + 1, key_.size());
    }
    return {};
}

Status Transaction::prepareKey(const Table& table, Row& row) {
    FB_TRY(checkShape(table.schema(), row));
    FB_TRY(needPrimaryKey(table.schema()));
    for (const std::size_t column : table.schema().primaryKey) {
        if (schema::isNull(row[column])) {
            return invalid("column '{}' cannot be NULL", table.schema().columns[column].name);
        }
        FB_TRY(table.schema().conformValue(column, row[column]));
    }
    lock();
    key_.clear();
    table.codec().appendKey(key_, table.schema().primaryKey, row);
    return {};
}

void Transaction::noteKey(Table& table) {
    if (key_ > table.keyCeiling_) {
        table.keyCeiling_ = key_;
    }
}

Result<bool> Transaction::readOld(const Table& table) {
    if (key_ > table.keyCeiling_) {
        return false;
    }
    const auto value = FB_TRY(database_.store().snapshot().get(table.rowTree(), key_, &batch_));
    if (value) {
        FB_TRY(table.codec().readRow(key_, *value, old_));
    }
    return value.has_value();
}

void Transaction::write(const Table& table, const Row* before, const Row* after) {
    const schema::RowCodec& codec = table.codec();
    if (after != nullptr) {
        value_.clear();
        codec.appendValue(value_, *after);
        batch_.put(table.rowTree(), key_, value_);
    } else {
        batch_.erase(table.rowTree(), key_);
    }
    for (std::size_t index = 0; index < table.schema().indexes.size(); ++index) {
        oldEntry_.clear();
        newEntry_.clear();
        if (before != nullptr) {
            codec.appendIndexKey(oldEntry_, index, *before, key_);
        }
        if (after != nullptr) {
            codec.appendIndexKey(newEntry_, index, *after, key_);
        }
        if (before != nullptr && oldEntry_ != newEntry_) {
            batch_.erase(table.indexTree(index), oldEntry_);
        }
        if (after != nullptr && oldEntry_ != newEntry_) {
            batch_.put(table.indexTree(index), newEntry_, {});
        }
    }
}

void Transaction::change(const Table& table, const Row& operands, Assignments assignments) {
    Row changed = old_;
    for (const auto [column, how] : assignments) {
        changed[column] = applyChange(table.schema().columns[column].type, how, changed[column],
                                      operands[column]);
    }
    write(table, &old_, &changed);
}

Status Transaction::insert(Table& table, Row& row) {
    FB_TRY(prepareRow(table, row));
    if (FB_TRY(readOld(table))) {
        return duplicate(table.schema(), row);
    }
    noteKey(table);
    write(table, nullptr, &row);
    return {};
}

Status Transaction::upsert(Table& table, Row& row, Assignments assignments, UpsertMode mode) {
    FB_TRY(needPrimaryKey(table.schema()));
    for (const schema::Assignment& assignment : assignments) {
        FB_TRY(validate(table.schema(), assignment));
    }
    FB_TRY(prepareRow(table, row));
    if (mode == UpsertMode::Blind && canBeBlind(table.codec(), assignments)) {
        ++database_.blindUpserts_;
        batch_.upsert(table.rowTree(), key_, blindUpsert(table.codec(), row, assignments));
    } else {
        ++database_.upsertsThatRead_;
        if (FB_TRY(readOld(table))) {
            change(table, row, assignments);
        } else {
            write(table, nullptr, &row);
        }
    }
    noteKey(table);
    return {};
}

Status Transaction::update(Table& table, Row& row, Assignments assignments) {
    FB_TRY(prepareKey(table, row));
    for (const schema::Assignment& assignment : assignments) {
        FB_TRY(validate(table.schema(), assignment));
        FB_TRY(table.schema().conformValue(assignment.column, row[assignment.column]));
    }
    if (FB_TRY(readOld(table))) {
        change(table, row, assignments);
    }
    return {};
}

Status Transaction::erase(Table& table, Row& row) {
    FB_TRY(prepareKey(table, row));
    if (table.schema().indexes.empty()) {
        write(table, nullptr, nullptr);
    } else if (FB_TRY(readOld(table))) {
        write(table, &old_, nullptr);
    }
    return {};
}

Status Transaction::commit() && {
    Result<ft::CommitId> submitted = database_.store().submit(batch_);
    lock_ = {};
    batch_ = {};
    return database_.store().awaitDurability(FB_TRY(std::move(submitted)));
}

} // namespace fernbench::table
