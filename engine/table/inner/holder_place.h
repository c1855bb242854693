// What a `LockHolder` shares with its transactions.
#pragma once

#include "engine/table/inner/database_parts.h"
#include "engine/table/lock_holder.h"

namespace fernbench::table {

struct LockHolder::Place {
    explicit Place(DatabaseParts& shared) : parts(shared) {}

    DatabaseParts& parts;
    LockTable::Owner owner{defaultLockTimeout, false};
};

} // namespace fernbench::table
