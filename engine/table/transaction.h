// Changes to any tables that take effect together, with their indexes, or not at all.
#pragma once

#include "engine/table/database.h"
#include "engine/table/lock_holder.h"
#include "engine/table/reading.h"

namespace fernbench::table {

enum class UpsertMode {
    Blind, ///< Without a read wherever that is possible: see `Transaction::upsert`.
    Read,
};

struct TransactionOptions {
    Duration lockTimeout = defaultLockTimeout;
    /// Off, the caller vouches that no key is a duplicate, which spares inserts their reads. A
    /// duplicate then replaces the older row or entry, and leaves the indexes wrong.
    bool uniqueChecks = true;
};

/// A moment in a transaction. Later ones are greater.
enum class Savepoint : std::uint64_t {};

/// The row that stands in the way of a new one, and the unique key that they share.
struct Conflict {
    std::string rowKey;
    ft::TreeId tree{};
    std::string key;
};

/// It locks each row that it touches until it ends, so a second writer of that row waits. Readers
/// never do. A deadlock or a lock time-out rolls it back with an error that `isRetryable`, which
/// every later call repeats. Any other operation that fails changes nothing, and the transaction
/// can go on. Destroying it rolls it back. One thread at a time may use it.
///
/// It may be larger than memory. From a quarter of the budget on, it keeps other writers out of its
/// tables, and its commit takes a checkpoint.
///
/// Rows have a value for each column, and are conformed in place; for an outdated `Table` they may
/// grow. Where only some columns matter, the others may be null.
class Transaction {
public:
    using Assignments = std::span<const schema::Assignment>;

    explicit Transaction(Database& database, TransactionOptions options = {});
    /// It waits for locks as the holder says. A wait that ends in a time-out or an interruption
    /// fails only its operation.
    explicit Transaction(LockHolder& holder);
    Transaction(Transaction&&) noexcept;
    ~Transaction();

    /// Changes that option, for later inserts.
    void setUniqueChecks(bool isOn);

    /// Fails with `DuplicateKey` if a key exists. A null AUTO_INCREMENT column is filled in.
    Status insert(const Table& table, schema::Row& row);
    /// Inserts the row. Or else it changes nothing, locks the first row that has one of its unique
    /// keys (the primary key, then the indexes in order), and reads that into `existing`. It checks
    /// even if `uniqueChecks` is off.
    Result<std::optional<Conflict>> insertUnlessDuplicate(const Table& table, schema::Row& row,
                                                          schema::Row& existing);
    /// Inserts the row, or else changes the one that has its primary key. It is blind unless the
    /// table has a secondary index, or it adds to a FLOAT or DOUBLE, or works on a DECIMAL over 18
    /// digits or on a column that was added later.
    Status upsert(const Table& table, schema::Row& row, Assignments assignments,
                  UpsertMode mode = UpsertMode::Blind);
    /// Whether `upsert` can do these assignments without a read. After `pin` it reads all the same.
    bool upsertsBlindly(const Table& table, Assignments assignments) const;
    /// Adds one to `Statistics::upsertsThatRead`, for an upsert that is made of other calls.
    void countUpsertThatRead();
    /// These two do nothing if no row has the key.
    Status update(const Table& table, schema::Row& row, Assignments assignments);
    Status erase(const Table& table, schema::Row& row);
    /// Locks the row's primary key, and fills in the rest as it is now; false if there is no such
    /// row.
    Result<bool> read(const Table& table, schema::Row& row);

    /// The same by `RowCursor::rowKey`, which a table without a primary key has too. `replaceAt`
    /// may change any column. A change of the row that was read last costs no second read.
    Result<bool> readAt(const Table& table, Bytes rowKey, schema::Row& row);
    Status replaceAt(const Table& table, Bytes rowKey, schema::Row& row);
    Status eraseAt(const Table& table, Bytes rowKey);
    Status lockAt(const Table& table, Bytes rowKey);
    /// False at once if another transaction holds the row, or the whole table.
    Result<bool> tryLockAt(const Table& table, Bytes rowKey);

    /// Removes the rows between two bounds on the primary key, and locks the table. It reads no row
    /// if the table has no secondary index, or if there are no bounds. If it fails halfway, the
    /// transaction is rolled back.
    Status eraseRange(const Table& table, const Bound& from = {}, const Bound& to = {});
    /// Keeps all other writers out of the table, so that what is scanned afterwards stays true.
    Status lock(const Table& table);
    /// The latest commits, with this transaction's changes so far. It costs as much as the changes
    /// since the last call. Later changes do not show in it.
    Result<ft::Snapshot> snapshot() const;
    /// Gives `pinnedSnapshot` a snapshot of the store. Call it once, with no change of this
    /// transaction between the snapshot and the call.
    void pin(const ft::Snapshot& snapshot);
    /// The pinned snapshot, but each row that this transaction has changed is as it left it, in all
    /// indexes. Two rows may then share a unique key: a scan finds both, and a point read one.
    Result<ft::Snapshot> pinnedSnapshot() const;

    /// It copies no data. While there is one, or after `pin`, `eraseRange` reads its rows.
    Savepoint setSavepoint();
    /// Takes back the changes since a savepoint, and keeps their locks. The savepoint stays. Later
    /// ones end, and snapshots taken since must not be read again.
    Status rollbackTo(Savepoint savepoint);
    /// Ends this one alone.
    void release(Savepoint savepoint);

    Status commit() &&;
    void rollback() &&;

private:
    struct Work;
    std::unique_ptr<Work> work_;
};

} // namespace fernbench::table
