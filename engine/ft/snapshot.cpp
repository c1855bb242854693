#include "engine/ft/snapshot.h"

#include "engine/ft/tree/path.h"
#include "engine/ft/tree/sorting.h"

namespace fernbench::ft {

bool Snapshot::hasTree(TreeId tree) const {
    return version_->find(tree) != nullptr;
}

std::vector<TreeId> Snapshot::trees() const {
    std::vector<TreeId> ids;
    for (const auto& [id, tree] : version_->trees) {
        if (!isDraft(id)) {
            ids.push_back(id);
        }
    }
    return ids;
}

Result<TreeLayout> Snapshot::layout(TreeId tree) const {
    return FB_TRY(version_->require(tree))->layout;
}

Result<std::optional<std::string>> Snapshot::get(TreeId tree, Bytes key,
                                                 WriteBatch* pending) const {
    const Tree& found = *FB_TRY(version_->require(tree));
    MessageFold fold;
    const std::uint64_t keyHash = checksum(key);
    const PathStep bottom = descend(found, key, 1);
    const Run* leaf = bottom.node->children[bottom.child].leaf.get();
    Status status;
    const auto lookUp = [&](const Run& run) {
        if (status && !fold.isFinal()) {
            status = RunReader::lookUp(run, key, keyHash, &run == leaf, fold);
        }
        if (!run.summary().erased.empty() && run.summary().erased.find(key) != nullptr) {
            fold.addOlder({.kind = MessageKind::Delete});
        }
        return status && !fold.isFinal();
    };
    if (pending != nullptr) {
        pending->foldInto(fold, tree, key);
    }
    if (found.overlay) {
        found.overlay->lookUp(key, found.overlaySequence, fold);
    }
    for (const RunPtr& run : found.uncommitted) {
        lookUp(*run);
    }
    found.arena->lookUp(key, sequence_, fold);
    visitPath(found, key, lookUp);
    FB_TRY(status);
    return fold.takeValue();
}

Result<Cursor> Snapshot::scan(TreeId tree, KeyRange range, Direction direction) const {
    FB_TRY(version_->require(tree));
    return Cursor(version_, sequence_, tree, std::move(range), direction);
}

Result<Snapshot> Snapshot::with(const WriteBatch& pending) const {
    FB_TRY(pending.validate());
    auto version = std::make_shared<Version>(*version_);
    for (const WriteBatch::Section& section : pending.sections()) {
        Tree tree = *FB_TRY(version->require(section.tree));
        tree.settleOverlay();
        RunPool& pool = tree.arena->pool();
        if (RunPtr run = Run::create(pool, sortedBlocks(section, pool.options().blockBytes),
                                     tree.layout, inboxLevel, section.erased)) {
            tree.uncommitted.insert(tree.uncommitted.begin(), std::move(run));
        }
        version->set(section.tree, std::move(tree));
    }
    return Snapshot(std::move(version), sequence_);
}

Snapshot Snapshot::withTreesOf(const Snapshot& later, std::span<const TreeId> trees) const {
    if (trees.empty()) {
        return *this;
    }
    auto version = std::make_shared<Version>(*version_);
    for (const TreeId id : trees) {
        if (const Tree* tree = later.version_->find(id); tree != nullptr && hasTree(id)) {
            version->set(id, *tree);
        }
    }
    return {std::move(version), sequence_};
}

Result<std::string> Snapshot::keyCeiling(TreeId tree) const {
    const Tree& found = *FB_TRY(version_->require(tree));
    const Bytes lastLeaf = lastLeafKeyBefore(found, {});
    Bytes ceiling = std::max({lastLeaf, found.arena->keyBefore({}, 0),
                              found.overlay ? found.overlay->keyBefore({}, 0) : Bytes()});
    const auto raise = [&](const Run& run) {
        ceiling = std::max<Bytes>(ceiling, run.summary().lastKey);
        return true;
    };
    for (const RunPtr& run : found.uncommitted) {
        raise(*run);
    }
    visitPath(found, lastLeaf, raise);
    return std::string(ceiling);
}

Result<std::uint64_t> Snapshot::estimateEntries(TreeId tree) const {
    const Tree& found = *FB_TRY(version_->require(tree));
    const Totals totals = found.totals();
    const std::uint64_t all =
        totals.leafEntries + totals.bufferedMessages + found.arena->messages();
    return all - std::min(all, 2 * totals.deletes);
}

} // namespace fernbench::ft
