// One client's place among the locks, over a series of transactions.
#pragma once

#include "engine/table/database.h"

#include <functional>

namespace fernbench::table {

enum class TableLock : std::uint8_t {
    Read,  ///< Keeps other writers out. Several holders may have it at once.
    Write, ///< Also keeps out the readers that call `awaitReadable`.
};

/// It has one `Transaction` at a time, and must outlive it. One thread at a time may use it, but
/// for `isWaitedFor`.
///
/// A wait fails with `Deadlock`, after which the transaction must be rolled back, or with
/// `LockTimeout`, or with the error of `mayGoOn`.
class LockHolder {
public:
    /// Waits ask `mayGoOn` every few milliseconds. It must not block, nor use the database.
    explicit LockHolder(Database& database, std::function<Status()> mayGoOn = {});
    ~LockHolder();

    void setTimeout(Duration timeout);

    /// The lock outlasts the holder's transactions, and does not hinder them.
    Status lockTable(const Table& table, TableLock lock);
    void unlockTable(const Table& table);
    void unlockTables();
    /// Waits until no other holder has the table's `Write` lock.
    Status awaitReadable(const Table& table);
    /// Whether anybody waits for one of its locks, or of its transaction's.
    bool isWaitedFor() const;

private:
    friend class Transaction;
    struct Place;

    std::unique_ptr<Place> place_;
};

} // namespace fernbench::table
