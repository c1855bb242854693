#include "engine/ft/walks/shape.h"

namespace fernbench::ft {
namespace {

void count(NodeShape& shape, const RunPtr& run) {
    shape.bytes += rawBytes(run);
    if (run->isWritten()) {
        shape.diskBytes += run->extent() ? run->extent()->range().length : 0;
        shape.cachedBytes +=
            std::min<std::uint64_t>(rawBytes(run), run->pool().cache().bytesOf(run->id()));
    } else {
        shape.dirtyBytes += rawBytes(run);
    }
}

/// Adds a child and all beneath it. Positions are in bytes for now; `end` is how far they reach.
void describe(const Child& child, std::size_t depth, double& end, TreeShape& tree) {
    NodeShape shape{.start = end, .bytesAbove = rawBytes(child.buffer), .flushed = child.flushed};
    if (child.node) {
        for (const Child& below : child.node->children) {
            for (const RunPtr& run : below.buffer) {
                count(shape, run);
            }
            describe(below, depth + 1, end, tree);
        }
    } else {
        if (child.leaf) {
            count(shape, child.leaf);
        }
        end += static_cast<double>(shape.bytes + 1);
    }
    shape.width = end - shape.start;
    tree.levels[depth].push_back(shape);
}

} // namespace

TreeShape shapeOf(const Tree& tree) {
    TreeShape shape;
    shape.levels.resize(tree.root->height + 1);
    double total = 0;
    describe({.buffer = tree.inbox, .node = tree.root}, 0, total, shape);
    shape.levels.front().front().bytesAbove += tree.arena->bytes();
    for (auto& level : shape.levels) {
        for (NodeShape& node : level) {
            node.start /= total;
            node.width /= total;
        }
    }
    return shape;
}

} // namespace fernbench::ft
