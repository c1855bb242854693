// Reads a run's blocks from wherever they are: the run itself, the cache or the disk.
#pragma once

#include "engine/ft/storage/run.h"
#include "engine/ft/storage/slices.h"

namespace fernbench::ft {

/// Yields blocks in key order, and null at the end.
class BlockSource {
public:
    virtual ~BlockSource() = default;
    virtual Result<BlockPtr> next() = 0;
    /// Hears that so many of its messages were deletes which a scan had to pass over.
    virtual void noteDead(std::size_t /*messages*/) {}
};

enum class ReadPurpose {
    /// Reads further ahead the longer it goes on, and may cache only its first blocks. What it
    /// takes to start counts as the run's waste.
    Query,
    LeafQuery, ///< Likewise, but nothing is waste, since no flush would spare it.
    Lookup,    ///< Reads one block.
    Flush,     ///< Reads far ahead and caches nothing, since the run is about to be replaced.
    Verify,    ///< Likewise, but takes nothing from the cache.
    Preload,   ///< Reads far ahead, and caches all.
};

/// Starts at the block that holds `from` or its successor. But for `Verify`, it may give a block as
/// several slices. The run and `from` must stay alive: the
/// run as long as the reader, and `from` until the first block is read.
class RunReader final : public BlockSource {
public:
    RunReader(const Run& run, Bytes from, ReadPurpose purpose)
        : run_(run), from_(from), purpose_(purpose) {}

    static constexpr std::uint64_t readAheadLimitBytes = 256 * kibibyte;

    Result<BlockPtr> next() override;
    void noteDead(std::size_t messages) override;

    /// The greatest key before `end` with which the run's bounds or one of its blocks end, or else
    /// an empty one. An empty `end` comes after all keys.
    static Result<std::string> fenceBefore(const Run& run, Bytes end);
    /// A key above all of `left`'s and not above `right`'s first, which is that one unless it is
    /// long.
    static Result<std::string> pivotBetween(const Run& left, const Run& right);

private:
    bool isForReader() const {
        return purpose_ == ReadPurpose::Query || purpose_ == ReadPurpose::LeafQuery ||
               purpose_ == ReadPurpose::Lookup;
    }
    void noteFirstBlock(std::uint64_t time) const;
    Status open();
    Location locate(std::size_t block) const;
    /// From the start of one block to the end of another.
    Range rangeOf(std::size_t first, std::size_t last) const;
    bool isCached(const Cache::Reading& reading, std::size_t block) const;
    Status read(Range range);
    /// Reads a block with its neighbours, and caches those. False if that is not worth it.
    bool readAround(std::size_t block);
    /// From the last read, if that holds it.
    std::optional<Bytes> atHand(const Location& location) const;
    /// Valid until the next call.
    Result<Bytes> readPacked(std::size_t block);
    /// How many of the run's blocks hold so many messages, within a limit on their bytes.
    std::size_t blocksFor(std::uint64_t messages, std::uint64_t limitBytes) const;
    bool isScan() const;
    /// Where a read that starts at a block should end.
    std::size_t lastToRead(std::size_t block) const;
    Result<BlockPtr> load(std::size_t block);

    const Run& run_;
    Bytes from_;
    ReadPurpose purpose_;
    std::shared_ptr<const Blocks> dirty_;
    BlockPtr index_;
    std::size_t position_ = 0;
    std::size_t loaded_ = 0; ///< The blocks before the one that is being loaded.
    Slices slices_;
    std::shared_ptr<const void> sliced_; ///< What they lie in, unless that is `ahead_`.
    DataFile::Chunk ahead_;
    std::uint64_t aheadOffset_ = 0;
};

} // namespace fernbench::ft
