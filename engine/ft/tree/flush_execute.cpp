// The merging that a flush does. It touches no node and holds no lock.
#include "engine/ft/tree/flush_job.h"
#include "engine/ft/tree/merger.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

void addRuns(Merger& merger, const std::vector<RunPtr>& runs) {
    for (const RunPtr& run : runs) {
        merger.add(*run, ReadPurpose::Flush);
    }
}

/// A block that can be passed on as it is. Small ones are copied, so that they do not pile up.
const BlockPtr* reusableBlock(const Merger& merger, const LiveOptions& options) {
    const BlockPtr* block = merger.wholeBlock();
    return block != nullptr && (*block)->rawBytes() >= options.blockBytes / 2 ? block : nullptr;
}

Status cutByPivots(FlushJob& job, RunPool& pool, unsigned level) {
    const auto& pivots = job.pivots;
    const auto bufferFor = [&](const std::string& key) -> std::size_t {
        return std::ranges::upper_bound(pivots, key) - pivots.begin();
    };
    job.outputs.resize(pivots.size() + 1);
    if (job.inputs.size() == 1) {
        const Run::Summary& only = job.inputs.front()->summary();
        if (only.erased.empty() && bufferFor(only.firstKey) == bufferFor(only.lastKey)) {
            job.outputs[bufferFor(only.firstKey)] = job.inputs.front();
            return {};
        }
    }

    Merger merger;
    addRuns(merger, job.inputs);
    BlockWriter out(pool.options().blockBytes);
    bool more = merger.next();
    for (std::size_t buffer = 0; buffer <= pivots.size(); ++buffer) {
        const bool isLast = buffer == pivots.size();
        const std::uint64_t limit = isLast ? UINT64_MAX : keyPrefix(pivots[buffer]);
        const auto belongs = [&](Bytes key) {
            return keyPrefix(key) < limit || isLast || key < pivots[buffer];
        };
        for (; more && belongs(merger.message().key); more = merger.next()) {
            const BlockPtr* block = reusableBlock(merger, pool.options());
            if (block != nullptr && belongs((*block)->lastKey())) {
                out.adopt(*block);
                merger.skipBlock();
            } else {
                out.add(merger.message());
            }
        }
        const KeyRange bounds{buffer == 0 ? "" : pivots[buffer - 1], isLast ? "" : pivots[buffer]};
        job.outputs[buffer] =
            Run::create(pool, out.take(), job.layout, level, merger.erased().within(bounds));
    }
    return merger.status();
}

Status mergeIntoLeaf(FlushJob& job, RunPool& pool) {
    const LiveOptions& options = pool.options();
    const auto comesAfterLeaf = [&](const RunPtr& run) {
        return !job.leaf || (run->summary().erased.empty() &&
                             run->summary().firstKey > job.leaf->summary().lastKey);
    };
    const bool appends = !job.inputs.empty() && std::ranges::all_of(job.inputs, comesAfterLeaf);
    Merger merger;
    addRuns(merger, job.inputs);
    if (appends && rawBytes(job.leaf) >= options.leafBytes / 2) {
        job.outputs.push_back(job.leaf);
    } else if (job.leaf) {
        addRuns(merger, {job.leaf});
    }

    // Appended leaves are filled; others are split evenly, which leaves each room to grow.
    const std::uint64_t total = rawBytes(job.inputs) + rawBytes(job.leaf);
    std::uint64_t target =
        appends ? options.leafBytes : total / (total / options.leafBytes + 1) + 1;
    target = job.inputs.empty() ? UINT64_MAX : target; // The leaf is only being moved.
    BlockWriter out(options.blockBytes);
    const auto closeLeaf = [&] {
        if (RunPtr leaf = Run::create(pool, out.take(), job.layout, 0)) {
            job.outputs.push_back(std::move(leaf));
        }
    };
    while (merger.next()) {
        const Message& message = merger.message();
        const BlockPtr* block = reusableBlock(merger, options);
        if (block != nullptr && (*block)->kinds() == nullptr) {
            out.adopt(*block);
            merger.skipBlock();
        } else if (message.kind == MessageKind::Put) [[likely]] {
            out.add(message);
        } else if (const auto value = valueAtBottom(message)) {
            out.add({message.key, *value});
        }
        if (out.rawBytes() >= target) {
            closeLeaf();
        }
    }
    closeLeaf();
    return merger.status();
}

} // namespace

Status executeFlush(FlushJob& job, RunPool& pool) {
    if (job.kind == FlushJob::Kind::ToLeaf) {
        return mergeIntoLeaf(job, pool);
    }
    const bool goesDown = job.kind == FlushJob::Kind::ToNode || job.kind == FlushJob::Kind::Join;
    return cutByPivots(job, pool, job.height - (goesDown ? 1 : 0));
}

} // namespace fernbench::ft
