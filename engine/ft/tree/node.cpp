#include "engine/ft/tree/node.h"

#include <algorithm>

namespace fernbench::ft {

NodePtr Node::make(std::uint64_t id, unsigned height, std::vector<Child> children,
                   const Options& options) {
    FB_CHECK(!children.empty());
    auto node = std::make_shared<Node>();
    node->id = id;
    node->height = height;
    for (const Child& child : children) {
        node->bufferBytes += rawBytes(child.buffer);
        node->needsWork |= child.buffer.size() > bufferRunLimit;
        if (child.node) {
            node->subtreeBufferBytes += child.node->subtreeBufferBytes;
            node->needsWork |= child.node->needsWork;
        }
    }
    node->subtreeBufferBytes += node->bufferBytes;
    node->needsWork |= node->bufferBytes > options.nodeBytes || children.size() > options.fanout;
    node->children = std::move(children);
    return node;
}

std::size_t Node::childFor(Bytes key) const {
    const auto after =
        std::partition_point(children.begin() + 1, children.end(),
                             [&](const Child& child) { return child.lowKey <= key; });
    return after - children.begin() - 1;
}

Result<const Tree*> Version::require(TreeId id) const {
    if (const Tree* tree = find(id)) {
        return tree;
    }
    return invalid("there is no tree {}", static_cast<std::uint32_t>(id));
}

void Version::set(TreeId id, Tree tree) {
    const auto index = static_cast<std::size_t>(id);
    trees.resize(std::max(trees.size(), index + 1));
    trees[index] = std::make_shared<const Tree>(std::move(tree));
}

std::uint64_t newNodeId() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

} // namespace fernbench::ft
