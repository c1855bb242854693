// Puts a finished flush into the current tree, by copying the path down to its node. Commits and
// other flushes have gone on since it was planned, so the checks here are of what its claims
// promise.
#include "engine/ft/tree/flush_job.h"

#include <algorithm>
#include <span>

namespace fernbench::ft {
namespace {

using Children = std::vector<Child>;

class Installer {
public:
    Installer(const FlushJob& job, RunPool& pool) : job_(job), pool_(pool) {}

    bool split() const { return split_; }

    NodePtr rebuild(const Node& node) {
        Children children = node.children;
        if (node.height > job_.height) {
            Child& onPath = children[node.childFor(job_.nodeKey)];
            onPath.node = rebuild(*onPath.node);
        } else {
            FB_CHECK(node.id == job_.claims.front());
            change(children);
            FB_CHECK(pivotsRise(children));
        }
        return Node::make(node.id, node.height, std::move(children), pool_);
    }

private:
    void change(Children& children) {
        FB_CHECK(job_.child + (job_.kind == FlushJob::Kind::Join ? 1 : 0) < children.size());
        const auto position = children.begin() + static_cast<std::ptrdiff_t>(job_.child);
        if (job_.kind == FlushJob::Kind::Ingest) {
            receive(children);
        } else if (job_.kind == FlushJob::Kind::Compact) {
            auto& buffer = position->buffer;
            FB_CHECK(std::ranges::mismatch(job_.inputs, buffer).in1 == job_.inputs.end());
            buffer.erase(buffer.begin() + 1, buffer.begin() + std::ssize(job_.inputs));
            buffer.front() = job_.outputs.front();
        } else if (job_.kind == FlushJob::Kind::Join) {
            join(position[0], position[1]);
            children.erase(position + 1);
        } else {
            FB_CHECK(position->buffer == job_.inputs);
            FB_CHECK(position->leaf == job_.leaf);
            Children parts = position->node ? nodesAfterFlush(*position->node) : leavesAfterFlush();
            split_ = parts.size() > 1;
            if (parts.empty() && children.size() == 1) {
                parts.emplace_back();
            }
            const TimePoint now = pool_.options().clock->now();
            for (Child& part : parts) {
                part.flushed = now;
            }
            if (!parts.empty()) {
                parts.front().lowKey = position->lowKey;
            }
            children.insert(children.erase(position), parts.begin(), parts.end());
            children.front().lowKey = job_.nodeKey; // An emptied first leaf hands on its range.
        }
    }

    // The two buffers have no key in common, so the order of their runs does not matter.
    void join(Child& left, const Child& right) const {
        left.buffer.insert(left.buffer.end(), right.buffer.begin(), right.buffer.end());
        if (left.node) {
            FB_CHECK(left.node->id == job_.claims[1] && right.node->id == job_.claims[2]);
            Children all = left.node->children;
            all.insert(all.end(), right.node->children.begin(), right.node->children.end());
            left.node = Node::make(left.node->id, left.node->height, std::move(all), pool_);
        } else {
            left.leaf = job_.outputs.front();
        }
    }

    void receive(Children& children) const {
        FB_CHECK(children.size() == job_.outputs.size());
        FB_CHECK(
            std::ranges::equal(std::span(children).subspan(1), job_.pivots, {}, &Child::lowKey));
        for (std::size_t i = 0; i < children.size(); ++i) {
            if (job_.outputs[i]) {
                children[i].buffer.insert(children[i].buffer.begin(), job_.outputs[i]);
            }
        }
    }

    Children nodesAfterFlush(const Node& node) const {
        FB_CHECK(node.id == job_.claims.back());
        Children all = node.children;
        receive(all);
        return groupIntoNodes(all, pool_.options().fanout, node.id, node.height, pool_);
    }

    Children leavesAfterFlush() const {
        Children parts;
        for (const RunPtr& leaf : job_.outputs) {
            FB_CHECK(leaf->summary().deletes == 0 && leaf->summary().erased.empty());
            parts.push_back(
                {.lowKey = parts.empty() ? "" : job_.pivots[parts.size() - 1], .leaf = leaf});
        }
        return parts;
    }

    const FlushJob& job_;
    RunPool& pool_;
    bool split_ = false;
};

} // namespace

InstalledFlush installFlush(const Tree& tree, const FlushJob& job, RunPool& pool) {
    Installer installer(job, pool);
    Tree changed = tree;
    changed.root = installer.rebuild(*tree.root);
    if (job.kind == FlushJob::Kind::Ingest) {
        FB_CHECK(job.height == tree.root->height);
        FB_CHECK(tree.inbox.size() >= job.inputs.size() &&
                 std::ranges::equal(std::span(tree.inbox).last(job.inputs.size()), job.inputs));
        changed.inbox.resize(changed.inbox.size() - job.inputs.size());
    }
    // A root that is too wide gets a parent, and is then split like any other child. Only a job
    // that has claimed the root may do this: an ingest under way must find it still the root.
    if (job.height == tree.root->height && changed.root->children.size() > pool.options().fanout) {
        changed.root = Node::make(newId(), job.height + 1, {Child{.node = changed.root}}, pool);
    }

    // Likewise, a root with a lone child gives way to it only in a job that has claimed both.
    if (const Children& top = changed.root->children; job.kind == FlushJob::Kind::ToNode &&
                                                      job.height == changed.root->height &&
                                                      top.size() == 1) {
        FB_CHECK(top.front().buffer.empty());
        changed.root = NodePtr(top.front().node);
    }
    const auto markIfReplaced = [&](const RunPtr& run) {
        if (run && std::ranges::find(job.outputs, run) == job.outputs.end()) {
            run->markReplaced();
        }
    };
    std::ranges::for_each(job.inputs, markIfReplaced);
    markIfReplaced(job.leaf);
    return {std::move(changed), installer.split()};
}

} // namespace fernbench::ft
