// Tables with secondary indexes, on a store.
#pragma once

#include "engine/ft/store.h"
#include "engine/table/table.h"

namespace fernbench::table {

struct DatabaseParts;

constexpr Duration defaultLockTimeout = std::chrono::seconds(50);

struct Statistics {
    // Since the database was opened.
    std::uint64_t blindUpserts = 0;
    std::uint64_t upsertsThatRead =
        0;                       ///< Those that had to read their row first, or were asked to.
    std::uint64_t conflicts = 0; ///< Deadlocks and lock time-outs.

    std::uint64_t waitingTransactions = 0; ///< For a lock, now.
    Duration lockWait{};         ///< Of the waits that have ended, added up over all threads.
    std::uint64_t lockWaits = 0; ///< Those that have begun.
};

/// Any thread may call any method. Transactions, loads and cursors must end before the database
/// does.
///
/// A change of a table's definition is one atomic commit. It waits for the transactions that are
/// writing the table, so the caller must have none open on it, and it can fail with `LockTimeout`.
class Database {
public:
    static Result<std::unique_ptr<Database>> open(const std::string& directory,
                                                  const ft::Options& options = {});
    ~Database();

    /// In the database `main`. The error suggests a name that exists.
    Result<TablePtr> table(std::string_view name) const;
    /// Those of `main`, in the order of their making.
    std::vector<TablePtr> tables() const;

    // All databases, which a `Redefinition` makes and drops. Names are found in any letter case.
    /// Sorted.
    std::vector<std::string> databases() const;
    /// Its name as it was made.
    std::optional<std::string> findDatabase(std::string_view name) const;
    std::vector<TablePtr> allTables() const;
    /// Null if there is none.
    TablePtr findTable(std::string_view database, std::string_view name) const;
    /// It grows whenever a database or a table has been made, changed or dropped.
    std::uint64_t definitionsVersion() const;
    /// What AUTO_INCREMENT gives next; empty if the table has no such column, or is dropped.
    std::optional<std::uint64_t> nextNumber(const Table& table) const;

    // Those that give a table give its new definition.
    Result<TablePtr> createTable(const schema::TableSchema& definition);
    Status dropTable(const Table& table);
    /// Rewrites no row. The column must be nullable or have a default.
    Result<TablePtr> addColumn(const Table& table, schema::Column column);
    /// Writers go on meanwhile, but for a moment at the start and one near the end. It takes up to
    /// half of the memory budget. If it fails, is cancelled or meets a crash, there is no such
    /// index.
    Result<TablePtr> addIndex(const Table& table, schema::Index index,
                              const Progress& progress = {});
    /// The same for all of these or none, with one pass over the rows.
    Result<TablePtr> addIndexes(const Table& table, const std::vector<schema::Index>& indexes,
                                const Progress& progress = {});
    Result<TablePtr> dropIndex(const Table& table, std::string_view name);

    /// For snapshots, checkpoints, `optimize` and options. Its trees are the database's alone.
    ft::Store& store() const;
    Statistics statistics() const;

private:
    friend class BulkLoad;
    friend class LockHolder;
    friend class Redefinition;
    friend class Transaction;
    Database();

    std::unique_ptr<DatabaseParts> parts_;
};

} // namespace fernbench::table
