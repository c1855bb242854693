// The trees as unchanging values. A change copies the path from the root, so a reader, a
// checkpoint or a picture holds on to one version and takes no further lock.
#pragma once

#include "engine/ft/tree/arena.h"

namespace fernbench::ft {

struct Node;
using NodePtr = std::shared_ptr<const Node>;

/// A buffer with more runs than this has some of them merged, to bound the cost of a read.
constexpr std::size_t bufferRunLimit = 6;

struct Child {
    /// The least key that belongs here. A first child has its parent's.
    std::string lowKey;
    /// Messages on their way to this child, newest run first.
    std::vector<RunPtr> buffer;
    NodePtr node; ///< If the parent's height is above one.
    RunPtr leaf;  ///< Otherwise; null while the leaf is empty.
    std::optional<TimePoint> flushed;
};

struct Node {
    /// Computes the totals below.
    static NodePtr make(std::uint64_t id, unsigned height, std::vector<Child> children,
                        const Options& options);

    std::size_t childFor(Bytes key) const;

    /// Stays the same when the node is copied.
    std::uint64_t id = 0;
    /// One for a parent of leaves.
    unsigned height = 1;
    std::vector<Child> children;

    std::uint64_t bufferBytes = 0;
    std::uint64_t subtreeBufferBytes = 0;
    /// Whether this node or one beneath it is over a limit.
    bool needsWork = false;

    /// Where a checkpoint wrote this very copy. Only checkpoints touch these, one at a time.
    mutable ExtentPtr extent;
    mutable Location location;
};

/// From newest to oldest, a tree's messages lie in the arena, the inbox and the nodes.
struct Tree {
    TreeLayout layout;
    std::shared_ptr<Arena> arena;
    /// Runs that are not yet cut by the root's pivots, newest first.
    std::vector<RunPtr> inbox;
    NodePtr root;
};

struct Version {
    /// By id; null where there is none.
    std::vector<std::shared_ptr<const Tree>> trees;

    const Tree* find(TreeId id) const {
        const auto index = static_cast<std::size_t>(id);
        return index < trees.size() ? trees[index].get() : nullptr;
    }
    Result<const Tree*> require(TreeId id) const;
    void set(TreeId id, Tree tree);
};

using VersionPtr = std::shared_ptr<const Version>;

/// An id that no other node in this process has had.
std::uint64_t newNodeId();

} // namespace fernbench::ft
