#include "engine/mysql/transaction/locked_tables.h"

#include "engine/mysql/values/errors.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

struct WishedLock {
    table::TablePtr table;
    table::TableLock lock = table::TableLock::Read;
};

/// All sessions lock in this one order, so that they do not deadlock over it.
using WishedLocks = std::map<ft::TreeId, WishedLock>;

Result<WishedLocks> wishesOf(const syntax::LockTables& statement, const Catalog& catalog,
                             std::string_view current) {
    WishedLocks wishes;
    for (const syntax::LockTables::Wish& wish : statement.tables) {
        const table::TablePtr found = FB_TRY(catalog.find(wish.table, current))->table;
        WishedLock& wished = wishes[found->id()];
        wished = {found, wish.writes ? table::TableLock::Write : wished.lock};
    }
    return wishes;
}

} // namespace

Status LockedTables::lock(const syntax::LockTables& statement, const Catalog& catalog,
                          std::string_view current) {
    const auto isHeld = [this](const WishedLocks::value_type& wish) {
        const auto held = locks_.find(wish.first);
        return held != locks_.end() && held->second == wish.second.lock;
    };
    const auto takeAll = [&]() -> Status {
        // A name may have gone to another table during the wait.
        for (;;) {
            const WishedLocks wishes = FB_TRY(wishesOf(statement, catalog, current));
            if (std::ranges::all_of(wishes, isHeld)) {
                return {};
            }
            unlock();
            for (const auto& [id, wish] : wishes) {
                FB_TRY(holder_.lockTable(*wish.table, wish.lock));
                locks_.emplace(id, wish.lock);
            }
        }
    };
    unlock();
    Status taken = takeAll();
    if (!taken) {
        unlock();
    }
    return taken;
}

void LockedTables::unlock() {
    holder_.unlockTables();
    locks_.clear();
}

void LockedTables::forget(const TableInfo& table) {
    if (locks_.erase(table.table->id()) > 0) {
        holder_.unlockTable(*table.table);
    }
}

Status LockedTables::permit(const TableInfo& table, bool writes) const {
    const auto held = locks_.find(table.table->id());
    if (held == locks_.end() && !locks_.empty()) {
        return refuse(Errno::NotLocked, "Table '{}' was not locked with LOCK TABLES",
                      table.schema().name);
    }
    if (held != locks_.end() && writes && held->second == table::TableLock::Read) {
        return refuse(Errno::LockedForReading,
                      "Table '{}' was locked with a READ lock and can't be updated",
                      table.schema().name);
    }
    return {};
}

} // namespace fernbench::mysql
