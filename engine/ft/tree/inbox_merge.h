// Keeps the inboxes short while a log is replayed into a store that cannot flush.
#pragma once

#include "engine/ft/tree/forest.h"

namespace fernbench::ft {

/// Merges the newest runs of the batch's trees, if they are many. It touches only runs that are in
/// memory, so it meets no damage. No other thread may use the forest.
Status mergeInboxes(Forest& forest, RunPool& pool, const WriteBatch& batch);

} // namespace fernbench::ft
