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

void RunPool::allowReadAround(std::uint64_t bytes) {
    readAroundBytes_ = std::min<std::uint64_t>(readAroundBytes_ + bytes, options_.memoryBytes);
}

// The count is only a guide, so a lost update does no harm.
void RunPool::spendReadAround(std::uint64_t bytes) {
    const std::uint64_t left = readAroundBytes_;
    readAroundBytes_ = left - std::min(left, bytes);
}

bool RunPool::mayReadAround(std::uint64_t bytes) const {
    constexpr std::uint64_t storeToMemory = 3;
    return readAroundBytes_ >= bytes + options_.scratchBytes &&
           static_cast<std::uint64_t>(storedBytes_) <= storeToMemory * options_.memoryBytes;
}

std::uint64_t RunPool::memoryBytes() const {
    return dirtyBytes_ + residentBytes_ + cache_.bytes();
}

} // namespace fernbench::ft
