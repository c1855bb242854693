// Fills the new trees of a table whose definition changes, by sorting the rows of a snapshot.
#pragma once

#include "engine/table/inner/catalog.h"
#include "engine/table/redefinition.h"

namespace fernbench::table {

/// With a conversion, that is all of them. Without one, it is the indexes that are not yet whole.
Status fillNewTrees(ft::Store& store, const ft::Snapshot& snapshot, const TableChange& change,
                    const RowConversion& convert, const Progress& progress);

/// In the AUTO_INCREMENT column of the rows that are there; zero if none is positive.
Result<Int128> greatestNumber(const ft::Store& store, const Table& table);

} // namespace fernbench::table
