// Keeps recently used blocks, run indexes and filters in whatever memory the rest of the store
// leaves. Finding an item writes to no memory that another processor's reader uses.
#pragma once

#include "engine/base/bytes.h"
#include "engine/base/striped_mutex.h"

#include <tsl/robin_map.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>

namespace fernbench::ft {

class Cache {
    struct Counts {
        std::uint64_t hits = 0;
        std::uint64_t misses = 0;
    };
    using Mutex = StripedMutex<Counts>;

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
    /// there unpacked. A block on trial is an unpacked one that goes first unless it is used again.
    enum class Worth : std::uint8_t { Unpacking, DiskRead, PackedBlock, Trial };
    struct Found {
        std::shared_ptr<const void> item;
        bool isFallback = false;
        /// Whether it was last used much more recently than is usual for its worth.
        bool isHot = false;
    };

    /// Leads to an item's bytes without a search. It may be read under a `Reading`, and is emptied
    /// when the item leaves.
    struct Shortcut {
        Bytes bytes;
        std::atomic<bool> wasUsed = false; ///< For its reader to set.

        bool leadsAnywhere() const { return bytes.data() != nullptr; }
    };

    /// While one is held, nothing leaves the cache, and what `exclusively` guards stays as it is.
    /// Its thread must call nothing else of the cache meanwhile, and must not wait for the disk.
    class Reading {
    public:
        explicit Reading(Cache& cache)
            : cache_(cache), stripe_(cache.mutex_.nearest()), lock_(stripe_.mutex) {}

        /// Null if it is not there. It counts as neither a hit nor a miss.
        template <typename Item>
        const Item* peek(Key key) const {
            const Entry* entry = cache_.entryOf(key);
            return entry != nullptr ? static_cast<const Item*>(cache_.use(*entry).get()) : nullptr;
        }
        bool contains(Key key) const { return cache_.entryOf(key) != nullptr; }
        void countHits(std::uint64_t hits) const { stripe_.own.hits += hits; }
        void countMiss() const { ++stripe_.own.misses; }

    private:
        Cache& cache_;
        Mutex::Stripe& stripe_;
        std::lock_guard<std::mutex> lock_;
    };

    /// Excludes every `Reading`, for a change to other memory that readers use under one.
    [[nodiscard]] std::unique_lock<Mutex> exclusively() { return std::unique_lock(mutex_); }

    /// The item under `key`, or else that under `fallback`.
    Found find(Key key, std::optional<Key> fallback = {});
    void insert(Key key, std::shared_ptr<const void> item, std::size_t bytes, Worth worth);
    /// Points a shortcut at bytes within an item, if that is there. It must outlive the item.
    void lead(Shortcut& shortcut, Key key, Bytes (*viewOf)(const void* item));
    void erase(Key key);
    void erase(std::uint64_t run, std::uint64_t parts);
    /// Drops the items that have lain unused longest for their size and worth, until the rest fit.
    /// If there is room for all blocks unpacked, the packed ones go first.
    void shrinkTo(std::uint64_t capacityBytes, bool hasRoomForAll);
    std::uint64_t bytes() const { return bytes_; }
    Figures figures();
    std::uint64_t bytesOf(std::uint64_t run);

private:
    struct Entry {
        Entry(Key named, std::shared_ptr<const void> held, std::size_t size, std::uint64_t now)
            : key(named), item(std::move(held)), lastUse(now), placed(now), bytes(size) {}

        Key key;
        std::shared_ptr<const void> item;
        mutable std::atomic<std::uint64_t> lastUse;
        std::uint64_t placed; ///< What `lastUse` was when it was last put at the front.
        std::size_t bytes;
        Worth worth = Worth::Unpacking;
        Shortcut* shortcut = nullptr;
    };
    struct Hash {
        std::size_t operator()(std::uint64_t number) const {
            return number * 0x9e3779b97f4a7c15 >> 32;
        }
        std::size_t operator()(Key key) const { return (*this)((key.run << 20) + key.part); }
    };
    using Entries = std::list<Entry>;

    const Entry* entryOf(Key key) const {
        const auto found = byKey_.find(key);
        return found != byKey_.end() ? &*found->second : nullptr;
    }
    const std::shared_ptr<const void>& use(const Entry& entry) const {
        if (const std::uint64_t now = now_; entry.lastUse != now) {
            entry.lastUse.store(now, std::memory_order_relaxed);
        }
        return entry.item;
    }
    Entries& entriesOf(Worth worth) { return entries_[static_cast<std::size_t>(worth)]; }
    bool wasUsedSincePlaced(Entry& entry) const;
    /// Moves to the front those at the back that have been used since they were put there.
    Entries& settled(Worth worth);
    Entries& nextToShrink(std::uint64_t capacityBytes, bool hasRoomForAll);
    /// Moves an entry to `dropped`, so that its memory can be freed outside the lock.
    void drop(Entries::iterator entry, Entries& dropped);

    Mutex mutex_;
    std::array<Entries, 4> entries_; ///< By worth; the newest first.
    /// It moves on only when the cache changes, or a packed block is used.
    std::atomic<std::uint64_t> now_ = 0;
    std::uint64_t trialBytes_ = 0;
    std::atomic<std::uint64_t> bytes_ = 0;
    tsl::robin_map<Key, Entries::iterator, Hash> byKey_;
    tsl::robin_map<std::uint64_t, std::uint64_t, Hash> bytesByRun_;
};

} // namespace fernbench::ft
