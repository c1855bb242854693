// Uncommitted writes that are kept in key order, so that a view of them needs no sort.
#pragma once

#include "engine/ft/store.h"

#include <map>

namespace fernbench::ft {

class Arena;

/// One thread at a time may use it. Its snapshots may outlive it.
class Overlay {
public:
    explicit Overlay(Store& store) : store_(&store) {}

    void add(TreeId tree, const Message& message);
    /// The messages that it has for a tree.
    std::size_t count(TreeId tree) const;
    /// Keeps a tree's first `count` messages. The others leave its snapshots too.
    void rewind(TreeId tree, std::size_t count);
    void clear() { layers_.clear(); }
    /// Whether most of its memory is held by messages that were taken back.
    bool isMostlyWaste() const;

    /// `base` with the messages so far on top, for the trees that it has.
    Snapshot over(const Snapshot& base) const;
    /// The same in a form that can go to disk, and that `rewind` leaves alone. It costs a copy.
    Result<Snapshot> settledOver(const Snapshot& base) const;

private:
    struct Layer {
        std::shared_ptr<Arena> arena;
        std::uint64_t sequence = 0;
        /// Each message's key, and the bytes of it and of those before it.
        std::vector<std::pair<Bytes, std::uint64_t>> added;
    };

    std::shared_ptr<Version> versionOver(const Snapshot& base) const;

    Store* store_;
    std::map<TreeId, Layer> layers_;
};

} // namespace fernbench::ft
