#include "engine/ft/storage/cache.h"

#include "engine/base/result.h"

namespace fernbench::ft {

Cache::Found Cache::find(Key key, std::optional<Key> fallback) {
    const Reading reading(*this);
    const Entry* entry = entryOf(key);
    const bool fallsBack = entry == nullptr && fallback;
    entry = fallsBack ? entryOf(*fallback) : entry;
    if (entry == nullptr) {
        reading.countMiss();
        return {};
    }
    reading.countHits(1);
    const std::uint64_t lastUse = entry->lastUse;
    const bool isHot = fallsBack && ++now_ - lastUse <= entriesOf(entry->worth).size() / 32 + 2;
    return {use(*entry), fallsBack, isHot};
}

void Cache::insert(Key key, std::shared_ptr<const void> item, std::size_t bytes, Worth worth) {
    constexpr std::size_t bookkeepingBytes = 160;
    const std::lock_guard lock(mutex_);
    if (const auto [slot, added] = byKey_.try_emplace(key); added) {
        Entries& entries = entriesOf(worth);
        Entry& entry =
            entries.emplace_front(key, std::move(item), bytes + bookkeepingBytes, now_++);
        entry.worth = worth;
        slot.value() = entries.begin();
        bytes_ += entry.bytes;
        trialBytes_ += worth == Worth::Trial ? entry.bytes : 0;
        bytesByRun_[key.run] += entry.bytes;
    }
}

void Cache::lead(Shortcut& shortcut, Key key, Bytes (*viewOf)(const void* item)) {
    const std::lock_guard lock(mutex_);
    if (const auto found = byKey_.find(key); found != byKey_.end()) {
        found->second->shortcut = &shortcut;
        shortcut.bytes = viewOf(found->second->item.get());
    }
}

void Cache::drop(Entries::iterator entry, Entries& dropped) {
    const auto total = bytesByRun_.find(entry->key.run);
    FB_CHECK(total != bytesByRun_.end() && entry->bytes <= total->second &&
             total->second <= bytes_);
    bytes_ -= entry->bytes;
    trialBytes_ -= entry->worth == Worth::Trial ? entry->bytes : 0;
    total.value() -= entry->bytes;
    if (total->second == 0) {
        bytesByRun_.erase(entry->key.run);
    }
    if (entry->shortcut != nullptr) {
        entry->shortcut->bytes = {};
    }
    byKey_.erase(entry->key);
    dropped.splice(dropped.end(), entriesOf(entry->worth), entry);
}

void Cache::erase(Key key) {
    Entries dropped;
    const std::lock_guard lock(mutex_);
    if (const auto found = byKey_.find(key); found != byKey_.end()) {
        drop(found->second, dropped);
    }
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

bool Cache::wasUsedSincePlaced(Entry& entry) const {
    if (entry.shortcut != nullptr && entry.shortcut->wasUsed.exchange(false)) {
        use(entry);
    }
    return entry.lastUse != entry.placed;
}

Cache::Entries& Cache::settled(Worth worth) {
    Entries& entries = entriesOf(worth);
    while (!entries.empty() && wasUsedSincePlaced(entries.back())) {
        Entry& used = entries.back();
        used.placed = used.lastUse;
        if (worth == Worth::Trial) {
            trialBytes_ -= used.bytes;
            used.worth = Worth::Unpacking;
        }
        Entries& home = entriesOf(used.worth);
        home.splice(home.begin(), entries, std::prev(entries.end()));
    }
    return entries;
}

Cache::Entries& Cache::nextToShrink(std::uint64_t capacityBytes, bool hasRoomForAll) {
    // A disk read takes about as long as this many unpackings.
    constexpr double readToUnpacking = 4;
    constexpr std::uint64_t capacityToTrials = 64;
    const auto waste = [this](const Entry& entry) {
        return static_cast<double>(now_ - entry.lastUse) * static_cast<double>(entry.bytes);
    };
    Entries& trials = settled(Worth::Trial);
    Entries& cheap = settled(Worth::Unpacking);
    Entries& packed = settled(Worth::PackedBlock);
    Entries& others = settled(Worth::DiskRead);
    if (hasRoomForAll && !packed.empty()) {
        return packed;
    }
    const bool isPackedOlder =
        others.empty() || (!packed.empty() && packed.back().lastUse < others.back().lastUse);
    Entries& dear = isPackedOlder ? packed : others;
    if (trialBytes_ > capacityBytes / capacityToTrials) {
        return trials;
    }
    FB_CHECK(!cheap.empty() || !dear.empty());
    const bool dropsCheap =
        dear.empty() ||
        (!cheap.empty() && waste(cheap.back()) * readToUnpacking > waste(dear.back()));
    return dropsCheap ? cheap : dear;
}

void Cache::shrinkTo(std::uint64_t capacityBytes, bool hasRoomForAll) {
    if (bytes_ <= capacityBytes) {
        return;
    }
    Entries dropped;
    const std::lock_guard lock(mutex_);
    ++now_;
    while (bytes_ > capacityBytes) {
        drop(std::prev(nextToShrink(capacityBytes, hasRoomForAll).end()), dropped);
    }
}

Cache::Figures Cache::figures() {
    const std::lock_guard lock(mutex_);
    Figures figures{bytes_};
    for (const Mutex::Stripe& stripe : mutex_.stripes()) {
        figures.hits += stripe.own.hits;
        figures.misses += stripe.own.misses;
    }
    return figures;
}

std::uint64_t Cache::bytesOf(std::uint64_t run) {
    const Reading reading(*this);
    const auto found = bytesByRun_.find(run);
    return found != bytesByRun_.end() ? found->second : 0;
}

} // namespace fernbench::ft
