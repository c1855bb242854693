// One key's search through runs, from the newest to the oldest. While all that it needs is in
// memory, it takes one stripe of the cache's lock and no reference.
#pragma once

#include "engine/ft/storage/run.h"

namespace fernbench::ft {

class PointRead {
public:
    /// The messages that it finds are added to `fold`.
    PointRead(RunPool& pool, Bytes key, MessageFold& fold)
        : pool_(pool), key_(key), keyHash_(checksum(key)), fold_(fold) {}

    Bytes key() const { return key_; }
    MessageFold& fold() const { return fold_; }

    /// Says that a run will be searched, so that the filters' cache misses overlap.
    void expect(const Run& run) {
        hold();
        FilterView(run.filterInMemory().bytes).prefetch(keyHash_);
    }
    /// False if the run's bounds or its filter say that it has no message for the key.
    Result<bool> mayBeIn(const Run& run, bool isLeaf);
    Status search(const Run& run, bool isLeaf);
    /// Whether it has come upon a buffer that reads have wasted much time on.
    bool wasSlow() const { return wasSlow_; }

    /// Holds the cache until the next search or `release`.
    const Cache::Reading& hold() { return reading_ ? *reading_ : reading_.emplace(pool_.cache()); }
    void release() { reading_.reset(); }

private:
    bool passes(FilterView filter, const Run& run, bool isLeaf);
    void charge(const Run& run, bool isLeaf, std::uint64_t time);
    /// What costs little is counted for one key in sixteen, since processors share the counters.
    std::uint32_t sampleWeight() const { return keyHash_ % 16 == 0 ? 16 : 0; }

    RunPool& pool_;
    Bytes key_;
    std::uint64_t keyHash_;
    MessageFold& fold_;
    std::optional<Cache::Reading> reading_;
    bool wasSlow_ = false;
};

} // namespace fernbench::ft
