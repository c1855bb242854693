// Keeps recently used blocks and run indexes in whatever memory the rest of the store leaves.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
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

    std::shared_ptr<const void> find(Key key);
    void insert(Key key, std::shared_ptr<const void> item, std::size_t bytes);
    void erase(std::uint64_t run, std::uint64_t parts);
    /// Drops the least recently used items until the rest fit.
    void shrinkTo(std::uint64_t capacityBytes);
    Figures figures() const;
    std::uint64_t bytesOf(std::uint64_t run) const;

private:
    struct Entry {
        Key key;
        std::shared_ptr<const void> item;
        std::size_t bytes;
    };
    struct Hash {
        std::size_t operator()(Key key) const { return key.run * 0x9e3779b97f4a7c15 + key.part; }
    };
    using Entries = std::list<Entry>;

    /// Moves an entry to `dropped`, so that its memory can be freed outside the lock.
    void drop(Entries::iterator entry, Entries& dropped);

    mutable std::mutex mutex_;
    Entries entries_; ///< Most recently used first.
    std::unordered_map<Key, Entries::iterator, Hash> byKey_;
    std::unordered_map<std::uint64_t, std::uint64_t> bytesByRun_;
    Figures figures_;
};

} // namespace fernbench::ft
