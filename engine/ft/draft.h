// A commit of any size: writes go to private copies of their trees, which then replace them.
#pragma once

#include "engine/ft/store.h"

namespace fernbench::ft {

struct Node;
struct Tree;

/// A copy shares all its data with the original, and is flushed and written out like any tree, but
/// its writes are not logged. While it lasts, other commits to the original are refused. Destroying
/// the draft, or a crash, leaves the originals as they were. One thread at a time may use it.
class Draft {
public:
    /// The copies as they were at one moment. While it lives, their disk space is not reused.
    using State = std::vector<std::pair<TreeId, std::shared_ptr<const Tree>>>;

    explicit Draft(Store& store) : store_(&store) {}
    Draft(Draft&& other) noexcept : store_(other.store_), trees_(std::exchange(other.trees_, {})) {}
    Draft& operator=(Draft&&) = delete;
    ~Draft();

    /// The batch may not create or drop a tree.
    Status write(const WriteBatch& batch);
    /// Everything committed so far, with the draft's copies in place of their originals.
    Snapshot snapshot() const;
    bool empty() const { return trees_.empty(); }
    State state() const;
    /// Takes back the writes since one of its states, which makes later ones void.
    void restore(const State& state);
    /// Takes a checkpoint, which holds the copies, and then swaps them in with one small commit.
    /// Pass that to `Store::awaitDurability`.
    Result<CommitId> submit() &&;

private:
    friend class Loader;

    StoreParts& parts() const { return *store_->parts_; }
    /// Makes the tree's copy, unless it has one.
    Status hold(TreeId tree);
    /// Replaces all that the copy holds.
    void setRoot(TreeId tree, std::shared_ptr<const Node> root);

    Store* store_;
    std::vector<TreeId> trees_;
};

} // namespace fernbench::ft
