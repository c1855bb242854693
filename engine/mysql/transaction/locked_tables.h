// The tables that a session holds by LOCK TABLES.
#pragma once

#include "engine/mysql/catalog/catalog.h"
#include "engine/mysql/syntax/statement_tree.h"
#include "engine/table/lock_holder.h"

#include <map>

namespace fernbench::mysql {

class LockedTables {
public:
    explicit LockedTables(table::LockHolder& holder) : holder_(holder) {}

    bool empty() const { return locks_.empty(); }
    /// In place of those that it has. After an error it has none. `current` is the session's
    /// database.
    Status lock(const syntax::LockTables& statement, const Catalog& catalog,
                std::string_view current);
    void unlock();
    void forget(const TableInfo& table);
    /// Errors 1099 and 1100.
    Status permit(const TableInfo& table, bool writes) const;

private:
    table::LockHolder& holder_;
    std::map<ft::TreeId, table::TableLock> locks_;
};

} // namespace fernbench::mysql
