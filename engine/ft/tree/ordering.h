// Puts messages in order by eight bytes of their keys, taken where the keys begin to differ.
// Numbers merge without a branch, and only the few ties need whole keys.
#pragma once

#include "engine/base/bytes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace fernbench::ft {

/// Stands for a message while it is sorted or merged.
struct Slot {
    std::uint64_t prefix;
    std::uint32_t position;
    std::uint32_t age; ///< Of messages with one key, the lowest is the newest.
};

/// Eight bytes of a key from `depth` on, as a number. The key counts as padded with zeros.
[[gnu::always_inline]] inline std::uint64_t prefixAt(Bytes key, std::size_t depth) {
    if (key.size() >= depth + 8) [[likely]] {
        return keyPrefix({key.data() + depth, 8});
    }
    if (key.size() <= depth) {
        return 0;
    }
    return key.size() >= 8
               ? keyPrefix({key.data() + key.size() - 8, 8}) << 8 * (depth + 8 - key.size())
               : keyPrefix(key) << 8 * depth;
}

/// Both series are in the order of their prefixes. `out` overlaps neither.
void mergeByPrefix(std::span<const Slot> first, std::span<const Slot> second, Slot* out);
/// `spare` has room for as many slots.
void sortByPrefix(std::span<Slot> slots, Slot* spare);

template <typename KeyOf>
bool sortSlots(std::span<Slot> slots, Slot* spare, std::size_t depth, const KeyOf& keyOf);

/// Finishes the order of slots that are in that of their prefixes at `depth`. It returns whether
/// two have one key; those then have one prefix too.
template <typename KeyOf>
bool orderTies(std::span<Slot> slots, Slot* spare, std::size_t depth, const KeyOf& keyOf) {
    constexpr std::ptrdiff_t fewTies = 8;
    constexpr std::size_t depthLimit = 1024; // It bounds the recursion.
    bool repeats = false;
    const auto isBefore = [&](const Slot& a, const Slot& b) {
        const std::uint64_t left = prefixAt(keyOf(a), depth + 8);
        const std::uint64_t right = prefixAt(keyOf(b), depth + 8);
        if (left != right) [[likely]] {
            return left < right;
        }
        const int order = keyOf(a).compare(keyOf(b));
        repeats |= order == 0 && a.age != b.age;
        return order != 0 ? order < 0 : a.age < b.age;
    };
    const auto isLong = [&](const Slot& slot) { return keyOf(slot).size() > depth + 8; };
    for (auto first = slots.begin(); first + 1 < slots.end(); ++first) {
        if (first[0].prefix != first[1].prefix) [[likely]] {
            continue;
        }
        const auto end = std::find_if(
            first + 2, slots.end(), [&](const Slot& slot) { return slot.prefix != first->prefix; });
        if (end - first == 2) {
            const std::array pair{first[0], first[1]};
            const bool swaps = isBefore(pair[1], pair[0]);
            first[0] = pair[swaps ? 1 : 0];
            first[1] = pair[swaps ? 0 : 1];
        } else if (end - first > fewTies && depth < depthLimit && std::any_of(first, end, isLong)) {
            repeats |= sortSlots({first, end}, spare, depth + 8, keyOf);
        } else {
            std::sort(first, end, isBefore);
        }
        first = end - 1;
    }
    return repeats;
}

/// By key and then by age, given that the keys agree before `depth`. It returns what `orderTies`
/// does.
template <typename KeyOf>
bool sortSlots(std::span<Slot> slots, Slot* spare, std::size_t depth, const KeyOf& keyOf) {
    constexpr int worthSkipping = 4;
    while (!slots.empty()) {
        const std::uint64_t first = prefixAt(keyOf(slots.front()), depth);
        std::uint64_t differing = 0;
        std::size_t longest = 0;
        for (Slot& slot : slots) {
            const Bytes key = keyOf(slot);
            slot.prefix = prefixAt(key, depth);
            differing |= slot.prefix ^ first;
            longest = std::max(longest, key.size());
        }
        const int shared = std::countl_zero(differing) / 8;
        if (shared < worthSkipping || longest <= depth + 8) {
            break;
        }
        depth += shared;
    }
    sortByPrefix(slots, spare);
    return orderTies(slots, spare, depth, keyOf);
}

} // namespace fernbench::ft
