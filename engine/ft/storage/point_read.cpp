#include "engine/ft/storage/point_read.h"

#include "engine/ft/storage/run_reader.h"

namespace fernbench::ft {

void PointRead::charge(const Run& run, bool isLeaf, std::uint64_t time) {
    if (!isLeaf && time > 0) {
        run.waste().add(time);
        wasSlow_ |= run.slowsReads();
    }
}

bool PointRead::passes(FilterView filter, const Run& run, bool isLeaf) {
    if (filter.mayContain(keyHash_)) {
        return true;
    }
    if (const std::uint32_t weight = sampleWeight(); weight > 0) {
        run.countSearches(false, weight);
        charge(run, isLeaf, weight * cost::filterProbe);
    }
    return false;
}

Result<bool> PointRead::mayBeIn(const Run& run, bool isLeaf) {
    const Run::Summary& summary = run.summary();
    const auto isWithinBounds = [&] {
        return summary.messages > 0 && summary.bounds.contains(key_);
    };
    const Cache::Reading& reading = hold();
    if (Cache::Shortcut& filter = run.filterInMemory();
        filter.leadsAnywhere() && (!isLeaf || !run.isWritten() || run.isFilterWorthUsing(true))) {
        if (!filter.wasUsed.load(std::memory_order_relaxed)) {
            filter.wasUsed.store(true, std::memory_order_relaxed);
        }
        reading.countHits(run.isWritten() ? 1 : 0);
        return passes(FilterView(filter.bytes), run, isLeaf) && isWithinBounds();
    }
    if (const bool isWithin = isWithinBounds(); !isWithin || !run.isFilterWorthUsing(isLeaf)) {
        return isWithin;
    }
    if (run.isWritten()) {
        reading.countMiss();
    }
    release();
    const Run::FilterPtr filter = FB_TRY(run.loadFilter());
    return !filter || passes(FilterView(filter->bytes()), run, isLeaf);
}

Status PointRead::search(const Run& run, bool isLeaf) {
    if (!FB_TRY(mayBeIn(run, isLeaf))) {
        return {};
    }
    BlockPtr loaded;
    const Block* block = run.blockInMemory(hold(), key_);
    if (block == nullptr) {
        release();
        loaded = FB_TRY(RunReader(run, key_, ReadPurpose::Lookup).next());
        block = loaded.get();
    }
    const std::size_t position = block != nullptr ? block->lowerBound(key_) : 0;
    if (block == nullptr || position == block->size() || block->keys()[position] != key_) {
        run.countSearches(false, 1);
        charge(run, isLeaf, cost::blockSearch);
        return {};
    }
    const Message message = (*block)[position];
    fold_.addOlder(message);
    if (const std::uint32_t weight = sampleWeight(); weight > 0 && run.hasMissed()) {
        run.countSearches(true, weight);
    }
    if (message.kind == MessageKind::Upsert) { // The search must go on beneath it.
        charge(run, isLeaf,
               loaded ? block->rawBytes() * cost::unpackedByte
                      : sampleWeight() * cost::blockSearch);
    }
    return {};
}

} // namespace fernbench::ft
