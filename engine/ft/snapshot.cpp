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
    if (pending != nullptr) {
        pending->foldInto(fold, tree, key);
    }
    RunPool& pool = found.arena->pool();
    PointRead read(pool, key, fold);
    Status status;
    const auto lookUp = [&](const Run& run, bool isLeaf) {
        if (status && !fold.isFinal()) {
            status = read.search(run, isLeaf);
        }
        if (!run.summary().erased.empty() && run.summary().erased.find(key) != nullptr) {
            fold.addOlder({.kind = MessageKind::Delete});
        }
        return status && !fold.isFinal();
    };
    if (found.overlay) {
        FB_TRY(found.overlay->lookUp(read, found.overlaySequence));
    }
    for (const RunPtr& run : found.uncommitted) {
        lookUp(*run, false);
    }
    FB_TRY(found.arena->lookUp(read, sequence_));
    if (!fold.isFinal()) {
        thread_local std::vector<std::pair<const Run*, bool>> path;
        path.clear();
        visitPath(found, key, [&](const Run& run, bool isLeaf) {
            read.expect(run);
            path.emplace_back(&run, isLeaf);
            return true;
        });
        for (auto step = path.begin(); step != path.end() && lookUp(*step->first, step->second);) {
            ++step;
        }
    }
    read.release();
    FB_TRY(status);
    if (read.wasSlow()) {
        pool.slowPaths().add(tree, key);
    }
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
    const std::string lastInArena = FB_TRY(found.arena->keyBefore({}, 0));
    const std::string lastInOverlay = found.overlay ? FB_TRY(found.overlay->keyBefore({}, 0)) : "";
    Bytes ceiling = std::max<Bytes>({lastLeaf, lastInArena, lastInOverlay});
    const auto raise = [&](const Run& run, bool /*isLeaf*/) {
        ceiling = std::max<Bytes>(ceiling, run.summary().bounds.high());
        return true;
    };
    for (const RunPtr& run : found.uncommitted) {
        raise(*run, false);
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
