// The two trees of the catalog as wholes: the mark that they begin with, and the making of the
// spare.
#pragma once

#include "engine/table/inner/catalog_entries.h"

namespace fernbench::table {

/// Tells a database's catalog from a tree 0 that somebody else made in the store.
void putCatalogMark(ft::WriteBatch& batch);
/// Fails if there is a catalog, and damage hides the mark in each of its trees.
Result<bool> hasCatalogMark(const ft::Snapshot& snapshot);

/// Makes the spare as a copy of the catalog, unless there is one.
Status addSpareCatalog(const ft::Snapshot& snapshot, ft::WriteBatch& batch);

} // namespace fernbench::table
