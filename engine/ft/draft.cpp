#include "engine/ft/draft.h"

#include "engine/ft/tree/sorting.h"
#include "engine/ft/tree/store_parts.h"

#include <algorithm>

namespace fernbench::ft {

Draft::~Draft() {
    if (!trees_.empty()) {
        restore({});
    }
}

Status Draft::hold(TreeId tree) {
    if (std::ranges::count(trees_, tree) > 0) {
        return {};
    }
    const std::lock_guard lock(parts().commitMutex);
    const VersionPtr sealed = parts().forest->sealArenas().version;
    const Tree& original = *FB_TRY(sealed->require(tree));
    if (sealed->find(draftOf(tree)) != nullptr) {
        return invalid(ErrorKind::TreeHeld, "tree {} is held by another draft or loader",
                       static_cast<std::uint64_t>(tree));
    }
    parts().forest->edit([&](Version& version) {
        version.set(draftOf(tree), {original.layout, std::make_shared<Arena>(*parts().pool),
                                    original.inbox, original.root});
    });
    trees_.push_back(tree);
    return {};
}

void Draft::setRoot(TreeId tree, NodePtr root) {
    const std::lock_guard lock(parts().commitMutex);
    parts().forest->edit([&](Version& version) {
        const Tree& copy = *version.find(draftOf(tree));
        version.set(draftOf(tree), {copy.layout, copy.arena, {}, std::move(root)});
    });
}

Status Draft::write(const WriteBatch& batch) {
    FB_TRY(batch.validate());
    FB_TRY(parts().upkeep->admit());
    std::vector<std::pair<TreeId, RunPtr>> runs;
    for (const WriteBatch::Section& section : batch.sections()) {
        if (section.fate != WriteBatch::Fate::Kept) {
            return invalid(ErrorKind::Misuse, "a draft cannot create or drop a tree");
        }
        FB_TRY(hold(section.tree));
        const TreeLayout layout = parts().forest->pin().version->find(section.tree)->layout;
        if (RunPtr run =
                Run::create(*parts().pool, sortedBlocks(section, parts().options.blockBytes),
                            layout, inboxLevel, section.erased)) {
            runs.emplace_back(draftOf(section.tree), std::move(run));
        }
    }
    const std::lock_guard lock(parts().commitMutex);
    parts().forest->edit([&](Version& version) {
        for (const auto& [id, run] : runs) {
            Tree copy = *version.find(id);
            copy.inbox.insert(copy.inbox.begin(), run);
            version.set(id, std::move(copy));
        }
    });
    parts().flushTask->wake();
    return {};
}

Snapshot Draft::snapshot() const {
    const Forest::Pinned pinned = parts().forest->pin();
    auto version = std::make_shared<Version>(*pinned.version);
    for (const TreeId id : trees_) {
        if (version->find(id) != nullptr) {
            version->trees.set(id, version->trees.find(draftOf(id))->second);
        }
    }
    return {std::move(version), pinned.sequence};
}

Draft::State Draft::state() const {
    const VersionPtr version = parts().forest->pin().version;
    State state;
    for (const TreeId tree : trees_) {
        state.emplace_back(tree, std::make_shared<const Tree>(*version->find(draftOf(tree))));
    }
    return state;
}

void Draft::restore(const State& state) {
    const std::lock_guard lock(parts().commitMutex);
    parts().forest->edit([&](Version& version) {
        for (const TreeId tree : std::exchange(trees_, {})) {
            version.remove(draftOf(tree));
        }
        for (const auto& [tree, copy] : state) {
            version.set(draftOf(tree), {copy->layout, copy->arena, copy->inbox, copy->root});
            trees_.push_back(tree);
        }
    });
}

Result<CommitId> Draft::submit() && {
    WriteBatch swap;
    for (const TreeId tree : trees_) {
        swap.setFate(tree, WriteBatch::Fate::ReplacedByDraft);
    }
    FB_TRY(store_->checkpoint());
    const CommitId commit = FB_TRY(store_->submit(swap));
    trees_.clear();
    return commit;
}

} // namespace fernbench::ft
