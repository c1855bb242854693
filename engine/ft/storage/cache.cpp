#include "engine/ft/storage/cache.h"

#include "engine/base/result.h"

namespace fernbench::ft {

Cache::Found Cache::find(Key key, std::optional<Key> fallback) {
    const std::lock_guard lock(mutex_);
    auto found = byKey_.find(key);
    const bool fallsBack = found == byKey_.end() && fallback;
    found = fallsBack ? byKey_.find(*fallback) : found;
    if (found == byKey_.end()) {
        ++figures_.misses;
        return {};
    }
    ++figures_.hits;
    Entries& entries = entriesOf(found->second->worth);
    // One that is still near the front stays, since a move writes to four places in memory.
    if (++uses_ - found->second->lastUse > entries.size() / 4) {
        entries.splice(entries.begin(), entries, found->second);
        found->second->lastUse = uses_;
    }
    return {found->second->item, fallsBack};
}

void Cache::insert(Key key, std::shared_ptr<const void> item, std::size_t bytes, Worth worth) {
    constexpr std::size_t bookkeepingBytes = 128;
    const std::lock_guard lock(mutex_);
    if (const auto [slot, added] = byKey_.try_emplace(key); added) {
        Entries& entries = entriesOf(worth);
        entries.push_front({key, std::move(item), bytes + bookkeepingBytes, worth, ++uses_});
        slot->second = entries.begin();
        figures_.bytes += entries.front().bytes;
        bytesByRun_[key.run] += entries.front().bytes;
    }
}

void Cache::drop(Entries::iterator entry, Entries& dropped) {
    const auto total = bytesByRun_.find(entry->key.run);
    FB_CHECK(total != bytesByRun_.end() && entry->bytes <= total->second &&
             total->second <= figures_.bytes);
    figures_.bytes -= entry->bytes;
    total->second -= entry->bytes;
    if (total->second == 0) {
        bytesByRun_.erase(total);
    }
    byKey_.erase(entry->key);
    dropped.splice(dropped.end(), entriesOf(entry->worth), entry);
}

void Cache::erase(std::uint64_t run, std::uint64_t parts) {
    Entries dropped;
    const std::lock_guard lock(mutex_);
    for (std::uint64_t part = 0; part < parts && bytesByRun_.contains(run); ++part) {
        if (const auto found = byKey_.find({run, part}); found != byKey_.end()) {
            drop(found->second, dropped);
        }
    }
}

Cache::Entries& Cache::nextToShrink(bool hasRoomForAll) {
    // A disk read takes about as long as this many unpackings.
    constexpr double readToUnpacking = 4;
    const auto waste = [this](const Entry& entry) {
        return static_cast<double>(uses_ - entry.lastUse) * static_cast<double>(entry.bytes);
    };
    Entries& cheap = entriesOf(Worth::Unpacking);
    Entries& packed = entriesOf(Worth::PackedBlock);
    Entries& others = entriesOf(Worth::DiskRead);
    if (hasRoomForAll && !packed.empty()) {
        return packed;
    }
    const bool isPackedOlder =
        others.empty() || (!packed.empty() && packed.back().lastUse < others.back().lastUse);
    Entries& dear = isPackedOlder ? packed : others;
    FB_CHECK(!cheap.empty() || !dear.empty());
    const bool dropsCheap =
        dear.empty() ||
        (!cheap.empty() && waste(cheap.back()) * readToUnpacking > waste(dear.back()));
    return dropsCheap ? cheap : dear;
}

void Cache::shrinkTo(std::uint64_t capacityBytes, bool hasRoomForAll) {
    Entries dropped;
    const std::lock_guard lock(mutex_);
    while (figures_.bytes > capacityBytes) {
        drop(std::prev(nextToShrink(hasRoomForAll).end()), dropped);
    }
}

Cache::Figures Cache::figures() const {
    const std::lock_guard lock(mutex_);
    return figures_;
}

std::uint64_t Cache::bytesOf(std::uint64_t run) const {
    const std::lock_guard lock(mutex_);
    const auto found = bytesByRun_.find(run);
    return found != bytesByRun_.end() ? found->second : 0;
}

} // namespace fernbench::ft
