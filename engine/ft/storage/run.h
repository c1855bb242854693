// A run: an unchanging series of blocks with one message a key. A leaf is one run, and a buffer is
// a few. It starts out dirty, in memory, and is written at most once, as a single extent.
#pragma once

#include "engine/ft/storage/block.h"
#include "engine/ft/storage/bloom_filter.h"
#include "engine/ft/storage/run_pool.h"
#include "engine/ft/write_batch.h"

namespace fernbench::ft {

/// Any thread may call any method.
class Run {
public:
    struct Summary {
        std::string firstKey;
        std::string lastKey;
        std::uint64_t messages = 0;
        std::uint64_t rawBytes = 0;
        std::uint64_t blocks = 0;
        std::uint64_t deletes = 0;
        /// Range deletes. They hide what is older than the run, and not its own messages.
        KeyRanges erased;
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
    static RunPtr lost(RunPool& pool, std::string firstKey, Error cause);

    Run(RunPool& pool, Summary summary, TreeLayout layout, unsigned level);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run();

    const Summary& summary() const { return summary_; }
    /// Null unless the run is lost.
    const Error* loss() const { return loss_.get(); }
    RunPool& pool() const { return pool_; }
    /// The cache's parts of a run are its blocks, its index, its blocks as the disk has them, and
    /// its filter.
    Cache::Key cacheKey(std::uint64_t part) const { return {rank_.second, part}; }
    Cache::Key packedCacheKey(std::uint64_t block) const {
        return cacheKey(summary_.blocks + 1 + block);
    }
    void remember(std::uint64_t number, const BlockPtr& block) const;
    void rememberPacked(std::uint64_t number, Bytes packed) const;

    /// The blocks while the run is dirty, and null afterwards.
    std::shared_ptr<const Blocks> dirtyBlocks() const;
    bool isWritten() const { return written_; }
    /// Compresses and writes the run, unless that is done, and leaves its blocks to the cache.
    Status write() const;

    /// False if the run surely has no message for the key. A dirty run's filter is made, and a
    /// leaf's is read, only once enough searches have been in vain.
    Result<bool> mayContain(std::uint64_t keyHash, bool isLeaf) const;
    void noteSearch(bool found) const {
        (found ? hits_ : misses_).fetch_add(1, std::memory_order_relaxed);
    }

    // These need a written run.
    const ExtentPtr& extent() const { return extent_; }
    /// Each block's last key, with its location in the extent as the value.
    Result<BlockPtr> index() const;
    /// These two are from the disk, whatever the cache holds.
    Result<BlockPtr> readIndex() const;
    Result<FilterPtr> readFilter() const;
    void appendReference(std::string& out) const;

    /// Notes that the live tree no longer holds the run, so that writing it frees memory.
    void markReplaced() const { replaced_ = true; }
    bool isReplaced() const { return replaced_; }

private:
    std::int64_t residentBytes() const;
    Cache::Key filterCacheKey() const { return cacheKey(2 * summary_.blocks + 1); }
    void rememberIndex(const BlockPtr& index) const;
    void rememberFilter(const FilterPtr& filter) const;
    /// Null if it has none yet and `makes` is false.
    FilterPtr dirtyFilter(bool makes) const;

    RunPool& pool_;
    const Summary summary_;
    const TreeLayout layout_;
    const RunPool::Rank rank_;
    std::uint64_t dirtyBytes_ = 0;
    std::unique_ptr<const Error> loss_;
    mutable std::atomic<bool> replaced_ = false;

    mutable std::atomic<std::uint64_t> hits_ = 0;
    mutable std::atomic<std::uint64_t> misses_ = 0;

    mutable std::mutex blocksMutex_;
    mutable FilterPtr filter_; ///< While it is dirty.
    mutable std::shared_ptr<const Blocks> blocks_;

    // Set once under the mutex, before `written_` is.
    mutable std::mutex writeMutex_;
    mutable ExtentPtr extent_;
    mutable Location filterLocation_; ///< Of length zero if it has none.
    mutable Location indexLocation_;
    mutable std::atomic<bool> written_ = false;
};

inline std::uint64_t rawBytes(const RunPtr& run) {
    return run ? run->summary().rawBytes : 0;
}

std::uint64_t rawBytes(const std::vector<RunPtr>& runs);

} // namespace fernbench::ft
