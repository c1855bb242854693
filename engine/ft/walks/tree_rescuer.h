// Reads a tree past its damage, and tells which entries that leaves in doubt.
#pragma once

#include "engine/ft/damaged_store.h"
#include "engine/ft/tree/node.h"

namespace fernbench::ft {

/// As `DamagedStore::read`. The tree's arena must be empty.
Result<SalvagedTree> rescueTree(const Tree& tree, bool keepsDoubtful,
                                const DamagedStore::Visit& visit, const Progress& progress);

} // namespace fernbench::ft
