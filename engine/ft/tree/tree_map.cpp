// A treap: a search tree by id, and a heap by the id's hash, which keeps it shallow. Each link sums
// up those beneath it.
#include "engine/ft/tree/tree_map.h"

#include "engine/ft/tree/node.h"

namespace fernbench::ft {

struct TreeMap::Link {
    struct Figures {
        std::size_t trees = 0;
        std::uint64_t inboxBytes = 0;
        std::uint64_t largestInboxBytes = 0;
        bool needsWork = false;

        bool isBusy(std::uint64_t leastInboxBytes) const {
            return needsWork || largestInboxBytes >= leastInboxBytes;
        }
    };

    Entry entry;
    Figures own;
    LinkPtr lower;
    LinkPtr higher;
    Figures all;

    TreeId id() const { return entry.first; }
    std::uint64_t rank() const {
        return checksum({reinterpret_cast<const char*>(&entry.first), sizeof(TreeId)});
    }

    /// A copy with other links beneath it.
    LinkPtr over(LinkPtr newLower, LinkPtr newHigher) const {
        Figures sum = own;
        for (const Link* side : {newLower.get(), newHigher.get()}) {
            if (side != nullptr) {
                sum.trees += side->all.trees;
                sum.inboxBytes += side->all.inboxBytes;
                sum.largestInboxBytes =
                    std::max(sum.largestInboxBytes, side->all.largestInboxBytes);
                sum.needsWork |= side->all.needsWork;
            }
        }
        return std::make_shared<const Link>(
            Link{entry, own, std::move(newLower), std::move(newHigher), sum});
    }

    static LinkPtr with(const LinkPtr& top, const Link& added) {
        if (!top || top->id() == added.id()) {
            return top ? added.over(top->lower, top->higher) : added.over({}, {});
        }
        if (added.id() < top->id()) {
            const LinkPtr side = with(top->lower, added);
            return side->rank() > top->rank()
                       ? side->over(side->lower, top->over(side->higher, top->higher))
                       : top->over(side, top->higher);
        }
        const LinkPtr side = with(top->higher, added);
        return side->rank() > top->rank()
                   ? side->over(top->over(top->lower, side->lower), side->higher)
                   : top->over(top->lower, side);
    }

    /// All ids of `low` are below those of `high`.
    static LinkPtr joined(const LinkPtr& low, const LinkPtr& high) {
        if (!low || !high) {
            return low ? low : high;
        }
        return low->rank() > high->rank() ? low->over(low->lower, joined(low->higher, high))
                                          : high->over(joined(low, high->lower), high->higher);
    }

    static LinkPtr without(const LinkPtr& top, TreeId id) {
        if (!top || top->id() == id) {
            return top ? joined(top->lower, top->higher) : nullptr;
        }
        return id < top->id() ? top->over(without(top->lower, id), top->higher)
                              : top->over(top->lower, without(top->higher, id));
    }

    static bool visitBusy(const Link* top, std::uint64_t leastInboxBytes,
                          const std::function<bool(TreeId, const Tree&)>& visit) {
        return top == nullptr || !top->all.isBusy(leastInboxBytes) ||
               (visitBusy(top->lower.get(), leastInboxBytes, visit) &&
                (!top->own.isBusy(leastInboxBytes) || visit(top->id(), *top->entry.second)) &&
                visitBusy(top->higher.get(), leastInboxBytes, visit));
    }
};

TreeMap::Iterator::Iterator(LinkPtr root) : root_(std::move(root)) {
    for (const Link* link = root_.get(); link != nullptr; link = link->lower.get()) {
        entry_ = &link->entry;
    }
}

TreeMap::Iterator& TreeMap::Iterator::operator++() {
    const TreeId after = std::exchange(entry_, nullptr)->first;
    for (const Link* link = root_.get(); link != nullptr;) {
        const bool isLater = link->id() > after;
        entry_ = isLater ? &link->entry : entry_;
        link = (isLater ? link->lower : link->higher).get();
    }
    return *this;
}

std::size_t TreeMap::size() const {
    return root_ ? root_->all.trees : 0;
}

std::uint64_t TreeMap::inboxBytes() const {
    return root_ ? root_->all.inboxBytes : 0;
}

const TreeMap::Entry* TreeMap::find(TreeId id) const {
    const Link* link = root_.get();
    while (link != nullptr && link->id() != id) {
        link = (id < link->id() ? link->lower : link->higher).get();
    }
    return link != nullptr ? &link->entry : nullptr;
}

void TreeMap::set(TreeId id, std::shared_ptr<const Tree> tree) {
    const std::uint64_t bytes = rawBytes(tree->inbox);
    const Link::Figures own{1, bytes, bytes, tree->needsWork()};
    root_ = Link::with(root_, {{id, std::move(tree)}, own});
}

void TreeMap::remove(TreeId id) {
    root_ = Link::without(root_, id);
}

void TreeMap::visitBusy(std::uint64_t leastInboxBytes,
                        const std::function<bool(TreeId, const Tree&)>& visit) const {
    Link::visitBusy(root_.get(), leastInboxBytes, visit);
}

} // namespace fernbench::ft
