// Turns a change of one row into locks, checks and writes on its table's trees.
#pragma once

#include "engine/table/inner/write_set.h"
#include "engine/table/transaction.h"

namespace fernbench::table {

/// A row with its key. Without a row, it stands for none.
struct KeyedRow {
    Bytes key;
    const schema::Row* row = nullptr;
};

/// Nothing is written unless all the checks pass.
class RowWriter {
public:
    RowWriter(WriteSet& writes, bool checksUniqueness)
        : writes_(writes), checksUniqueness_(checksUniqueness) {}

    /// Gives a row of an outdated definition the defaults of the columns added since.
    static Status fit(const HeldTable& held, const Table& given, schema::Row& row);
    /// Conforms a whole row, gives it any automatic number, and makes its key.
    static Status prepareRow(const HeldTable& held, schema::Row& row, std::string& key);
    static Status prepareKey(const HeldTable& held, schema::Row& row, std::string& key);
    static Status encode(const HeldTable& held, const schema::Row& row, std::string& value);
    /// Makes later automatic numbers follow this row's.
    static void noteWritten(const HeldTable& held, const schema::Row& row);

    /// Locks the row's key. False if there is no such row.
    Result<bool> read(const HeldTable& held, Bytes key, schema::Row& row);
    /// Both keys must be locked, and the new one free.
    Status write(const HeldTable& held, KeyedRow before, KeyedRow after);
    /// Its key must be locked and free.
    Status insert(const HeldTable& held, KeyedRow row, bool checksIndexes);
    /// The same, unless another row has its key in an index. It then reads that row.
    Result<std::optional<Conflict>> insertUnlessDuplicate(const HeldTable& held, KeyedRow row,
                                                          schema::Row& existing);
    /// In the indexes that are being built, gives a locked row its entries, and takes away any that
    /// are left of it as it was loaded.
    Status backfill(const HeldTable& held, KeyedRow loaded, KeyedRow now);

private:
    struct EntryChange {
        schema::IndexEntry before;
        schema::IndexEntry after;
    };

    /// Whether a row other than the entry's has its unique key, which must be locked.
    Result<bool> isTaken(const Table& table, std::size_t index, const schema::IndexEntry& entry);
    /// For that index's change in `entries_`.
    Status claimValues(const HeldTable& held, std::size_t index, bool checks);
    void makeEntries(const Table& table, KeyedRow before, KeyedRow after);
    Status claimAllValues(const HeldTable& held, bool checks);
    /// Writes the row, and `entries_`.
    Status apply(const HeldTable& held, KeyedRow before, KeyedRow after);

    WriteSet& writes_;
    bool checksUniqueness_;
    std::string value_;
    std::vector<EntryChange> entries_;
};

} // namespace fernbench::table
