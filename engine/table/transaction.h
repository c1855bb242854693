// Changes to any tables that take effect together, with their indexes, or not at all.
#pragma once

#include "engine/table/database.h"

#include <span>

namespace fernbench::table {

enum class UpsertMode {
    Blind, ///< Without a read wherever that is possible: see `Transaction::upsert`.
    Read,
};

/// It holds the database's write lock from its first change until its commit has been applied, but
/// not while the log is synced. Readers never wait for it. Destroying it rolls it back. An
/// operation that fails changes nothing, and the transaction can go on.
///
/// Rows have a value for each column, and are conformed in place. Where only some columns matter,
/// the others may be null.
class Transaction {
public:
    using Assignments = std::span<const schema::Assignment>;

    explicit Transaction(Database& database) : database_(database) {}

    /// Fails with `DuplicateKey` if the key exists. A null AUTO_INCREMENT column is filled in.
    Status insert(Table& table, schema::Row& row);

    /// Inserts the row, or else changes the one that has its key. It is blind unless the table has
    /// a secondary index, or it adds to a FLOAT or DOUBLE, or works on a DECIMAL over 18 digits.
    Status upsert(Table& table, schema::Row& row, Assignments assignments,
                  UpsertMode mode = UpsertMode::Blind);

    /// These two do nothing if no row has the key.
    Status update(Table& table, schema::Row& row, Assignments assignments);
    Status erase(Table& table, schema::Row& row);

    Status commit() &&;

private:
    void lock();
    /// Conforms a whole row, and leaves its key in `key_`.
    Status prepareRow(Table& table, schema::Row& row);
    Status prepareKey(const Table& table, schema::Row& row);
    /// Reads the row with `key_` into `old_`.
    Result<bool> readOld(const Table& table);
    /// Writes a row under `key_`, with the index entries that differ. Either row may be null.
    void write(const Table& table, const schema::Row* before, const schema::Row* after);
    void change(const Table& table, const schema::Row& operands, Assignments assignments);
    void noteKey(Table& table);

    Database& database_;
    std::unique_lock<std::mutex> lock_;
    ft::WriteBatch batch_;
    std::string key_;
    std::string value_;
    std::string oldEntry_;
    std::string newEntry_;
    schema::Row old_;
};

} // namespace fernbench::table
