// The databases and their tables, as they are in memory.
#pragma once

#include "engine/base/striped_mutex.h"
#include "engine/table/inner/numbering.h"

#include <array>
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
    /// `written` is what writers keep up: the same, and indexes that are being built. It may gain
    /// an index or a column only while the table's lock is held alone.
    void define(TablePtr visible, TablePtr written);

    /// False only if no row was ever given this key or a greater one, which spares a read. It takes
    /// no mutex, and looks at the first eight bytes alone.
    bool mayHold(Bytes key) const;
    /// The same by all its bytes, for a key that is about to be written.
    bool noteKey(Bytes key);
    /// For a table without a primary key.
    std::uint64_t takeHiddenKey() { return ++lastHiddenKey_; }
    /// The next AUTO_INCREMENT number.
    Int128 takeNumber() { return numbering_.take(); }
    void noteNumber(Int128 number) { numbering_.note(number); }
    void secureNumber() { numbering_.secure(); }
    Int128 lastNumber() const { return numbering_.last(); }

    /// Held through each change of the definition.
    std::mutex changeMutex;
    /// Of indexes whose building failed while a writer still kept them up. Guarded by
    /// `changeMutex`.
    std::vector<ft::TreeId> strayTrees;

private:
    friend class Catalog;

    Numbering numbering_;
    std::atomic<std::uint64_t> lastHiddenKey_ = 0;
    std::atomic<std::uint64_t> definitions_ = 0; ///< The calls of `define`.
    std::atomic<std::uint64_t> ceilingStart_ = 0;
    mutable std::mutex mutex_;
    TablePtr visible_;
    TablePtr written_;
    std::string keyCeiling_;
};

using TableStatePtr = std::shared_ptr<TableState>;

struct TableChange {
    TablePtr before; ///< Null for a table that is made.
    TablePtr after;  ///< Null for one that is dropped, as is the next.
    TableStatePtr state;
    /// What the same commit stores as its last AUTO_INCREMENT number.
    std::optional<Int128> lastNumber;

    bool keepsRows() const { return before && after && before->rowTree() == after->rowTree(); }
};

/// What one commit does to the catalog.
struct CatalogUpdate {
    std::vector<TableChange> tables;
    std::vector<std::string> droppedDatabases;
    std::vector<std::string> newDatabases;
};

/// Any thread may call any method. Names are found in any letter case.
class Catalog {
public:
    Status read(ft::Store& store);
    /// Stores each table's last AUTO_INCREMENT number exactly, as the database closes.
    void settleNumbers(ft::Store& store) const;

    ft::TreeId newTree() { return ft::TreeId{++lastTree_}; }
    /// Its answer holds as long as the creation mutex is held.
    Status checkNames(const CatalogUpdate& update) const;
    void apply(const CatalogUpdate& update, ft::Store& store);
    /// For a definition with the name and the rows of the one before.
    void show(TableState& state, const TablePtr& table);

    /// It grows once a change shows.
    std::uint64_t version() const { return version_; }
    std::vector<std::string> databases() const;
    std::optional<std::string> findDatabase(std::string_view name) const;
    /// Of all databases, in the order of their making.
    std::vector<TablePtr> tables() const;
    /// Null if there is none.
    TablePtr find(std::string_view database, std::string_view name) const;
    /// Null if it has been dropped or renamed, or if its rows or one of its columns have been
    /// replaced.
    TableStatePtr stateOf(const Table& table) const;
    /// That and its `written` definition, or two nulls. For a definition that is up to date,
    /// threads share neither a mutex nor a count of references.
    std::pair<TableStatePtr, TablePtr> forWriting(const Table& table) const;

private:
    /// An answer of `forWriting`. The pointers that it gives count references to this.
    struct alignas(64) Answer {
        TableStatePtr state;
        std::uint64_t definitions = 0;
        TablePtr visible;
        TablePtr written;
    };

    /// A table's database and name, in lower case.
    using Place = std::pair<std::string, std::string>;
    static Place placeOf(const Table& table);
    Status checkDatabaseNames(const CatalogUpdate& update) const;

    /// By the tree of the rows. A prime suits tables whose trees are evenly spaced.
    mutable StripedMutex<std::array<std::shared_ptr<const Answer>, 61>> answers_;
    std::atomic<std::uint64_t> lastTree_ = 0;
    std::atomic<std::uint64_t> version_ = 1;
    mutable std::mutex mutex_;
    std::map<ft::TreeId, TableStatePtr> byRowTree_;
    std::map<Place, TableStatePtr> byPlace_;
    /// By their names in lower case.
    std::map<std::string, std::string> databases_{
        {std::string(mainDatabase), std::string(mainDatabase)}};
};

} // namespace fernbench::table
