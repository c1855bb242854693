#include "engine/ft/storage/run_pool.h"

namespace fernbench::ft {

void RunPool::addDirty(Rank rank, const RunPtr& run, std::uint64_t bytes) {
    dirtyBytes_ += bytes;
    shrinkCache();
    const std::lock_guard lock(mutex_);
    const bool isNew = dirty_.emplace(rank, run).second;
    FB_CHECK(isNew);
}

void RunPool::removeDirty(Rank rank, std::uint64_t bytes) {
    const std::uint64_t before = dirtyBytes_.fetch_sub(bytes);
    FB_CHECK(before >= bytes);
    const std::lock_guard lock(mutex_);
    dirty_.erase(rank);
}

RunPtr RunPool::takeDirty() {
    const std::lock_guard lock(mutex_);
    while (!dirty_.empty()) {
        if (RunPtr run = dirty_.extract(dirty_.begin()).mapped().lock()) {
            return run;
        }
    }
    return nullptr;
}

void RunPool::remember(Cache::Key key, std::shared_ptr<const void> item, std::size_t bytes,
                       Cache::Worth worth) {
    cache_.insert(key, std::move(item), bytes, worth);
    shrinkCache();
}

void RunPool::shrinkCache() {
    const std::uint64_t budget = options_.memoryBytes + exemptBytes_;
    const std::uint64_t taken = dirtyBytes_ + residentBytes_ + options_.scratchBytes;
    cache_.shrinkTo(budget - std::min(taken, budget), hasRoomForAll());
}

bool RunPool::hasRoomForAll() const {
    return unpackedBytes_ + residentBytes_ + options_.scratchBytes <= options_.memoryBytes;
}

std::uint64_t RunPool::memoryBytes() const {
    return dirtyBytes_ + residentBytes_ + cache_.figures().bytes;
}

} // namespace fernbench::ft
