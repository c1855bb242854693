// Gives a table's old rows their entries in a new index, which writers already keep up.
#pragma once

#include "engine/table/inner/database_parts.h"

namespace fernbench::table {

/// The index is the last of `table`. The work is a series of small transactions that lock their
/// rows like any other, and that give way in a deadlock.
Status backfill(DatabaseParts& parts, const Table& table, const Progress& progress);

} // namespace fernbench::table
