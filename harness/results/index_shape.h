// The picture of one index at one moment, for either kind of tree.
#pragma once

#include "harness/results/format.h"

#include <cstdint>
#include <span>
#include <vector>

namespace fernbench::results {

/// A node, or a bin of neighbouring nodes. Sizes are the bin's sums.
struct ShapeCell {
    /// Where it lies among the index's data, as shares of the whole.
    double start = 0;
    double width = 1;
    double nodes = 1;
    double bytes = absent;      ///< Uncompressed entries of a leaf, or buffers of an internal node.
    double capacity = absent;   ///< The bytes at which it flushes or splits.
    double dirtyBytes = absent; ///< The part of `bytes` that is in memory alone.
    double diskBytes = absent;
    double bytesAbove = absent;        ///< Waiting for it in its parent's buffer.
    double secondsSinceFlush = absent; ///< Since that buffer was last flushed into it.
    double cachedBytes = absent; ///< The part of `bytes` that is on disk and also in the cache.
};

struct IndexShape {
    std::string name;       ///< "table.index"
    bool buffered = false;  ///< A fractal tree, rather than a B-tree of pages.
    bool estimated = false; ///< Whether the height is computed, rather than read from the tree.
    /// From the root to the leaves.
    std::vector<std::vector<ShapeCell>> levels;
};

/// A trial's indexes at one moment, packed until they are looked at.
struct ShapeFrame {
    double seconds = 0;
    std::string packed;
};

/// Merges neighbours until no more than `limit` cells are left.
std::vector<ShapeCell> binned(std::span<const ShapeCell> cells, std::size_t limit);

/// A whole level as one cell.
ShapeCell totalOf(const std::vector<ShapeCell>& level);

} // namespace fernbench::results
