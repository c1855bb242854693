// Writes a version's nodes to the data file and reads them back. docs/format.md has the layout.
#pragma once

#include "engine/ft/tree/node.h"

namespace fernbench::ft {

/// A version on disk. While this lives, none of its space is reused.
struct StoredVersion {
    Location directory;
    std::vector<ExtentPtr> extents;
};

struct LoadedVersion {
    VersionPtr version;
    StoredVersion stored;
};

std::vector<RunPtr> dirtyRuns(const Version& version);

/// Writes what is not yet written, children first. Arenas are left out, and nothing is synced.
Result<StoredVersion> writeVersion(const Version& version, RunPool& pool);

/// What becomes of a node that cannot be read.
enum class BadNode {
    Fails,
    /// A lost run takes its place. The space beneath it looks free, so nothing may be written.
    IsLost,
};

/// Reads all the nodes, but no run.
Result<LoadedVersion> readVersion(const Location& directory, RunPool& pool, BadNode badNode);

} // namespace fernbench::ft
