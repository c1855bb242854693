// A transaction's locks and its uncommitted writes. These are a batch in memory until that outgrows
// a quarter of the budget; then the transaction takes its tables for itself, and goes on in a
// draft.
#pragma once

#include "engine/ft/draft.h"
#include "engine/table/inner/database_parts.h"

#include <list>

namespace fernbench::table {

/// A table that the transaction has locked, with the definition that then holds until it ends.
struct HeldTable {
    TablePtr table;
    TableStatePtr state;
    Access access = Access::Shared;
};

/// Once it has ended, everything fails with the reason. One thread at a time may use it.
class WriteSet {
public:
    WriteSet(DatabaseParts& parts, Duration lockTimeout, bool yields = false)
        : parts_(parts), owner_(lockTimeout, yields) {}
    WriteSet(const WriteSet&) = delete;
    WriteSet& operator=(const WriteSet&) = delete;
    ~WriteSet() { release(); }

    DatabaseParts& parts() const { return parts_; }

    /// Each operation begins with this. The result lasts as long as the write set.
    Result<const HeldTable*> hold(const Table& table, Access access = Access::Shared);
    Status lockKey(const HeldTable& held, ft::TreeId tree, Bytes key);

    ft::WriteBatch& batch() { return batch_; }
    /// These two see the latest commits, with the uncommitted writes on top.
    Result<std::optional<std::string>> get(ft::TreeId tree, Bytes key);
    Result<ft::Snapshot> snapshot() const;

    /// For a loader's draft, in place of writes of its own.
    void adopt(ft::Draft draft) { draft_.emplace(std::move(draft)); }

    /// `whileLocked` is called once the commit shows, before anybody else can write the tables.
    Status commit(const std::function<void(ft::CommitId)>& whileLocked = {});
    /// Rolls back if `status` is an error, and passes it on.
    Status endUnless(Status status);

private:
    Status awaited(const Table& table, Status locked);
    Status moveToDraft();
    Result<ft::CommitId> submit();
    void release();

    DatabaseParts& parts_;
    LockTable::Owner owner_;
    std::list<HeldTable> held_;
    ft::WriteBatch batch_;
    std::optional<ft::Draft> draft_;
    std::uint64_t limitBytes_ = 0; ///< Asked for only when the batch is not small.
    Status ending_;
};

} // namespace fernbench::table
