// Fills a table's new indexes while writers go on.
//
// The rows of a snapshot are sorted and loaded into the indexes, of which writers know nothing yet.
// Then, at a moment when no writer has the table, later ones are told to keep the indexes up. The
// rows that differ between that moment and the snapshot are mended last. Any other row had the
// right entries at that moment, and so keeps them.
#pragma once

#include "engine/table/inner/database_parts.h"

namespace fernbench::table {

/// Takes the table alone for an owner that holds nothing. New writers queue behind a wait for it.
/// So the waits start short, and between them it looks for a gap for several times as long. It
/// fails with `Cancelled`, or with `LockTimeout` once all that has taken `timeout`.
Status takeTablePolitely(LockTable& locks, LockTable::Owner& owner, ft::TreeId table,
                         Duration timeout, const Progress& progress);

/// The indexes are those of `change.after` that are not whole, and their trees must be empty. After
/// a failure too, writers may be keeping them up.
Status fillIndexesOnline(DatabaseParts& parts, const TableChange& change, const Progress& progress);

} // namespace fernbench::table
