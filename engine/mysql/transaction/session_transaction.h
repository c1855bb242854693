// A session's transaction as MySQL has it: autocommit, the read view, savepoints, the undoing of a
// failed statement, and LOCK TABLES.
#pragma once

#include "engine/mysql/catalog/catalog.h"
#include "engine/mysql/expression/context.h"
#include "engine/mysql/syntax/statement_tree.h"
#include "engine/table/transaction.h"

namespace fernbench::mysql {

/// It belongs to the session's thread. Destroying it rolls back.
class SessionTransaction {
public:
    SessionTransaction(const Catalog& catalog, Context& context);
    ~SessionTransaction();

    /// Whether one lasts beyond the statement: after BEGIN, or a table's use without autocommit.
    bool isOpen() const;
    /// Whether another session waits for one of its locks. Any thread may ask.
    bool isWaitedFor() const;

    Status control(const syntax::TransactionControl& statement);
    Status lockTables(const syntax::LockTables& statement);
    bool hasLockedTables() const;
    /// After a locked table has been dropped. With the last one, LOCK TABLES ends.
    void forgetTable(const TableInfo& table);
    /// As before a definition. It does nothing if none is open.
    Status commit();
    /// Rolls back, and unlocks the tables.
    void reset();
    /// `SET TRANSACTION` without a scope. Error 1568 if one is open.
    Status setForNext(std::optional<Isolation> isolation, std::optional<bool> isReadOnly);

    // For a statement that uses tables. Each is followed by `endStatement`.

    /// Errors 1099, 1100 and 1792, if LOCK TABLES or a read-only transaction forbids it.
    /// It waits while another session has the table locked for writing.
    Status mayUse(const TableInfo& table, bool writes) const;
    /// The view that the first read pinned, with this transaction's writes so far over it. Under
    /// READ COMMITTED, or outside a transaction, it is the statement's first `latestView`.
    Result<ft::Snapshot> readView();
    /// The latest commits, with this transaction's writes so far: for writes and FOR UPDATE.
    Result<ft::Snapshot> latestView();
    /// For locks and writes, until the statement ends. Its waits end when the statement is killed.
    table::Transaction& writer(Duration longestWait = Duration::max());
    /// Undoes the statement alone if it failed, or all after a deadlock. Otherwise it commits,
    /// unless a transaction is open. It passes `outcome` on, or the commit's error.
    Status endStatement(Status outcome);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace fernbench::mysql
