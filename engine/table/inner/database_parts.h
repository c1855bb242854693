// What the transactions of a database share.
//
// Locks, outermost first: the creation mutex or a table's change mutex; the lock table's locks; the
// store's. The catalog's mutex and a table state's are held for moments, in that order.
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
    std::atomic<std::uint64_t> blindUpserts = 0;
    std::atomic<std::uint64_t> upsertsThatRead = 0;
    std::atomic<std::uint64_t> conflicts = 0;
};

} // namespace fernbench::table
