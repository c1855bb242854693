// A version's trees by their ids. Copies share their entries, so a copy takes constant time and a
// change logarithmic time, however many trees a store has.
#pragma once

#include "engine/ft/write_batch.h"

#include <memory>

namespace fernbench::ft {

struct Tree;

class TreeMap {
    struct Link;
    using LinkPtr = std::shared_ptr<const Link>;

public:
    using Entry = std::pair<TreeId, std::shared_ptr<const Tree>>;

    /// Goes in the order of the ids, through the map as it was when the walk began.
    class Iterator {
    public:
        explicit Iterator(LinkPtr root);
        const Entry& operator*() const { return *entry_; }
        Iterator& operator++();
        bool operator==(std::default_sentinel_t /*end*/) const { return entry_ == nullptr; }

    private:
        LinkPtr root_;
        const Entry* entry_ = nullptr;
    };

    Iterator begin() const { return Iterator(root_); }
    static std::default_sentinel_t end() { return {}; }
    std::size_t size() const;
    /// Of all the trees together.
    std::uint64_t inboxBytes() const;

    /// Null if there is none.
    const Entry* find(TreeId id) const;
    void set(TreeId id, std::shared_ptr<const Tree> tree);
    void remove(TreeId id);

    /// Gives the trees that need tidying or have at least so much in their inbox, in order, until
    /// `visit` returns false.
    void visitBusy(std::uint64_t leastInboxBytes,
                   const std::function<bool(TreeId, const Tree&)>& visit) const;

private:
    LinkPtr root_;
};

} // namespace fernbench::ft
