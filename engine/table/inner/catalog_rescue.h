// What can be read of a damaged store's catalog.
#pragma once

#include "engine/ft/damaged_store.h"
#include "engine/table/inner/catalog_entries.h"

namespace fernbench::table {

/// False for a store of plain trees. If the mark is lost, the first entry that is left decides.
/// If none is left, it holds tables only if it has the spare catalog.
bool holdsTables(const ft::DamagedStore& store);

struct RescuedCatalog {
    CatalogEntries entries;
    /// None if either of its two trees is whole.
    std::vector<ft::LostKeys> lost;
};

Result<RescuedCatalog> rescueCatalog(const ft::DamagedStore& store);

} // namespace fernbench::table
