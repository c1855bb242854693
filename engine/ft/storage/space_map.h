// Which parts of the data file are free. It is never stored: opening rebuilds it from the trees.
#pragma once

#include "engine/base/result.h"

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <vector>

namespace fernbench::ft {

struct Range {
    std::uint64_t offset = 0;
    std::uint64_t length = 0;
};

/// Any thread may call any method.
class SpaceMap {
public:
    /// Everything from `start` up to `end` is free at first.
    SpaceMap(std::uint64_t start, std::uint64_t end);

    /// Takes the smallest free stretch that is long enough, or else grows the file.
    Range allocate(std::uint64_t length);
    /// Takes exactly this range; false if any of it is not free.
    bool claim(Range range);
    void release(Range range);

    /// While packing, `allocate` takes the first stretch that is long enough.
    void setPacking(bool packing);
    /// Where the file would end if it had no gaps.
    std::uint64_t packedEnd() const;
    /// If the file ends in a free stretch of at least this length, `truncate` is given its start.
    Status cutTail(std::uint64_t leastLength, const std::function<Status(std::uint64_t)>& truncate);
    std::vector<Range> freeRanges(std::uint64_t leastLength) const;

private:
    using ByOffset = std::map<std::uint64_t, std::uint64_t>;

    void insert(Range range);
    Range remove(ByOffset::iterator stretch);

    mutable std::mutex mutex_;
    ByOffset byOffset_;
    std::set<std::pair<std::uint64_t, std::uint64_t>> byLength_;
    std::uint64_t end_;
    bool packing_ = false;
};

} // namespace fernbench::ft
