// What all the runs of a store share: the data file, the cache and the memory budget.
#pragma once

#include "engine/ft/storage/cache.h"
#include "engine/ft/storage/data_file.h"
#include "engine/ft/storage/live_options.h"
#include "engine/ft/storage/slices.h"
#include "engine/ft/storage/slow_paths.h"

#include <map>

namespace fernbench::ft {

class Run;
using RunPtr = std::shared_ptr<const Run>;

/// Any thread may call any method. It must outlive its runs.
class RunPool {
public:
    /// Dirty runs are written in this order. Those nearest the leaves go first, since they will
    /// lie longest before a flush replaces them; within a level, the oldest.
    using Rank = std::pair<unsigned, std::uint64_t>;

    RunPool(DataFile& file, const LiveOptions& options)
        : file_(file), options_(options), readAroundBytes_(options.memoryBytes.load()) {}

    DataFile& file() { return file_; }
    Cache& cache() { return cache_; }
    SlowPaths& slowPaths() { return slowPaths_; }
    const LiveOptions& options() const { return options_; }
    std::uint64_t newRunId() { return ++lastRunId_; }

    void addDirty(Rank rank, const RunPtr& run, std::uint64_t bytes);
    void removeDirty(Rank rank, std::uint64_t bytes);
    /// Hands out each dirty run once; null if none is left.
    RunPtr takeDirty();

    /// Counts memory that is neither dirty nor cached: arenas and metadata. Negative gives it back.
    void chargeResident(std::int64_t bytes) { residentBytes_ += bytes; }
    /// Counts what a run's blocks take unpacked, wherever they are. Negative gives it back.
    void countUnpacked(std::int64_t bytes) { unpackedBytes_ += bytes; }
    /// Counts what a run takes on disk. Negative gives it back.
    void countStored(std::int64_t bytes) { storedBytes_ += bytes; }
    /// Whether the budget could hold all the runs' blocks unpacked.
    bool hasRoomForAll() const;
    /// Keeps what is dirty now out of the budget, since it can never be written.
    void exemptDirty() { exemptBytes_ = dirtyBytes_.load(); }
    /// Caches an item in the memory that is left.
    void remember(Cache::Key key, std::shared_ptr<const void> item, std::size_t bytes,
                  Cache::Worth worth);

    /// How the last leaf of about this shape was cut. Shapes may share an answer.
    std::atomic<Cut>& lastCut(std::uint64_t shape) { return lastCuts_[shape % lastCuts_.size()]; }

    /// Memory that no reader has used yet is best filled in large reads, if the store is not much
    /// larger than it. This adds so much of it, as when blocks are cached by being written.
    void allowReadAround(std::uint64_t bytes);
    /// Whether a reader may read and cache so many bytes around the block that it wants.
    bool mayReadAround(std::uint64_t bytes) const;
    void spendReadAround(std::uint64_t bytes);

    /// Of flushing and writing runs, by all threads together. A replay would take it again.
    void addUpkeepTime(Duration time) { upkeepTicks_ += time.count(); }
    Duration upkeepTime() const { return Duration(upkeepTicks_); }

    void addReadWait(Duration time) { readWaitTicks_ += time.count(); }
    Duration readWait() const { return Duration(readWaitTicks_); }

    std::uint64_t dirtyBytes() const { return dirtyBytes_; }
    std::uint64_t residentBytes() const { return residentBytes_; }
    std::uint64_t memoryBytes() const;

    /// Drops cached items until all fits the budget.
    void shrinkCache();

private:
    DataFile& file_;
    const LiveOptions& options_;
    Cache cache_;
    SlowPaths slowPaths_;
    std::atomic<std::uint64_t> lastRunId_ = 0;
    std::atomic<std::uint64_t> dirtyBytes_ = 0;
    std::atomic<std::uint64_t> exemptBytes_ = 0;
    std::atomic<std::int64_t> residentBytes_ = 0;
    std::atomic<std::int64_t> unpackedBytes_ = 0;
    std::atomic<std::int64_t> storedBytes_ = 0;
    std::array<std::atomic<Cut>, 61> lastCuts_{};
    std::atomic<std::uint64_t> readAroundBytes_;
    std::atomic<Duration::rep> upkeepTicks_ = 0;
    std::atomic<Duration::rep> readWaitTicks_ = 0;

    std::mutex mutex_;
    std::map<Rank, std::weak_ptr<const Run>> dirty_;
};

/// Counts memory as resident for as long as it lives.
class ResidentCharge {
public:
    ResidentCharge() = default;
    ResidentCharge(const ResidentCharge&) = delete;
    ResidentCharge& operator=(const ResidentCharge&) = delete;
    ~ResidentCharge() {
        if (pool_ != nullptr) {
            pool_->chargeResident(-bytes_);
        }
    }

    /// It must be the same pool each time.
    void set(RunPool& pool, std::uint64_t bytes) {
        pool_ = &pool;
        pool.chargeResident(static_cast<std::int64_t>(bytes) - bytes_);
        bytes_ = static_cast<std::int64_t>(bytes);
    }

private:
    RunPool* pool_ = nullptr;
    std::int64_t bytes_ = 0;
};

} // namespace fernbench::ft
