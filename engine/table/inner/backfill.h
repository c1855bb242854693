// Mends the entries of rows in new indexes, which writers already keep up.
#pragma once

#include "engine/table/inner/database_parts.h"

namespace fernbench::table {

/// The indexes of `table` that are not whole had the entries of `loaded`, or else none, when
/// writers began to keep them up at `told`. The rows that differ between the two are mended by a
/// series of small transactions that lock their rows like any other, and that give way in a
/// deadlock.
Status backfill(DatabaseParts& parts, const Table& table, const std::optional<ft::Snapshot>& loaded,
                const ft::Snapshot& told, const Progress& progress);

} // namespace fernbench::table
