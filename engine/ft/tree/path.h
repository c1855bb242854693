// The runs that lie between a tree's top and one of its leaves.
#pragma once

#include "engine/ft/tree/node.h"

#include <algorithm>

namespace fernbench::ft {

/// Visits the runs beneath the arena that may hold `key`, newest first, until `visit` returns
/// false. Its second argument says whether the run is the leaf.
template <typename Visit>
void visitPath(const Tree& tree, Bytes key, const Visit& visit) {
    const auto visitAll = [&](const std::vector<RunPtr>& runs) {
        return std::ranges::all_of(runs, [&](const RunPtr& run) { return visit(*run, false); });
    };
    bool more = visitAll(tree.inbox);
    for (const Node* node = tree.root.get(); more && node != nullptr;) {
        const Child& child = node->children[node->childFor(key)];
        more = visitAll(child.buffer) && (!child.leaf || visit(*child.leaf, true));
        node = child.node.get();
    }
}

/// The place of a key at one height of a tree.
struct PathStep {
    const Node* node = nullptr;
    std::size_t child = 0;
    Bytes nextKey; ///< The least key of the next child at that height; empty if there is none.
};

/// The root must be at least that high.
inline PathStep descend(const Tree& tree, Bytes key, unsigned height) {
    PathStep step{tree.root.get()};
    while (true) {
        step.child = step.node->childFor(key);
        if (step.child + 1 < step.node->children.size()) {
            step.nextKey = step.node->children[step.child + 1].lowKey;
        }
        if (step.node->height == height) {
            return step;
        }
        step.node = step.node->children[step.child].node.get();
    }
}

/// The least key of the last leaf that begins before `end`; of the last of all if that is empty.
inline Bytes lastLeafKeyBefore(const Tree& tree, Bytes end) {
    const Child* child = nullptr;
    for (const Node* node = tree.root.get(); node != nullptr; node = child->node.get()) {
        child = &*std::prev(std::partition_point(
            node->children.begin() + 1, node->children.end(),
            [&](const Child& one) { return end.empty() || one.lowKey < end; }));
    }
    return child->lowKey;
}

} // namespace fernbench::ft
