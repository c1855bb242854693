// What can befall the superblocks of a simulated store.
#pragma once

#include "tests/support/simulated_disk.h"

namespace fernbench::test {

/// Rewrites the superblocks alone, which is enough: that format has no second copies of nodes, and
/// a scenario's blocks are too small to be sliced.
void turnIntoFormatOne(SimulatedDisk& disk);

/// Spoils one copy, unless the other is damaged already.
void rotASuperblock(SimulatedDisk& disk, unsigned copy);

/// Chains of openings and checkpoints with no store around them, so that a torn copy, several
/// failed syncs and a power loss often meet. Every second chain is turned into format 1 at each
/// loss. Returns how often the power was lost.
Result<int> surviveSuperblockFaults(int chains, const SimulatedDisk::OnSync& onSync);

} // namespace fernbench::test
