// The trees as unchanging values. A change copies the path from the root, so a reader, a
// checkpoint or a picture holds on to one version and takes no further lock.
#pragma once

#include "engine/ft/storage/run.h"
#include "engine/ft/tree/arena.h"
#include "engine/ft/tree/tree_map.h"

namespace fernbench::ft {

struct Node;
using NodePtr = std::shared_ptr<const Node>;

/// A buffer with more runs than this has some of them merged, to bound the cost of a read.
constexpr std::size_t bufferRunLimit = 6;
/// An inbox with this many runs is flushed, however small they are.
constexpr std::size_t inboxRunLimit = 32;

// Urgency is how far over its limit something is: above one, it is due.
constexpr double splitUrgency = 4;
/// For work that only frees space and speeds reads.
constexpr double tidyingUrgency = 1;
/// At first just short of a due flush, which may make the merging needless.
constexpr double mergingUrgency(std::size_t runs) {
    return runs > bufferRunLimit ? static_cast<double>(runs) / (bufferRunLimit + 2) : 0;
}

/// What a subtree holds.
struct Totals {
    std::uint64_t leaves = 0;
    std::uint64_t leafEntries = 0;
    std::uint64_t bufferedBytes = 0;
    std::uint64_t bufferedMessages = 0;
    std::uint64_t deletes = 0;

    void add(const Totals& other);
    void addBuffer(const std::vector<RunPtr>& runs);
};

/// Whether a buffer should go down though it is not full, because reads would otherwise pass over
/// much that is dead: it has a range delete, or it has deletes and those in and beneath it are
/// half as many as the entries in the leaves.
bool hidesMuch(const std::vector<RunPtr>& buffer, Totals beneath);

struct Child {
    /// The least key that belongs here. A first child has its parent's.
    std::string lowKey;
    /// Messages on their way to this child, newest run first.
    std::vector<RunPtr> buffer;
    NodePtr node; ///< If the parent's height is above one.
    RunPtr leaf;  ///< Otherwise; null while the leaf is empty.
    std::optional<TimePoint> flushed;

    /// Without the buffer.
    Totals totals() const;
};

/// Whether each child's least key is above that of the one before it.
bool pivotsRise(const std::vector<Child>& children);

/// Whether two neighbours have shrunk so far that they should be one.
bool shouldJoin(const Child& left, const Child& right, const LiveOptions& options);

struct Node {
    /// Computes the totals below.
    static NodePtr make(std::uint64_t id, unsigned height, std::vector<Child> children,
                        RunPool& pool);

    std::size_t childFor(Bytes key) const;
    /// One that is far over its size takes no more, which passes the pressure up to the writers.
    bool hasRoom(const LiveOptions& options) const { return bufferBytes <= 2 * options.nodeBytes; }
    double flushingUrgency(const LiveOptions& options) const {
        return bufferBytes > options.nodeBytes
                   ? static_cast<double>(bufferBytes) / static_cast<double>(options.nodeBytes)
                   : 0;
    }

    /// Stays the same when the node is copied.
    std::uint64_t id = 0;
    /// One for a parent of leaves.
    unsigned height = 1;
    std::vector<Child> children;

    std::uint64_t bufferBytes = 0;
    Totals totals;
    /// The greatest of this node and those beneath it; zero if none is over or under a limit. So a
    /// search for the most urgent work passes over nearly all of a large tree.
    double urgency = 0;

    ResidentCharge memory;

    /// Where a checkpoint wrote this very copy. Only checkpoints touch these, one at a time.
    mutable ExtentPtr extent;
    mutable Location location;
};

/// Divides children evenly among as few nodes as can hold `most` each. The first node gets `id`.
std::vector<Child> groupIntoNodes(const std::vector<Child>& children, std::size_t most,
                                  std::uint64_t id, unsigned height, RunPool& pool);

/// A number that no other node or tree in this process has had.
std::uint64_t newId();

/// From newest to oldest, a tree's messages lie in `overlay`, `uncommitted`, the arena, the inbox
/// and the nodes.
struct Tree {
    TreeLayout layout;
    std::shared_ptr<Arena> arena;
    /// Runs that are not yet cut by the root's pivots, newest first.
    std::vector<RunPtr> inbox;
    NodePtr root;
    /// These three are only in a writer's private view.
    std::vector<RunPtr> uncommitted;
    std::shared_ptr<const Arena> overlay;
    std::uint64_t overlaySequence = 0;
    /// Tells a flush whether its tree has been replaced while it ran.
    std::uint64_t incarnation = newId();

    /// Without the arena.
    Totals totals() const;
    /// Whether the inbox should be flushed however little it holds.
    bool isInboxInTheWay() const {
        return inbox.size() >= inboxRunLimit || hidesMuch(inbox, root->totals);
    }
    bool hasLoneChild() const { return root->height > 1 && root->children.size() == 1; }
    /// Whether a flush is due for another reason than the inbox's size.
    bool needsWork() const { return root->urgency > 0 || hasLoneChild() || isInboxInTheWay(); }
    /// Moves what it shows of `overlay` into `uncommitted`.
    void settleOverlay();
};

/// Where a tree's draft is kept.
constexpr TreeId draftOf(TreeId tree) {
    return TreeId{static_cast<std::uint64_t>(tree) | treeLimit};
}
constexpr bool isDraft(TreeId tree) {
    return draftOf(tree) == tree;
}

struct Version {
    TreeMap trees;

    const Tree* find(TreeId id) const;
    Result<const Tree*> require(TreeId id) const;
    void set(TreeId id, Tree tree) { trees.set(id, std::make_shared<const Tree>(std::move(tree))); }
    void remove(TreeId id) { trees.remove(id); }
};

using VersionPtr = std::shared_ptr<const Version>;

} // namespace fernbench::ft
