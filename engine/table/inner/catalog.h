// The tables of a database, in memory and in tree 0. docs/format.md has the layout of an entry.
#pragma once

#include "engine/table/table.h"

#include <atomic>
#include <map>
#include <mutex>

namespace fernbench::table {

/// What changes about a table. Any thread may call any method.
class TableState {
public:
    TableState(const TablePtr& table, std::string keyCeiling);

    /// Null once the table is dropped.
    TablePtr visible() const;
    /// What writers keep up: the same, and an index that is being built. It may gain an index or a
    /// column only while the table's lock is held alone.
    TablePtr written() const;
    void define(TablePtr visible, TablePtr written);

    /// False if no row was ever given this key or a greater one, which spares a read.
    bool mayHold(Bytes key) const;
    /// The same, for a key that is about to be written.
    bool noteKey(Bytes key);
    /// The next AUTO_INCREMENT number, or hidden key.
    Int128 takeNumber();
    void noteNumber(Int128 number);

    /// Held through each change of the definition.
    std::mutex changeMutex;
    /// Of indexes whose building failed while a writer still kept them up. Guarded by
    /// `changeMutex`.
    std::vector<ft::TreeId> strayTrees;

private:
    mutable std::mutex mutex_;
    TablePtr visible_;
    TablePtr written_;
    std::string keyCeiling_;
    Int128 lastNumber_ = 0;
};

using TableStatePtr = std::shared_ptr<TableState>;

/// Any thread may call any method.
class Catalog {
public:
    static constexpr ft::TreeId tree{0};

    Status read(const ft::Snapshot& snapshot);
    static void putEntry(ft::WriteBatch& batch, const Table& table);

    ft::TreeId newTree() { return ft::TreeId{++lastTree_}; }
    void add(const TablePtr& table, std::string keyCeiling = {});
    void remove(const Table& table);

    /// In the order of their making.
    std::vector<TablePtr> tables() const;
    /// Null if it has been dropped.
    TableStatePtr stateOf(const Table& table) const;

private:
    std::atomic<std::uint64_t> lastTree_ = 0;
    mutable std::mutex mutex_;
    std::map<ft::TreeId, TableStatePtr> byRowTree_;
};

} // namespace fernbench::table
