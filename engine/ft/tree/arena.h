// Where small commits wait, in key order, until there are enough of them to make a run.
#pragma once

#include "engine/ft/storage/run_reader.h"

#include <array>
#include <memory_resource>

namespace fernbench::ft {

/// A skip list with one writer at a time and readers that take no lock. A key has an entry for
/// each write, newest first, and each entry already includes the older ones.
class Arena {
public:
    explicit Arena(RunPool& pool) : pool_(pool) {}
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena() { pool_.chargeResident(-static_cast<std::int64_t>(bytes_)); }

    /// Sequence numbers must not fall. Returns the arena's own copy of the key.
    Bytes add(Message message, std::uint64_t sequence);
    /// Takes back the last `add` of a key, for all readers. Its memory stays in use.
    void takeBack(Bytes key);
    std::uint64_t bytes() const { return bytes_; }
    std::uint64_t messages() const { return messages_; }
    RunPool& pool() const { return pool_; }

    // Readers see the commits up to `sequence`.
    void lookUp(Bytes key, std::uint64_t sequence, MessageFold& fold) const;
    std::unique_ptr<BlockSource> read(Bytes from, std::uint64_t sequence) const;
    Blocks toBlocks(std::size_t blockBytes, std::uint64_t sequence = UINT64_MAX) const;
    /// A key before `end`, about four to the power of `reach` entries back, or else an empty one.
    /// An
    /// empty `end` comes after all keys.
    Bytes keyBefore(Bytes end, int reach) const;

private:
    static constexpr int heightLimit = 10;
    struct Entry;
    class Reader;
    using Link = std::atomic<const Entry*>;
    using Path = std::array<Link*, heightLimit>;

    /// The first entry that is not before `key`. `path` gets the links that lead to it.
    const Entry* seek(Bytes key, Path* path = nullptr) const;

    RunPool& pool_;
    std::pmr::monotonic_buffer_resource memory_;
    mutable std::array<Link, heightLimit> head_{};
    std::atomic<std::uint64_t> bytes_ = 0;
    std::atomic<std::uint64_t> messages_ = 0;
    std::uint64_t random_ = 1;
    MessageFold fold_;
};

} // namespace fernbench::ft
