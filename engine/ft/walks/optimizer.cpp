#include "engine/ft/walks/optimizer.h"

#include "engine/ft/snapshot.h"
#include "engine/ft/tree/path.h"
#include "engine/ft/tree/store_parts.h"

#include <thread>

namespace fernbench::ft {
namespace {

using Kind = FlushJob::Kind;

/// A move can leave gaps that let a further one go lower.
constexpr int packingRounds = 3;

/// The same nodes, which the next checkpoint will write again.
NodePtr unwrittenCopy(const Node& node, RunPool& pool) {
    std::vector<Child> children = node.children;
    for (Child& child : children) {
        child.node = child.node ? unwrittenCopy(*child.node, pool) : nullptr;
    }
    return Node::make(node.id, node.height, std::move(children), pool);
}

class Optimizer {
public:
    explicit Optimizer(StoreParts& parts) : parts_(parts) {}

    Status run(const Progress& progress) {
        FB_TRY(sweepAll(partOf(progress, 0, 0.7)));
        for (int round = 0; round < packingRounds; ++round) {
            FB_TRY(checkpoint());
            packedEnd_ = parts_.data->space().packedEnd();
            FB_TRY(sweepAll(partOf(progress, 0.7 + 0.1 * round, 0.8 + 0.1 * round)));
            const std::lock_guard lock(parts_.commitMutex);
            parts_.forest->edit([&](Version& version) {
                for (const TreeMap::Entry& entry : version.trees) {
                    Tree tree = *entry.second;
                    tree.root = unwrittenCopy(*tree.root, *parts_.pool);
                    version.set(entry.first, std::move(tree));
                }
            });
        }
        FB_TRY(checkpoint());
        return report(progress, 1);
    }

private:
    Status checkpoint() const {
        FB_TRY(parts_.upkeep->health());
        FB_TRY(parts_.upkeep->watch(parts_.checkpointer->checkpointNow()));
        return parts_.upkeep->watch(parts_.data->discardFree(pageBytes));
    }

    /// Does the job that `plan` gives for the tree as it then is, once its nodes are free.
    Status flush(TreeId id, const std::function<std::optional<FlushJob>(const Tree&)>& plan) const {
        for (bool busy = true; busy;
             std::this_thread::sleep_for(std::chrono::microseconds(busy ? 500 : 0))) {
            FB_TRY(parts_.upkeep->admit());
            FB_TRY(parts_.upkeep->watch(
                parts_.forest->flush([&](const Version& version, const Claims& claimed) {
                    const Tree* tree = version.find(id);
                    std::optional<FlushJob> job = tree != nullptr ? plan(*tree) : std::nullopt;
                    busy = job && std::ranges::any_of(job->claims, [&](std::uint64_t node) {
                               return claimed.contains(node);
                           });
                    return busy ? std::nullopt : job;
                })));
        }
        return {};
    }

    bool liesTooFar(const RunPtr& leaf) const {
        return leaf && leaf->isWritten() && leaf->extent()->range().offset >= packedEnd_;
    }

    Status sweepLevel(TreeId id, unsigned height, const std::string& lastKey,
                      const std::function<Status()>& afterChild) const {
        for (std::string key, next;; key = std::exchange(next, {})) {
            FB_TRY(flush(id, [&](const Tree& tree) -> std::optional<FlushJob> {
                if (height > tree.root->height) {
                    return std::nullopt;
                }
                const PathStep step = descend(tree, key, height);
                next = step.nextKey;
                const Child& child = step.node->children[step.child];
                if (child.buffer.empty() && !liesTooFar(child.leaf)) {
                    return std::nullopt;
                }
                return makeJob(child.node ? Kind::ToNode : Kind::ToLeaf, id, tree, *step.node,
                               step.child, parts_.options);
            }));
            FB_TRY(afterChild());
            if (next.empty() || next > lastKey) {
                return {};
            }
        }
    }

    Status sweepTree(TreeId id, const Forest::Pinned& start,
                     const std::function<Status()>& afterChild) const {
        const Tree& before = *start.version->find(id);
        for (std::size_t left = before.inbox.size(); left > 0; --left) {
            FB_TRY(flush(id, [&](const Tree& tree) {
                return tree.inbox.empty() ? std::nullopt
                                          : std::optional(makeJob(Kind::Ingest, id, tree,
                                                                  *tree.root, 0, parts_.options));
            }));
        }
        unsigned height = 0;
        FB_TRY(flush(id, [&](const Tree& tree) {
            height = tree.root->height;
            return std::nullopt;
        }));
        const std::string lastKey = FB_TRY(Snapshot(start.version, start.sequence).keyCeiling(id));
        for (; height > 0; --height) {
            FB_TRY(sweepLevel(id, height, lastKey, afterChild));
        }
        return {};
    }

    Status sweepAll(const Progress& progress) const {
        std::vector<TreeId> ids;
        double leaves = 0;
        {
            const VersionPtr version = parts_.forest->pin().version;
            for (const auto& [id, tree] : version->trees) {
                ids.push_back(id);
                leaves += static_cast<double>(tree->totals().leaves);
            }
        }
        double done = 0;
        for (const TreeId id : ids) {
            std::unique_lock lock(parts_.commitMutex);
            const Forest::Pinned start = parts_.forest->sealArenas();
            lock.unlock();
            if (start.version->find(id) != nullptr) {
                FB_TRY(sweepTree(id, start, [&] { return report(progress, ++done, leaves); }));
            }
        }
        // What is left is the joining and splitting of nodes.
        while (--done > -16 && parts_.upkeep->step()) {
        }
        return {};
    }

    StoreParts& parts_;
    std::uint64_t packedEnd_ = UINT64_MAX;
};

} // namespace

Status optimize(StoreParts& parts, const Progress& progress) {
    const std::lock_guard lock(parts.optimizerMutex);
    parts.data->space().setPacking(true);
    Status status = Optimizer(parts).run(progress);
    parts.data->space().setPacking(false);
    return status;
}

} // namespace fernbench::ft
