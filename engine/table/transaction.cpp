#include "engine/table/transaction.h"

#include "engine/table/inner/blind_upsert.h"
#include "engine/table/inner/holder_place.h"
#include "engine/table/inner/row_writer.h"

#include <algorithm>

namespace fernbench::table {

using schema::Row;

namespace {

bool hasIndexTree(const Table& table, ft::TreeId tree) {
    return std::ranges::count(table.indexTrees(), tree, &Table::IndexTree::id) > 0;
}

/// For a conflict in an index that the caller does not know of. One that is still being built may
/// never come to be, so no row may give way on its account.
Failure refusalOfUnknownKey(const HeldTable& held, const Conflict& conflict) {
    if (hasIndexTree(*held.state->visible(), conflict.tree)) {
        return invalid(ErrorKind::NoSuchTable, "the definition of table '{}' has changed",
                       held.table->schema().name);
    }
    return fail(ErrorCode::DuplicateKey, "{}",
                held.table->describeDuplicate(conflict.tree, conflict.key));
}

} // namespace

struct Transaction::Work {
    Work(DatabaseParts& parts, TransactionOptions options)
        : writes(parts, options.lockTimeout), writer(writes, options.uniqueChecks),
          checksChangedKeys(options.uniqueChecks), checksInserts(options.uniqueChecks) {}
    Work(DatabaseParts& parts, LockTable::Owner& owner)
        : writes(parts, owner), writer(writes, true) {}

    Result<const HeldTable*> hold(const Table& table, Row& row) {
        const HeldTable* held = FB_TRY(writes.hold(table));
        FB_TRY(RowWriter::fit(*held, table, row));
        return held;
    }

    /// Leaves the row's key in `key`.
    Result<const HeldTable*> holdByKey(const Table& table, Row& row) {
        const HeldTable* held = FB_TRY(hold(table, row));
        FB_TRY(RowWriter::prepareKey(*held, row, key));
        return held;
    }

    /// Locks `key` for a new row. False if no row can have it.
    Result<bool> lockNewKey(const HeldTable& held) {
        const bool isHidden =
            held.table->schema().primaryKey.empty(); // Then it is new, and nobody else's.
        FB_TRY(isHidden ? Status() : writes.lockKey(held, held.table->rowTree(), key));
        return held.state->noteKey(key) && !isHidden;
    }

    Status claimKey(const HeldTable& held, bool checks) {
        const Table& table = *held.table;
        if (FB_TRY(lockNewKey(held)) && checks && FB_TRY(writes.get(table.rowTree(), key))) {
            return fail(ErrorCode::DuplicateKey, "{}",
                        table.describeDuplicate(table.rowTree(), key));
        }
        return {};
    }

    /// From `old`, at `key`.
    Status change(const HeldTable& held, const Row& operands, Assignments assignments) {
        Row changed = old;
        applyAssignments(held.table->schema(), assignments, operands, changed);
        return writer.write(held, {key, &old}, {key, &changed});
    }

    Status erase(const HeldTable& held, Bytes rowKey) {
        if (held.table->indexTrees().empty()) {
            FB_TRY(writes.lockKey(held, held.table->rowTree(), rowKey));
            return writer.write(held, {rowKey}, {});
        }
        return FB_TRY(writer.read(held, rowKey, old)) ? writer.write(held, {rowKey, &old}, {})
                                                      : Status();
    }

    Status eraseEach(const Table& table, const Bound& from, const Bound& to) {
        RowCursor cursor =
            FB_TRY(RowCursor::open(FB_TRY(writes.snapshot()), table, {.from = from, .to = to}));
        while (FB_TRY(cursor.next())) {
            FB_TRY(writer.write(*FB_TRY(writes.hold(table)), {cursor.rowKey(), &cursor.row()}, {}));
        }
        return {};
    }

