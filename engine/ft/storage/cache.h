// Keeps recently used blocks and run indexes in whatever memory the rest of the store leaves.
#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace fernbench::ft {

class Cache {
public:
    /// A run's id and the number of one of its parts. Ids are never used twice.
    struct Key {
        std::uint64_t run;
        std::uint64_t part;
        bool operator==(const Key&) const = default;
    };
    struct Figures {
        std::uint64_t bytes = 0;
        std::uint64_t hits = 0;
        std::uint64_t misses = 0;
    };

    /// What it costs to get an item back. A packed block costs a disk read too, unless it is also
    /// there unpacked.
    enum class Worth { Unpacking, DiskRead, PackedBlock };
    struct Found {
        std::shared_ptr<const void> item;
        bool isFallback = false;
    };

    /// The item under `key`, or else that under `fallback`.
    Found find(Key key, std::optional<Key> fallback = {});
    void insert(Key key, std::shared_ptr<const void> item, std::size_t bytes, Worth worth);
    void erase(std::uint64_t run, std::uint64_t parts);
    /// Drops the items that have lain unused longest for their size and worth, until the rest fit.
    /// If there is room for all blocks unpacked, the packed ones go first.
    void shrinkTo(std::uint64_t capacityBytes, bool hasRoomForAll);
    Figures figures() const;
    std::uint64_t bytesOf(std::uint64_t run) const;

private:
    struct Entry {
        Key key;
        std::shared_ptr<const void> item;
        std::size_t bytes;
        Worth worth;
        std::uint64_t lastUse;
    };
    struct Hash {
        std::size_t operator()(Key key) const { return key.run * 0x9e3779b97f4a7c15 + key.part; }
    };
    using Entries = std::list<Entry>;

    Entries& entriesOf(Worth worth) { return entries_[static_cast<std::size_t>(worth)]; }
    Entries& nextToShrink(bool hasRoomForAll);
    /// Moves an entry to `dropped`, so that its memory can be freed outside the lock.
    void drop(Entries::iterator entry, Entries& dropped);

    mutable std::mutex mutex_;
    std::array<Entries, 3> entries_; ///< By worth; most recently used first.
    std::uint64_t uses_ = 0;
    std::unordered_map<Key, Entries::iterator, Hash> byKey_;
    std::unordered_map<std::uint64_t, std::uint64_t> bytesByRun_;
    Figures figures_;
};

} // namespace fernbench::ft
