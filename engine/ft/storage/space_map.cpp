#include "engine/ft/storage/space_map.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace fernbench::ft {

SpaceMap::SpaceMap(std::uint64_t start, std::uint64_t end) : end_(std::max(start, end)) {
    insert({start, end_ - start});
}

void SpaceMap::insert(Range range) {
    if (range.length > 0) {
        byOffset_.emplace(range.offset, range.length);
        byLength_.emplace(range.length, range.offset);
    }
}

Range SpaceMap::remove(ByOffset::iterator stretch) {
    const Range range{stretch->first, stretch->second};
    byLength_.erase({range.length, range.offset});
    byOffset_.erase(stretch);
    FB_CHECK(byLength_.size() == byOffset_.size());
    return range;
}

Range SpaceMap::allocate(std::uint64_t length) {
    FB_CHECK(length > 0);
    const std::lock_guard lock(mutex_);
    const auto fit = byLength_.lower_bound({length, 0});
    if (fit == byLength_.end()) {
        return {std::exchange(end_, end_ + length), length};
    }
    const auto fits = [length](const auto& free) { return free.second >= length; };
    const Range stretch =
        remove(packing_ ? std::ranges::find_if(byOffset_, fits) : byOffset_.find(fit->second));
    insert({stretch.offset + length, stretch.length - length});
    return {stretch.offset, length};
}

bool SpaceMap::claim(Range range) {
    const std::lock_guard lock(mutex_);
    auto holder = byOffset_.upper_bound(range.offset);
    if (holder == byOffset_.begin()) {
        return false;
    }
    --holder;
    const std::uint64_t lead = range.offset - holder->first;
    if (lead >= holder->second || range.length > holder->second - lead) {
        return false;
    }
    const Range stretch = remove(holder);
    insert({stretch.offset, lead});
    insert({range.offset + range.length, stretch.length - lead - range.length});
    return true;
}

void SpaceMap::release(Range range) {
    const std::lock_guard lock(mutex_);
    FB_CHECK(range.length > 0 && range.offset + range.length <= end_);
    // None of it is free already, or two extents would get the same pages.
    const auto next = byOffset_.lower_bound(range.offset + range.length);
    FB_CHECK(next == byOffset_.begin() ||
             std::prev(next)->first + std::prev(next)->second <= range.offset);
    if (next != byOffset_.end() && next->first == range.offset + range.length) {
        range.length += remove(next).length;
    }
    if (auto before = byOffset_.lower_bound(range.offset); before != byOffset_.begin()) {
        --before;
        if (before->first + before->second == range.offset) {
            const Range joined = remove(before);
            range = {joined.offset, joined.length + range.length};
        }
    }
    insert(range);
}

void SpaceMap::setPacking(bool packing) {
    const std::lock_guard lock(mutex_);
    packing_ = packing;
}

std::uint64_t SpaceMap::packedEnd() const {
    const std::lock_guard lock(mutex_);
    std::uint64_t end = end_;
    for (const auto& [offset, length] : byOffset_) {
        end -= length;
    }
    return end;
}

// Under the lock, so that nothing is allocated beyond the cut meanwhile.
Status SpaceMap::cutTail(std::uint64_t leastLength,
                         const std::function<Status(std::uint64_t)>& truncate) {
    const std::lock_guard lock(mutex_);
    if (!byOffset_.empty()) {
        const auto last = std::prev(byOffset_.end());
        if (last->first + last->second == end_ && last->second >= leastLength) {
            FB_TRY(truncate(last->first));
            end_ = remove(last).offset;
        }
    }
    return {};
}

std::vector<Range> SpaceMap::freeRanges(std::uint64_t leastLength) const {
    const std::lock_guard lock(mutex_);
    std::vector<Range> ranges;
    for (auto it = byLength_.lower_bound({leastLength, 0}); it != byLength_.end(); ++it) {
        ranges.push_back({it->second, it->first});
    }
    return ranges;
}

} // namespace fernbench::ft
