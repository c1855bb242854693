// What the transactions of a database share.
//
// Locks, outermost first: a table's change mutex; the lock table's locks; the creation mutex; a
// stripe of the catalog; the catalog's mutex; a table state's or a numbering's; the store's.
// Whoever holds a table's lock only tries its change mutex. The creation mutex is held while names
// are checked and taken.
#pragma once

#include "engine/ft/store.h"
#include "engine/table/inner/catalog.h"
#include "engine/table/inner/lock_table.h"

namespace fernbench::table {

struct DatabaseParts {
    std::unique_ptr<ft::Store> store;
    std::mutex creationMutex;
    Catalog catalog;
    LockTable locks;
    /// Whether an index build is sorting, which takes half of the memory.
    std::atomic<bool> isSortingIndexes = false;
    std::atomic<std::uint64_t> blindUpserts = 0;
    std::atomic<std::uint64_t> upsertsThatRead = 0;
    std::atomic<std::uint64_t> conflicts = 0;
};

} // namespace fernbench::table
