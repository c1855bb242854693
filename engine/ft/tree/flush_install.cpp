// Puts a finished flush into the current tree, by copying the path down to its node.
#include "engine/ft/tree/flush_job.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

using Children = std::vector<Child>;

class Installer {
public:
    Installer(const FlushJob& job, const LiveOptions& options) : job_(job), options_(options) {}

    bool split() const { return split_; }

    NodePtr rebuild(const Node& node) {
        Children children = node.children;
        if (node.height > job_.height) {
            Child& onPath = children[node.childFor(job_.nodeKey)];
            onPath.node = rebuild(*onPath.node);
        } else {
            FB_CHECK(node.id == job_.claims.front());
            change(children);
        }
        return Node::make(node.id, node.height, std::move(children), options_);
    }

private:
    void change(Children& children) {
        const auto position = children.begin() + static_cast<std::ptrdiff_t>(job_.child);
        if (job_.kind == FlushJob::Kind::Ingest) {
            receive(children);
        } else if (job_.kind == FlushJob::Kind::Compact) {
            auto& buffer = position->buffer;
            buffer.erase(buffer.begin() + 1, buffer.begin() + std::ssize(job_.inputs));
            buffer.front() = job_.outputs.front();
        } else if (job_.kind == FlushJob::Kind::Join) {
            join(position[0], position[1]);
            children.erase(position + 1);
        } else {
            FB_CHECK(position->buffer == job_.inputs);
            Children parts = position->node ? nodesAfterFlush(*position->node) : leavesAfterFlush();
            split_ = parts.size() > 1;
            if (parts.empty() && children.size() == 1) {
                parts.emplace_back();
            }
            const TimePoint now = options_.clock->now();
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
            Children all = left.node->children;
            all.insert(all.end(), right.node->children.begin(), right.node->children.end());
            left.node = Node::make(left.node->id, left.node->height, std::move(all), options_);
        } else {
            left.leaf = job_.outputs.front();
        }
    }

    void receive(Children& children) const {
        FB_CHECK(children.size() == job_.outputs.size());
        for (std::size_t i = 0; i < children.size(); ++i) {
            if (job_.outputs[i]) {
                children[i].buffer.insert(children[i].buffer.begin(), job_.outputs[i]);
            }
        }
    }

    Children nodesAfterFlush(const Node& node) const {
        Children all = node.children;
        receive(all);
        return groupIntoNodes(all, options_.fanout, node.id, node.height, options_);
    }

    Children leavesAfterFlush() const {
        Children parts;
        for (const RunPtr& leaf : job_.outputs) {
            parts.push_back({.lowKey = leaf->summary().firstKey, .leaf = leaf});
        }
        return parts;
    }

    const FlushJob& job_;
    const LiveOptions& options_;
    bool split_ = false;
};

} // namespace

InstalledFlush installFlush(const Tree& tree, const FlushJob& job, const LiveOptions& options) {
    Installer installer(job, options);
    Tree changed = tree;
    changed.root = installer.rebuild(*tree.root);
    if (job.kind == FlushJob::Kind::Ingest) {
        changed.inbox.resize(changed.inbox.size() - job.inputs.size());
    }
    // A root that is too wide gets a parent, and is then split like any other child. Only a job
    // that has claimed the root may do this: an ingest under way must find it still the root.
    if (job.height == tree.root->height && changed.root->children.size() > options.fanout) {
        changed.root = Node::make(newId(), job.height + 1, {Child{.node = changed.root}}, options);
    }

    // Likewise, a root with a lone child gives way to it only in a job that has claimed both.
    if (const Children& top = changed.root->children; job.kind == FlushJob::Kind::ToNode &&
                                                      job.height == changed.root->height &&
                                                      top.size() == 1) {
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
