// Reads a run's blocks from wherever they are: the run itself, the cache or the disk.
#pragma once

#include "engine/ft/storage/run.h"

namespace fernbench::ft {

/// Yields blocks in key order, and null at the end.
class BlockSource {
public:
    virtual ~BlockSource() = default;
    virtual Result<BlockPtr> next() = 0;
};

enum class ReadPurpose {
    Query,   ///< Reads further ahead the longer it goes on. It may cache only its first blocks.
    Flush,   ///< Reads far ahead and caches nothing, since the run is about to be replaced.
    Verify,  ///< Likewise, but takes nothing from the cache.
    Preload, ///< Reads far ahead, and caches all.
};

/// Starts at the block that holds `from` or its successor. The run and `from` must stay alive: the
/// run as long as the reader, and `from` until the first block is read.
class RunReader final : public BlockSource {
public:
    RunReader(const Run& run, Bytes from, ReadPurpose purpose)
        : run_(run), from_(from), purpose_(purpose) {}

    static constexpr std::uint64_t readAheadLimitBytes = 256 * kibibyte;

    Result<BlockPtr> next() override;

    /// Adds the run's message for a key, if it has one, to the fold.
    static Status lookUp(const Run& run, Bytes key, std::uint64_t keyHash, bool isLeaf,
                         MessageFold& fold);

    /// The greatest key before `end` with which one of the run's blocks ends, or else an empty one.
    /// An empty `end` comes after all keys.
    static Result<std::string> fenceBefore(const Run& run, Bytes end);

private:
    Status open();
    Location locate(std::size_t block) const;
    /// Valid until the next call.
    Result<Bytes> readPacked(std::size_t block);
    Result<BlockPtr> load(std::size_t block);

    const Run& run_;
    Bytes from_;
    ReadPurpose purpose_;
    std::shared_ptr<const Blocks> dirty_;
    BlockPtr index_;
    std::size_t position_ = 0;
    std::size_t loaded_ = 0;
    DataFile::Chunk ahead_;
    std::uint64_t aheadOffset_ = 0;
};

} // namespace fernbench::ft
