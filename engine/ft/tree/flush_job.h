// One step of moving messages down a tree. It is planned under the forest's lock, carried out
// under none, and installed under the lock again.
//
// A job claims the node whose buffers it reads and the nodes whose buffers it adds to or joins. So
// their pivots and buffers stay as planned, even while jobs further down replace their children.
#pragma once

#include "engine/ft/tree/node.h"

#include <unordered_set>

namespace fernbench::ft {

struct FlushJob {
    enum class Kind {
        Ingest,  ///< From the inbox into the root's buffers.
        ToNode,  ///< From a buffer into its child's buffers; a child that is too wide is split.
        ToLeaf,  ///< From a buffer into its leaf, which may split or vanish.
        Compact, ///< The newest runs of a buffer into one.
        Join,    ///< A child and its right neighbour into one. The inputs are their leaves, if any.
    };

    Kind kind = Kind::Ingest;
    TreeId tree{};
    std::uint64_t incarnation = 0;
    TreeLayout layout;
    /// The node is found again by its least key and its height.
    std::string nodeKey;
    unsigned height = 0;
    std::size_t child = 0;
    std::vector<std::uint64_t> claims;
    /// Whether readers have caused it, directly or by filling a node.
    bool isForReads = false;
    /// No limit calls for it, so it is given up if its inputs cannot be read.
    bool isOptional = false;

    std::vector<RunPtr> inputs; ///< Newest first.
    RunPtr leaf;
    /// The least keys of the second and later buffers or leaves that receive the messages.
    std::vector<std::string> pivots;

    /// A run or null for each receiving buffer; for `ToLeaf`, the leaves in the old one's place.
    std::vector<RunPtr> outputs;
};

using Claims = std::unordered_set<std::uint64_t>;

/// The most urgent job that needs none of the claimed nodes. When `draining`, an inbox is emptied
/// however little it holds. While `replaying`, nodes are let fill to the brim, since larger flushes
/// rewrite fewer leaves, and no runs are merged for readers' sake.
std::optional<FlushJob> planFlush(const Version& version, const Claims& claimed,
                                  const LiveOptions& options, bool draining,
                                  bool replaying = false);

/// A job that reads have paid for on one of the paths, which it takes until it finds one. They pay
/// less while the store `isQuiet`, since no writer loses the time. No other job may be under way.
std::optional<FlushJob> planFlushForReads(const Version& version, const LiveOptions& options,
                                          SlowPaths& paths, bool isQuiet);

/// A job on one child of a node of the tree; for `Ingest`, on its root.
FlushJob makeJob(FlushJob::Kind kind, TreeId id, const Tree& tree, const Node& node,
                 std::size_t child, const LiveOptions& options);

/// Fills in the job's outputs. False if it is given up.
Result<bool> executeFlush(FlushJob& job, RunPool& pool);

struct InstalledFlush {
    Tree tree;
    bool split = false;
};

/// The tree as it is now, with the job's outputs in place of its inputs.
InstalledFlush installFlush(const Tree& tree, const FlushJob& job, RunPool& pool);

} // namespace fernbench::ft