    WriteSet writes;
    RowWriter writer;
    bool checksChangedKeys = true;
    bool checksInserts = true;
    std::string key;
    Row old;
};

Transaction::Transaction(Database& database, TransactionOptions options)
    : work_(std::make_unique<Work>(*database.parts_, options)) {}
Transaction::Transaction(LockHolder& holder)
    : work_(std::make_unique<Work>(holder.place_->parts, holder.place_->owner)) {}
Transaction::Transaction(Transaction&&) noexcept = default;
Transaction::~Transaction() = default;

void Transaction::setUniqueChecks(bool isOn) {
    work_->checksInserts = isOn;
}

Status Transaction::insert(const Table& table, Row& row) {
    const HeldTable& held = *FB_TRY(work_->hold(table, row));
    FB_TRY(RowWriter::prepareRow(held, row, work_->key));
    FB_TRY(work_->claimKey(held, work_->checksInserts));
    return work_->writer.insert(held, {work_->key, &row}, work_->checksInserts);
}

Result<std::optional<Conflict>> Transaction::insertUnlessDuplicate(const Table& table, Row& row,
                                                                   Row& existing) {
    Work& work = *work_;
    const HeldTable& held = *FB_TRY(work.hold(table, row));
    FB_TRY(RowWriter::prepareRow(held, row, work.key));
    const bool isTaken =
        FB_TRY(work.lockNewKey(held)) && FB_TRY(work.writer.read(held, work.key, existing));
    std::optional<Conflict> conflict =
        isTaken ? Conflict{work.key, table.rowTree(), work.key}
                : FB_TRY(work.writer.insertUnlessDuplicate(held, {work.key, &row}, existing));
    existing.resize(table.schema().columns.size());
    if (conflict && !isTaken && !hasIndexTree(table, conflict->tree)) {
        return refusalOfUnknownKey(held, *conflict);
    }
    return conflict;
}

bool Transaction::upsertsBlindly(const Table& table, Assignments assignments) const {
    const TablePtr current = work_->writes.parts().catalog.forWriting(table).second;
    return current && !table.schema().primaryKey.empty() &&
           canBeBlind(current->codec(), assignments);
}

Status Transaction::upsert(const Table& table, Row& row, Assignments assignments, UpsertMode mode) {
    Work& work = *work_;
    const HeldTable& held = *FB_TRY(work.hold(table, row));
    const schema::RowCodec& codec = held.table->codec();
    FB_TRY(codec.table().needPrimaryKey());
    for (const schema::Assignment& assignment : assignments) {
        FB_TRY(validate(table.schema(), assignment));
    }
    FB_TRY(RowWriter::prepareRow(held, row, work.key));
    FB_TRY(work.writes.lockKey(held, table.rowTree(), work.key));
    const bool mayExist = held.state->noteKey(work.key);
    if (mode == UpsertMode::Blind && !work.writes.isPinned() && canBeBlind(codec, assignments)) {
        // It may hold a text twice, so one that large is left to the check of a plain write.
        if (const ft::Upsert message = blindUpsert(codec, row, assignments);
            message.encoded().size() < ft::valueLimitBytes / 2) {
            ++work.writes.parts().blindUpserts;
            work.writes.batch().upsert(table.rowTree(), work.key, message);
            RowWriter::noteWritten(held, row);
            return {};
        }
    }
    countUpsertThatRead();
    if (mayExist && FB_TRY(work.writer.read(held, work.key, work.old))) {
        return work.change(held, row, assignments);
    }
    return work.writer.write(held, {}, {work.key, &row});
}

void Transaction::countUpsertThatRead() {
    ++work_->writes.parts().upsertsThatRead;
}

Status Transaction::update(const Table& table, Row& row, Assignments assignments) {
    const HeldTable& held = *FB_TRY(work_->holdByKey(table, row));
    for (const schema::Assignment& assignment : assignments) {
        FB_TRY(validate(table.schema(), assignment));
        FB_TRY(held.table->schema().conformValue(assignment.column, row[assignment.column]));
    }
    return FB_TRY(work_->writer.read(held, work_->key, work_->old))
               ? work_->change(held, row, assignments)
               : Status();
}

Status Transaction::erase(const Table& table, Row& row) {
    const HeldTable& held = *FB_TRY(work_->holdByKey(table, row));
    return work_->erase(held, work_->key);
}

Result<bool> Transaction::read(const Table& table, Row& row) {
    FB_TRY(work_->holdByKey(table, row));
    return readAt(table, work_->key, row);
}

Result<bool> Transaction::readAt(const Table& table, Bytes rowKey, Row& row) {
    Result<bool> found = work_->writer.read(*FB_TRY(work_->writes.hold(table)), rowKey, row);
    row.resize(table.schema().columns.size());
    return found;
}

Status Transaction::replaceAt(const Table& table, Bytes rowKey, Row& row) {
    Work& work = *work_;
    const HeldTable& held = *FB_TRY(work.writes.hold(table));
    if (!FB_TRY(work.writer.read(held, rowKey, work.old))) {
        return {};
    }
    // Columns that the caller does not know of keep their values.
    const std::size_t given = table.schema().columns.size();
    FB_TRY(RowWriter::fit(held, table, row));
    for (std::size_t column = 0; column < row.size(); ++column) {
        if (column >= given) {
            row[column] = work.old[column];
        } else if (schema::isNull(row[column]) && table.schema().columns[column].autoIncrement) {
            return invalid(ErrorKind::NullNotAllowed, "column '{}' cannot be NULL",
                           table.schema().columns[column].name);
        }
    }
    FB_TRY(RowWriter::prepareRow(held, row, work.key));
    if (table.schema().primaryKey.empty()) {
        work.key = rowKey;
    }
    FB_TRY(work.key != rowKey ? work.claimKey(held, work.checksChangedKeys) : Status());
    return work.writer.write(held, {rowKey, &work.old}, {work.key, &row});
}

Status Transaction::eraseAt(const Table& table, Bytes rowKey) {
    return work_->erase(*FB_TRY(work_->writes.hold(table)), rowKey);
}

Status Transaction::lockAt(const Table& table, Bytes rowKey) {
    return work_->writes.lockKey(*FB_TRY(work_->writes.hold(table)), table.rowTree(), rowKey);
}

Result<bool> Transaction::tryLockAt(const Table& table, Bytes rowKey) {
    return work_->writes.tryLockRow(table, rowKey);
}

Status Transaction::eraseRange(const Table& table, const Bound& from, const Bound& to) {
    const ft::KeyRange range = FB_TRY(keyRangeOf(table, {.from = from, .to = to}));
    const Table& current = *FB_TRY(work_->writes.hold(table, Access::Alone))->table;
    if (!work_->writes.mayEraseRanges() ||
        (!current.indexTrees().empty() && !(range.from.empty() && range.to.empty()))) {
        return work_->writes.endUnless(work_->eraseEach(current, from, to));
    }
    for (const ft::TreeId tree : current.trees()) {
        work_->writes.eraseRange(tree, range);
    }
    return {};
}

Status Transaction::lock(const Table& table) {
    FB_TRY(work_->writes.hold(table, Access::Alone));
    return {};
}

Result<ft::Snapshot> Transaction::snapshot() const {
    return work_->writes.snapshot();
}

void Transaction::pin(const ft::Snapshot& snapshot) {
    work_->writes.pin(snapshot);
}

Result<ft::Snapshot> Transaction::pinnedSnapshot() const {
    return work_->writes.pinnedSnapshot();
}

Savepoint Transaction::setSavepoint() {
    return Savepoint{work_->writes.setMark()};
}

Status Transaction::rollbackTo(Savepoint savepoint) {
    return work_->writes.rewind(static_cast<std::uint64_t>(savepoint));
}

void Transaction::release(Savepoint savepoint) {
    work_->writes.dropMark(static_cast<std::uint64_t>(savepoint));
}

Status Transaction::commit() && {
    return work_->writes.commit();
}

void Transaction::rollback() && {
    static_cast<void>(work_->writes.endUnless(
        invalid(ErrorKind::TransactionEnded, "the transaction was rolled back")));
}

} // namespace fernbench::table
