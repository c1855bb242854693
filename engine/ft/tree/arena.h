// Where small commits wait, in key order, until there are enough of them to make a run.
#pragma once

#include "engine/ft/storage/point_read.h"
#include "engine/ft/tree/skip_list.h"

namespace fernbench::ft {

/// It has one writer at a time, and any number of readers. Readers see the commits up to their
/// `sequence`.
class Arena {
public:
    explicit Arena(RunPool& pool) : pool_(pool), list_(std::make_shared<SkipList>(pool)) {}

    /// Sequence numbers must not fall. Returns the arena's own copy of the key.
    Bytes add(const Message& message, std::uint64_t sequence);
    /// Takes back the last `add` of a key, for all readers. Its memory stays in use.
    void takeBack(Bytes key);
    /// Only until it is frozen.
    Blocks toBlocks(std::size_t blockBytes, std::uint64_t sequence = UINT64_MAX) const {
        return list_->toBlocks(blockBytes, sequence);
    }
    /// For one that will not be written again, and that old snapshots still read. Its entries move
    /// into a run, which can leave the memory.
    void freeze();

    std::uint64_t bytes() const { return bytes_; }
    std::uint64_t messages() const { return messages_; }
    RunPool& pool() const { return pool_; }
    /// Whether cursors have spent more time on its deletes than it takes to flush them.
    bool slowsReads() const;

    Status lookUp(PointRead& read, std::uint64_t sequence) const;
    std::unique_ptr<BlockSource> read(Bytes from, std::uint64_t sequence) const;
    /// A key before `end`, about four to the power of `reach` entries back, or else an empty one.
    /// An empty `end` comes after all keys.
    Result<std::string> keyBefore(Bytes end, int reach) const;

private:
    /// Null once it is frozen.
    std::shared_ptr<const SkipList> list() const;

    RunPool& pool_;
    // These two change once, together, while the cache is held exclusively.
    std::shared_ptr<SkipList> list_;
    RunPtr frozen_;
    std::atomic<std::uint64_t> bytes_ = 0;
    std::atomic<std::uint64_t> messages_ = 0;
};

} // namespace fernbench::ft
