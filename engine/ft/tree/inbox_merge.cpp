#include "engine/ft/tree/inbox_merge.h"

#include "engine/ft/tree/merger.h"
#include "engine/ft/tree/sorting.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

constexpr std::ptrdiff_t runsPerMerge = 16;

/// Empty unless they are of like size, so that a message is merged again only a few times. A merge
/// holds its runs twice, which limits its size.
std::vector<RunPtr> runsToMerge(const Tree* tree, const RunPool& pool) {
    if (tree == nullptr || std::ssize(tree->inbox) < runsPerMerge) {
        return {};
    }
    const std::vector<RunPtr> runs(tree->inbox.begin(), tree->inbox.begin() + runsPerMerge);
    const std::uint64_t bytes = rawBytes(runs);
    const bool isDue =
        std::ranges::none_of(runs, [](const RunPtr& run) { return run->extent() != nullptr; }) &&
        rawBytes(runs.back()) <= bytes / 8 &&
        bytes <= std::max<std::uint64_t>(pool.options().memoryBytes, pool.dirtyBytes() / 4);
    return isDue ? runs : std::vector<RunPtr>();
}

/// False if no merge was due.
Result<bool> mergeNewest(Forest& forest, RunPool& pool, TreeId id) {
    const std::vector<RunPtr> runs = runsToMerge(forest.pin().version->find(id), pool);
    if (runs.empty()) {
        return false;
    }
    Merger merger(Merger::Output::Messages);
    for (const RunPtr& run : runs) {
        merger.add(*run, ReadPurpose::Flush);
    }
    BlockWriter out(pool.options().blockBytes);
    merger.copyTo(out);
    FB_TRY(merger.status());
    forest.edit([&](Version& version) {
        Tree tree = *version.find(id);
        tree.inbox.erase(tree.inbox.begin(), tree.inbox.begin() + runsPerMerge);
        if (RunPtr run = Run::create(pool, out.take(), tree.layout, inboxLevel, merger.erased())) {
            tree.inbox.insert(tree.inbox.begin(), std::move(run));
        }
        version.set(id, std::move(tree));
    });
    return true;
}

} // namespace

Status mergeInboxes(Forest& forest, RunPool& pool, const WriteBatch& batch) {
    for (const WriteBatch::Section& section : batch.sections()) {
        while (FB_TRY(mergeNewest(forest, pool, section.tree))) {
        }
    }
    return {};
}

} // namespace fernbench::ft
