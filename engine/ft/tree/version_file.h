// Writes a version's nodes to the data file and reads them back. docs/format.md has the layout.
//
// Each node and the list of trees are written twice, on pages that follow one another, since all
// that lies beneath one would be lost with it.
#pragma once

#include "engine/ft/storage/superblock.h"
#include "engine/ft/store.h"
#include "engine/ft/tree/node.h"

namespace fernbench::ft {

/// A version on disk. While this lives, none of its space is reused.
struct StoredVersion {
    DirectoryLocation directory;
    std::vector<ExtentPtr> extents;
};

struct LoadedVersion {
    VersionPtr version;
    StoredVersion stored;
    /// Those of which the other copy is whole.
    std::vector<Damage> damagedCopies;
};

std::vector<RunPtr> dirtyRuns(const Version& version);

/// Writes what is not yet written, children first. Arenas are left out, and nothing is synced.
Result<StoredVersion> writeVersion(const Version& version, RunPool& pool);

/// What becomes of a node of which no copy can be read.
enum class BadNode {
    Fails,
    /// A lost run takes its place. The space beneath it looks free, so nothing may be written.
    IsLost,
};

/// Reads all the nodes, but no run. One that lacks two whole copies counts as unwritten, so the
/// next checkpoint mends it.
Result<LoadedVersion> readVersion(const DirectoryLocation& directory, RunPool& pool,
                                  BadNode badNode);

} // namespace fernbench::ft
