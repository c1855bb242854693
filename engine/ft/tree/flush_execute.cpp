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

Status cutByPivots(FlushJob& job, RunPool& pool, unsigned level) {
    const auto& pivots = job.pivots;
    const auto bufferFor = [&](Bytes key) -> std::size_t {
        return std::ranges::upper_bound(pivots, key) - pivots.begin();
    };
    job.outputs.resize(pivots.size() + 1);
    if (job.inputs.size() == 1) {
        const Run::Summary& only = job.inputs.front()->summary();
        if (only.erased.empty() && bufferFor(only.bounds.low()) == bufferFor(only.bounds.high())) {
            job.outputs[bufferFor(only.bounds.low())] = job.inputs.front();
            return {};
        }
    }

    Merger merger(Merger::Output::Messages);
    addRuns(merger, job.inputs);
    BlockWriter out(pool.options().blockBytes);

    for (std::size_t buffer = 0; buffer <= pivots.size(); ++buffer) {
        const bool isLast = buffer == pivots.size();
        merger.stopAt(isLast ? Bytes() : pivots[buffer]);
        merger.copyTo(out);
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
                             run->summary().bounds.low() > job.leaf->summary().bounds.high());
    };
    const bool appends = !job.inputs.empty() && std::ranges::all_of(job.inputs, comesAfterLeaf);
    Merger merger(Merger::Output::Entries);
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
    for (bool more = true; more;) {
        more = merger.copyTo(out, target);
        if (RunPtr leaf = Run::create(pool, out.take(), job.layout, 0)) {
            if (!job.outputs.empty()) {
                job.pivots.push_back(FB_TRY(RunReader::pivotBetween(*job.outputs.back(), *leaf)));
            }
            job.outputs.push_back(std::move(leaf));
        }
    }
    return merger.status();
}

/// Readers will treat the outputs as they did the inputs.
Status readyForReads(const FlushJob& job, const RunPool& pool) {
    const bool needsFilters =
        job.layout.pointReads && std::ranges::any_of(job.inputs, &Run::isOftenMissed);
    // Readers of what was on disk are served better by the cache than by dirty memory.
    const bool writes =
        job.isForReads && !pool.hasRoomForAll() &&
        ((job.leaf && job.leaf->isWritten()) || std::ranges::any_of(job.inputs, &Run::isWritten));
    for (const RunPtr& run : job.outputs) {
        if (run && !run->isWritten()) {
            if (needsFilters) {
                FB_TRY(run->loadFilter());
            }
            FB_TRY(writes ? run->write(false) : Status());
        }
    }
    if (job.kind == FlushJob::Kind::Compact && job.outputs.front()) {
        // The time that reads have lost still counts towards flushing the buffer.
        for (const RunPtr& run : job.inputs) {
            job.outputs.front()->waste().add(run->waste().total());
        }
    }
    return {};
}

} // namespace

Result<bool> executeFlush(FlushJob& job, RunPool& pool) {
    const bool goesDown = job.kind == FlushJob::Kind::ToNode || job.kind == FlushJob::Kind::Join;
    const Status merged = job.kind == FlushJob::Kind::ToLeaf
                              ? mergeIntoLeaf(job, pool)
                              : cutByPivots(job, pool, job.height - (goesDown ? 1 : 0));
    if (!merged && job.isOptional) {
        return false; // Reading near damage must not stop the writers.
    }
    FB_TRY(merged);
    FB_TRY(readyForReads(job, pool));
    return true;
}

} // namespace fernbench::ft
