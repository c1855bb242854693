// An arena's entries in memory.
#pragma once

#include "engine/ft/storage/run_reader.h"

#include <array>
#include <memory_resource>

namespace fernbench::ft {

/// It has one writer at a time, and readers that take no lock. A key has an entry for each write,
/// newest first, and each entry already includes the older ones. `Arena` has the contracts.
class SkipList {
public:
    using Visitor = std::function<void(const Message&, std::uint64_t sequence, bool isOldest)>;

    explicit SkipList(RunPool& pool) : pool_(pool) {}
    SkipList(const SkipList&) = delete;
    SkipList& operator=(const SkipList&) = delete;
    ~SkipList() { pool_.chargeResident(-static_cast<std::int64_t>(bytes_)); }

    Bytes add(Message message, std::uint64_t sequence);
    void takeBack(Bytes key);
    /// For the writer.
    std::uint64_t bytes() const { return bytes_; }
    ReadWaste& waste() const { return waste_; }

    void lookUp(Bytes key, std::uint64_t sequence, MessageFold& fold) const;
    static std::unique_ptr<BlockSource> read(std::shared_ptr<const SkipList> list, Bytes from,
                                             std::uint64_t sequence);
    Blocks toBlocks(std::size_t blockBytes, std::uint64_t sequence) const;
    Bytes keyBefore(Bytes end, int reach) const;
    /// Gives each entry, and whether it is the oldest of its key.
    void visitAll(const Visitor& visit) const;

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
    std::uint64_t bytes_ = 0;
    std::uint64_t random_ = 1;
    MessageFold fold_;
    mutable ReadWaste waste_;
};

} // namespace fernbench::ft
