// A run: an unchanging series of blocks with one message a key. A leaf is one run, and a buffer is
// a few. It starts out dirty, in memory, and is written at most once, as a single extent.
#pragma once

#include "engine/ft/storage/block.h"
#include "engine/ft/storage/bloom_filter.h"
#include "engine/ft/storage/key_bounds.h"
#include "engine/ft/storage/read_waste.h"
#include "engine/ft/storage/run_pool.h"
#include "engine/ft/write_batch.h"

namespace fernbench::ft {

/// Any thread may call any method. A large store has some 100,000 runs, and all are in memory, so
/// each member counts.
class Run {
public:
    struct Summary {
        /// Range deletes. They hide what is older than the run, and not its own messages.
        KeyRanges erased;
        KeyBounds bounds;
        std::uint64_t messages = 0;
        std::uint64_t rawBytes = 0;
        std::uint64_t deletes = 0;
    };
    using FilterPtr = std::shared_ptr<const BloomFilter>;
    /// The runs read so far from a checkpoint, by their offset.
    using Known = std::unordered_map<std::uint64_t, RunPtr>;

    /// `level` is how far above the leaves the run starts out. Null if it would hold nothing. With
    /// range deletes alone, it counts as written and has no extent.
    static RunPtr create(RunPool& pool, Blocks blocks, TreeLayout layout, unsigned level,
                         KeyRanges erased = {});
    /// Reads what `appendReference` wrote, and claims the run's extent unless it may share a known
    /// run's.
    static Result<RunPtr> readReference(RunPool& pool, ByteReader& in, Known& known, bool mayShare);
    /// Stands for a subtree whose node cannot be read: every read from `firstKey` on fails.
    static RunPtr lost(RunPool& pool, Bytes firstKey, Error cause);

    Run(RunPool& pool, Summary summary, std::size_t blocks, unsigned level);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run();

    const Summary& summary() const { return summary_; }
    /// Null unless the run is lost.
    const Error* loss() const { return loss_.get(); }
    RunPool& pool() const { return pool_; }
    std::uint64_t id() const { return id_; }

    /// The blocks while the run is dirty, and null afterwards.
    std::shared_ptr<const Blocks> dirtyBlocks() const;
    bool isWritten() const { return written_; }
    /// Compresses and writes the run, unless that is done, and leaves its blocks to the cache. One
    /// that `willBeFlushed` soon is left there unpacked too. It may cut the blocks smaller.
    Status write(bool willBeFlushed) const;
    Status write() const { return write(level_ > 0); }

    /// A dirty run's filter is made, and a leaf's is read, only once enough searches have been in
    /// vain.
    bool isFilterWorthUsing(bool isLeaf) const;
    bool isOftenMissed() const;
    void countSearches(bool found, std::uint32_t count) const {
        (found ? hits_ : misses_).fetch_add(count, std::memory_order_relaxed);
    }
    bool hasMissed() const { return misses_ > 0; }
    /// The filter while it is in memory. It needs a `Cache::Reading`.
    Cache::Shortcut& filterInMemory() const { return filterShortcut_; }
    /// The block that holds a key or its successor. Null if there is none, or if it would have to
    /// be read or unpacked.
    const Block* blockInMemory(const Cache::Reading& reading, Bytes key) const;
    /// Makes or reads the filter, and keeps it. It may give null.
    Result<FilterPtr> loadFilter() const;

    ReadWaste& waste() const { return waste_; }
    /// Whether reads have once more wasted the time that it takes to flush the run.
    bool slowsReads() const {
        return waste_.hasGrownBy(cost::flushJob + summary_.rawBytes * cost::flushedByte);
    }

    // These need a written run.
    const ExtentPtr& extent() const { return extent_; }
    /// Each block's last key, with its location in the extent as the value.
    Result<BlockPtr> index() const;
    /// These two are from the disk, whatever the cache holds.
    Result<BlockPtr> readIndex() const;
    Result<FilterPtr> readFilter() const;
    void appendReference(std::string& out) const;

    Cache::Key blockCacheKey(std::uint64_t block) const { return {id_, 2 * block + 2}; }
    /// Of the block as the disk has it.
    Cache::Key packedCacheKey(std::uint64_t block) const { return {id_, 2 * block + 3}; }
    /// Whether it is sliced, or has shrunk enough to be worth caching as it is.
    bool isWorthCaching(Bytes packed) const;
    void remember(std::uint64_t number, const BlockPtr& block, Cache::Worth worth) const;
    void rememberPacked(std::uint64_t number, Bytes packed) const;

    /// Notes that the live tree no longer holds the run, so that writing it frees memory.
    void markReplaced() const { replaced_ = true; }
    bool isReplaced() const { return replaced_; }

private:
    struct Dirty {
        Blocks blocks;
        TreeLayout layout;
        std::uint64_t memoryBytes = 0;
        std::mutex writeMutex;
        FilterPtr filter; ///< It changes only while the cache is held exclusively.
    };
    /// The end of the extent, after the blocks.
    struct Trailer {
        std::uint64_t offset = 0; ///< In the file.
        std::uint32_t filterBytes = 0;
        std::uint32_t indexBytes = 0;
        std::uint64_t filterChecksum = 0;
        std::uint64_t indexChecksum = 0;

        Location filter() const { return {offset, filterBytes, filterChecksum}; }
        Location index() const { return {offset + filterBytes, indexBytes, indexChecksum}; }
    };

    RunPool::Rank rank() const { return {level_, id_}; }
    std::int64_t residentBytes() const;
    std::int64_t unpackedBytes() const;
    std::int64_t storedBytes() const {
        return extent_ ? static_cast<std::int64_t>(extent_->range().length) : 0;
    }
    Cache::Key indexCacheKey() const { return {id_, 0}; }
    Cache::Key filterCacheKey() const { return {id_, 1}; }
    void rememberIndex(const BlockPtr& index) const;
    void rememberFilter(const FilterPtr& filter) const;
    std::size_t filterBitsPerKey() const;
    /// Null once the run is written.
    std::shared_ptr<Dirty> dirty() const;
    /// Makes it if need be. Null once the run is written.
    FilterPtr dirtyFilter() const;
    Cut chooseCut(const Dirty& dirty, Compression compression) const;
    void becomeWritten(ExtentPtr extent, const Trailer& trailer, std::size_t blocks) const;

    // What a point read looks at comes first.
    mutable Cache::Shortcut filterShortcut_;
    mutable std::atomic<std::uint32_t> hits_ = 0;
    mutable std::atomic<std::uint32_t> misses_ = 0;
    mutable std::uint32_t blockCount_; ///< Others may read it once the run is written.
    const std::uint8_t level_;
    bool getsFilter_ = false;
    mutable std::atomic<bool> replaced_ = false;
    mutable std::atomic<bool> written_ = false;
    const Summary summary_;

    RunPool& pool_;
    const std::uint64_t id_;
    std::unique_ptr<const Error> loss_;
    mutable ReadWaste waste_;
    /// It changes only while the cache is held exclusively.
    mutable std::shared_ptr<Dirty> dirty_;
    // Set once, before `written_` is.
    mutable ExtentPtr extent_;
    mutable Trailer trailer_;
};

inline std::uint64_t rawBytes(const RunPtr& run) {
    return run ? run->summary().rawBytes : 0;
}

std::uint64_t rawBytes(const std::vector<RunPtr>& runs);

} // namespace fernbench::ft
