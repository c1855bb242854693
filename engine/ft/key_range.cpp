#include "engine/ft/key_range.h"

#include <algorithm>

namespace fernbench::ft {

KeyRange keysWithPrefix(Bytes prefix) {
    std::string after(prefix.substr(0, prefix.find_last_not_of('\xff') + 1));
    if (!after.empty()) {
        after.back() = static_cast<char>(static_cast<unsigned char>(after.back()) + 1);
    }
    return {std::string(prefix), std::move(after)};
}

void KeyRanges::add(KeyRange range) {
    if (range.empty()) {
        return;
    }
    const auto first = std::ranges::partition_point(
        ranges_, [&](const KeyRange& other) { return !other.to.empty() && other.to < range.from; });
    auto end = first;
    for (; end != ranges_.end() && (range.to.empty() || end->from <= range.to); ++end) {
        range.from = std::min(range.from, end->from);
        range.to = !range.to.empty() && end->endsAfter(range.to) ? end->to : range.to;
    }
    ranges_.insert(ranges_.erase(first, end), std::move(range));
}

void KeyRanges::add(const KeyRanges& others) {
    for (const KeyRange& range : others.ranges_) {
        add(range);
    }
}

std::vector<KeyRange>::const_iterator KeyRanges::firstEndingAfter(Bytes key) const {
    return std::ranges::partition_point(
        ranges_, [&](const KeyRange& range) { return !range.endsAfter(key); });
}

const KeyRange* KeyRanges::find(Bytes key) const {
    const auto range = firstEndingAfter(key);
    return range != ranges_.end() && range->from <= key ? &*range : nullptr;
}

bool KeyRanges::overlaps(Bytes first, Bytes last) const {
    const auto range = firstEndingAfter(first);
    return range != ranges_.end() && range->from <= last;
}

KeyRanges KeyRanges::within(const KeyRange& bounds) const {
    KeyRanges cut;
    for (auto range = firstEndingAfter(bounds.from);
         range != ranges_.end() && bounds.endsAfter(range->from); ++range) {
        cut.add({std::max(range->from, bounds.from),
                 !bounds.to.empty() && range->endsAfter(bounds.to) ? bounds.to : range->to});
    }
    return cut;
}

std::uint64_t KeyRanges::bytes() const {
    std::uint64_t total = 0;
    for (const KeyRange& range : ranges_) {
        total += sizeof range + range.from.size() + range.to.size();
    }
    return total;
}

void KeyRanges::appendTo(std::string& out) const {
    appendVarint(out, ranges_.size());
    for (const KeyRange& range : ranges_) {
        appendSized(out, range.from);
        appendSized(out, range.to);
    }
}

KeyRanges KeyRanges::read(ByteReader& in) {
    KeyRanges ranges;
    for (std::uint64_t left = in.varint(); left > 0 && in.ok(); --left) {
        ranges.add({std::string(in.sized()), std::string(in.sized())});
    }
    return ranges;
}

} // namespace fernbench::ft
