#include "engine/ft/tree/node.h"

#include "engine/ft/tree/sorting.h"

#include <algorithm>
#include <functional>

namespace fernbench::ft {

void Totals::add(const Totals& other) {
    leaves += other.leaves;
    leafEntries += other.leafEntries;
    bufferedBytes += other.bufferedBytes;
    bufferedMessages += other.bufferedMessages;
    deletes += other.deletes;
}

void Totals::addBuffer(const std::vector<RunPtr>& runs) {
    for (const RunPtr& run : runs) {
        bufferedBytes += run->summary().rawBytes;
        bufferedMessages += run->summary().messages;
        deletes += run->summary().deletes;
    }
}

bool hidesMuch(const std::vector<RunPtr>& buffer, Totals beneath) {
    std::uint64_t deletes = 0;
    for (const RunPtr& run : buffer) {
        if (!run->summary().erased.empty()) {
            return true;
        }
        deletes += run->summary().deletes;
    }
    return deletes > 0 && 2 * (deletes + beneath.deletes) >= beneath.leafEntries;
}

Totals Child::totals() const {
    return node ? node->totals : Totals{1, leaf ? leaf->summary().messages : 0};
}

Totals Tree::totals() const {
    Totals all = root->totals;
    all.addBuffer(inbox);
    return all;
}

void Tree::settleOverlay() {
    if (const auto settled = std::exchange(overlay, nullptr)) {
        RunPool& pool = settled->pool();
        if (RunPtr run =
                Run::create(pool, settled->toBlocks(pool.options().blockBytes, overlaySequence),
                            layout, inboxLevel)) {
            uncommitted.insert(uncommitted.begin(), std::move(run));
        }
    }
}

bool pivotsRise(const std::vector<Child>& children) {
    return std::ranges::adjacent_find(children, std::greater_equal(), &Child::lowKey) ==
           children.end();
}

bool shouldJoin(const Child& left, const Child& right, const LiveOptions& options) {
    if (!left.node) {
        return rawBytes(left.leaf) + rawBytes(right.leaf) < options.leafBytes / 2;
    }
    return std::min(left.node->children.size(), right.node->children.size()) <
           std::max(2U, options.fanout / 4);
}

NodePtr Node::make(std::uint64_t id, unsigned height, std::vector<Child> children, RunPool& pool) {
    const LiveOptions& options = pool.options();
    FB_CHECK(!children.empty());
    auto node = std::make_shared<Node>();
    node->id = id;
    node->height = height;
    std::size_t bytes = sizeof(Node) + children.capacity() * sizeof(Child);
    for (std::size_t i = 0; i < children.size(); ++i) {
        const Child& child = children[i];
        FB_CHECK(child.node ? child.node->height + 1 == height && !child.leaf : height == 1);
        bytes += child.lowKey.capacity() + child.buffer.capacity() * sizeof(RunPtr);
        const Totals beneath = child.totals();
        node->bufferBytes += rawBytes(child.buffer);
        node->totals.add(beneath);
        node->totals.addBuffer(child.buffer);
        const bool isUntidy = hidesMuch(child.buffer, beneath) ||
                              (i > 0 && shouldJoin(children[i - 1], child, options));
        node->urgency =
            std::max({node->urgency, mergingUrgency(child.buffer.size()),
                      isUntidy ? tidyingUrgency : 0, child.node ? child.node->urgency : 0});
    }
    node->urgency = std::max({node->urgency, node->flushingUrgency(options),
                              children.size() > options.fanout ? splitUrgency : 0});
    node->memory.set(pool, bytes);
    node->children = std::move(children);
    return node;
}

std::size_t Node::childFor(Bytes key) const {
    const auto after =
        std::partition_point(children.begin() + 1, children.end(),
                             [&](const Child& child) { return !keyLess(key, child.lowKey); });
    return after - children.begin() - 1;
}

std::vector<Child> groupIntoNodes(const std::vector<Child>& children, std::size_t most,
                                  std::uint64_t id, unsigned height, RunPool& pool) {
    const auto count = static_cast<std::ptrdiff_t>((children.size() + most - 1) / most);
    std::vector<Child> parts;
    for (std::ptrdiff_t i = 0; i < count; ++i) {
        std::vector<Child> share(children.begin() + std::ssize(children) * i / count,
                                 children.begin() + std::ssize(children) * (i + 1) / count);
        Child& part = parts.emplace_back(Child{share.front().lowKey});
        part.node = Node::make(i == 0 ? id : newId(), height, std::move(share), pool);
    }
    return parts;
}

const Tree* Version::find(TreeId id) const {
    const TreeMap::Entry* entry = trees.find(id);
    return entry != nullptr ? entry->second.get() : nullptr;
}

Result<const Tree*> Version::require(TreeId id) const {
    if (const Tree* tree = find(id)) {
        return tree;
    }
    return invalid(ErrorKind::NoSuchTree, "there is no tree {}", static_cast<std::uint64_t>(id));
}

std::uint64_t newId() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

} // namespace fernbench::ft
