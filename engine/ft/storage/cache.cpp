#include "engine/ft/storage/cache.h"

namespace fernbench::ft {

std::shared_ptr<const void> Cache::find(Key key) {
    const std::lock_guard lock(mutex_);
    const auto found = byKey_.find(key);
    if (found == byKey_.end()) {
        ++figures_.misses;
        return nullptr;
    }
    ++figures_.hits;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->item;
}

void Cache::insert(Key key, std::shared_ptr<const void> item, std::size_t bytes) {
    constexpr std::size_t bookkeepingBytes = 128;
    const std::lock_guard lock(mutex_);
    if (const auto [slot, added] = byKey_.try_emplace(key); added) {
        entries_.push_front({key, std::move(item), bytes + bookkeepingBytes});
        slot->second = entries_.begin();
        figures_.bytes += entries_.front().bytes;
        bytesByRun_[key.run] += entries_.front().bytes;
    }
}

void Cache::drop(Entries::iterator entry, Entries& dropped) {
    figures_.bytes -= entry->bytes;
    const auto total = bytesByRun_.find(entry->key.run);
    total->second -= entry->bytes;
    if (total->second == 0) {
        bytesByRun_.erase(total);
    }
    byKey_.erase(entry->key);
    dropped.splice(dropped.end(), entries_, entry);
}

void Cache::erase(std::uint64_t run, std::uint64_t parts) {
    Entries dropped;
    const std::lock_guard lock(mutex_);
    for (std::uint64_t part = 0; part < parts; ++part) {
        if (const auto found = byKey_.find({run, part}); found != byKey_.end()) {
            drop(found->second, dropped);
        }
    }
}

void Cache::shrinkTo(std::uint64_t capacityBytes) {
    Entries dropped;
    const std::lock_guard lock(mutex_);
    while (figures_.bytes > capacityBytes) {
        drop(std::prev(entries_.end()), dropped);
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
