// Chooses the next job.
#include "engine/ft/tree/flush_job.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

using Kind = FlushJob::Kind;

/// With more trees than this to work on, the others wait their turn.
constexpr std::size_t consideredTrees = 64;

struct Candidate {
    double urgency = 0;
    Kind kind = Kind::Ingest;
    TreeId tree{};
    const Node* node = nullptr;
    std::size_t child = 0;
};

double share(std::uint64_t amount, std::uint64_t limit) {
    return static_cast<double>(amount) / static_cast<double>(limit);
}

class Planner {
public:
    Planner(const Claims& claimed, const LiveOptions& options, bool replaying)
        : claimed_(claimed), options_(options), replaying_(replaying) {}

    const Candidate& best() const { return best_; }

    void considerInbox(TreeId id, const Tree& tree, std::uint64_t dueBytes) {
        const std::uint64_t bytes = rawBytes(tree.inbox);
        if ((bytes >= dueBytes || tree.isInboxInTheWay()) && canReceive(*tree.root)) {
            offer({1 + share(bytes, 8 * options_.nodeBytes), Kind::Ingest, id, tree.root.get()});
        }
    }

    void considerLoneChild(TreeId id, const Tree& tree) {
        if (const Node& root = *tree.root;
            tree.hasLoneChild() && isFree(root) && isFree(*root.children[0].node)) {
            offer({tidyingUrgency, Kind::ToNode, id, &root, 0});
        }
    }

    void considerSubtree(TreeId id, const Node& node) {
        if (node.urgency <= best_.urgency) {
            return;
        }
        if (isFree(node)) {
            considerNode(id, node);
        }
        for (const Child& child : node.children) {
            if (child.node) {
                considerSubtree(id, *child.node);
            }
        }
    }

private:
    bool isFree(const Node& node) const { return !claimed_.contains(node.id); }
    bool canReceive(const Node& node) const { return isFree(node) && node.hasRoom(options_); }

    void offer(const Candidate& candidate) {
        if (candidate.urgency > best_.urgency) {
            best_ = candidate;
        }
    }

    void considerTidying(TreeId id, const Node& node, std::size_t i) {
        const Child& child = node.children[i];
        if (hidesMuch(child.buffer, child.totals()) && (!child.node || canReceive(*child.node))) {
            offer({tidyingUrgency, child.node ? Kind::ToNode : Kind::ToLeaf, id, &node, i});
        }
        if (i + 1 < node.children.size() && shouldJoin(child, node.children[i + 1], options_) &&
            (!child.node || (isFree(*child.node) && isFree(*node.children[i + 1].node)))) {
            offer({tidyingUrgency, Kind::Join, id, &node, i});
        }
    }

    void considerNode(TreeId id, const Node& node) {
        std::size_t heaviest = 0;
        std::uint64_t heaviestBytes = 0;
        for (std::size_t i = 0; i < node.children.size(); ++i) {
            const Child& child = node.children[i];
            if (const std::uint64_t bytes = rawBytes(child.buffer); bytes > heaviestBytes) {
                heaviest = i;
                heaviestBytes = bytes;
            }
            if (child.node && child.node->children.size() > options_.fanout &&
                isFree(*child.node)) {
                offer({splitUrgency, Kind::ToNode, id, &node, i});
            }
            considerTidying(id, node, i);
            if (child.buffer.size() > bufferRunLimit * (replaying_ ? 4 : 1)) {
                offer({mergingUrgency(child.buffer.size()), Kind::Compact, id, &node, i});
            }
        }
        const NodePtr& receiver = node.children[heaviest].node;
        const bool isFull =
            replaying_ ? !node.hasRoom(options_) : node.bufferBytes > options_.nodeBytes;
        if (isFull && (!receiver || canReceive(*receiver))) {
            offer({node.flushingUrgency(options_), receiver ? Kind::ToNode : Kind::ToLeaf, id,
                   &node, heaviest});
        }
    }

    const Claims& claimed_;
    const LiveOptions& options_;
    bool replaying_;
    Candidate best_;
};

std::vector<std::string> pivotsOf(const Node& node) {
    std::vector<std::string> pivots;
    for (std::size_t i = 1; i < node.children.size(); ++i) {
        pivots.push_back(node.children[i].lowKey);
    }
    return pivots;
}

/// The oldest runs, up to about a node's worth.
std::vector<RunPtr> runsToIngest(const std::vector<RunPtr>& inbox, const LiveOptions& options) {
    auto first = inbox.end();
    for (std::uint64_t bytes = 0; first != inbox.begin() && bytes < options.nodeBytes;) {
        bytes += rawBytes(*--first);
    }
    return {first, inbox.end()};
}

/// The newest runs, as long as the next is not much larger than they are together. So a message is
/// merged again only when its run at least grows by half.
std::vector<RunPtr> runsToCompact(const std::vector<RunPtr>& buffer) {
    auto end = buffer.begin();
    for (std::uint64_t bytes = 0;
         end != buffer.end() && (end - buffer.begin() < 2 || rawBytes(*end) <= 2 * bytes);) {
        bytes += rawBytes(*end++);
    }
    return {buffer.begin(), end};
}

} // namespace

std::optional<FlushJob> planFlush(const Version& version, const Claims& claimed,
                                  const LiveOptions& options, bool draining, bool replaying) {
    Planner planner(claimed, options, replaying);
    const std::uint64_t dueBytes =
        draining ? 1 : std::min(options.nodeBytes / 2, options.memoryBytes / 64);
    std::size_t considered = 0;
    version.trees.visitBusy(dueBytes, [&](TreeId id, const Tree& tree) {
        planner.considerInbox(id, tree, dueBytes);
        planner.considerLoneChild(id, tree);
        planner.considerSubtree(id, *tree.root);
        return ++considered < consideredTrees || planner.best().node == nullptr;
    });
    const Candidate& best = planner.best();
    if (best.node == nullptr) {
        return std::nullopt;
    }
    return makeJob(best.kind, best.tree, *version.find(best.tree), *best.node, best.child, options);
}

FlushJob makeJob(Kind kind, TreeId id, const Tree& tree, const Node& node, std::size_t child,
                 const LiveOptions& options) {
    FlushJob job{.kind = kind,
                 .tree = id,
                 .incarnation = tree.incarnation,
                 .layout = tree.layout,
                 .nodeKey = node.children[0].lowKey,
                 .height = node.height,
                 .child = child,
                 .claims = {node.id}};
    const Child& subject = node.children[child];
    switch (kind) {
    case Kind::Ingest:
        job.inputs = runsToIngest(tree.inbox, options);
        job.pivots = pivotsOf(node);
        break;
    case Kind::ToNode:
        job.inputs = subject.buffer;
        job.pivots = pivotsOf(*subject.node);
        job.claims.push_back(subject.node->id);
        break;
    case Kind::ToLeaf:
        job.inputs = subject.buffer;
        job.leaf = subject.leaf;
        break;
    case Kind::Compact:
        job.inputs = runsToCompact(subject.buffer);
        break;
    case Kind::Join:
        for (const Child* one : {&subject, &node.children[child + 1]}) {
            if (one->node) {
                job.claims.push_back(one->node->id);
            } else if (one->leaf) {
                job.inputs.push_back(one->leaf);
            }
        }
        break;
    }
    return job;
}

} // namespace fernbench::ft
