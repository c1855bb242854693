#include "engine/ft/tree/ordering.h"

#include <vector>

namespace fernbench::ft {

namespace {

/// `a` if `first` is 0, and `b` if it is 1. A compiler would make a branch of the plain choice, and
/// half of those would be mispredicted.
const Slot* either(const Slot* a, const Slot* b, std::size_t first) {
    return a + ((b - a) & -static_cast<std::ptrdiff_t>(first));
}

void orderPair(Slot* pair) {
    const std::size_t swaps = pair[1].prefix < pair[0].prefix ? 1 : 0;
    const Slot low = pair[swaps];
    pair[1] = pair[1 - swaps];
    pair[0] = low;
}

/// The result is in `slots`, or else in `spare`.
void mergeSort(std::span<Slot> slots, Slot* spare, bool endsInSpare) {
    if (slots.size() <= 4) {
        Slot* few = slots.data();
        for (std::size_t round = 0; round < slots.size(); ++round) {
            for (std::size_t i = round % 2; i + 1 < slots.size(); i += 2) {
                orderPair(few + i);
            }
        }
        for (std::size_t i = 0; endsInSpare && i < slots.size(); ++i) {
            spare[i] = few[i];
        }
        return;
    }
    const std::size_t half = slots.size() / 2;
    mergeSort(slots.first(half), spare, !endsInSpare);
    mergeSort(slots.subspan(half), spare + half, !endsInSpare);
    const std::span<const Slot> halves(endsInSpare ? slots.data() : spare, slots.size());
    mergeByPrefix(halves.first(half), halves.subspan(half), endsInSpare ? spare : slots.data());
}

/// Deals the slots into about as many buckets, evenly spaced between the extremes. False, with
/// nothing moved, if too many would share one.
bool sortIfSpread(std::span<Slot> slots, Slot* spare) {
    constexpr int bitLimit = 11;
    const auto [low, high] = std::ranges::minmax(slots, {}, &Slot::prefix);
    const int bits = std::min<int>(bitLimit, static_cast<int>(std::bit_width(slots.size())));
    const int shift =
        std::max(0, static_cast<int>(std::bit_width(high.prefix - low.prefix)) - bits);
    const auto bucketOf = [least = low.prefix, shift](const Slot& slot) {
        return (slot.prefix - least) >> shift;
    };
    std::vector<std::uint32_t> starts(bucketOf(high) + 1);
    for (const Slot& slot : slots) {
        ++starts[bucketOf(slot)];
    }
    std::uint32_t fullest = 0;
    for (std::uint32_t sum = 0; std::uint32_t& start : starts) {
        fullest = std::max(fullest, start);
        sum += std::exchange(start, sum);
    }
    if (fullest > slots.size() / 4 && shift > 0) {
        return false;
    }
    for (const Slot& slot : slots) {
        spare[starts[bucketOf(slot)]++] = slot;
    }
    constexpr std::uint32_t fewSlots = 24;
    for (std::size_t bucket = 0, start = 0;
         fullest > fewSlots && shift > 0 && bucket < starts.size(); start = starts[bucket++]) {
        if (starts[bucket] - start > fewSlots) {
            sortByPrefix({spare + start, spare + starts[bucket]}, slots.data());
        }
    }
    // Each is now near its place, so an insertion sort ends the work.
    for (std::size_t i = 0; i < slots.size(); ++i) {
        std::size_t place = i;
        for (; place > 0 && spare[i].prefix < slots[place - 1].prefix; --place) {
            slots[place] = slots[place - 1];
        }
        slots[place] = spare[i];
    }
    return true;
}

} // namespace

// It works from both ends at once, since each step must wait for the one before it.
void mergeByPrefix(std::span<const Slot> first, std::span<const Slot> second, Slot* out) {
    const Slot* a = first.data();
    const Slot* b = second.data();
    const Slot* aEnd = a + first.size();
    const Slot* bEnd = b + second.size();
    Slot* outEnd = out + first.size() + second.size();
    while (a < aEnd && b < bEnd && aEnd[-1].prefix > b->prefix) {
        for (std::ptrdiff_t steps = std::min(aEnd - a, bEnd - b); steps > 0; --steps) {
            const std::size_t takesB = b->prefix < a->prefix ? 1 : 0;
            *out++ = *either(a, b, takesB);
            b += takesB;
            a += 1 - takesB;
            const std::size_t endsWithA = bEnd[-1].prefix < aEnd[-1].prefix ? 1 : 0;
            *--outEnd = either(bEnd, aEnd, endsWithA)[-1];
            aEnd -= endsWithA;
            bEnd -= 1 - endsWithA;
        }
    }
    if (out != outEnd) {
        std::copy(b, bEnd, std::copy(a, aEnd, out));
    }
}

void sortByPrefix(std::span<Slot> slots, Slot* spare) {
    constexpr std::size_t worthDealing = 32;
    if (!std::ranges::is_sorted(slots, {}, &Slot::prefix) &&
        (slots.size() < worthDealing || !sortIfSpread(slots, spare))) {
        mergeSort(slots, spare, false);
    }
}

} // namespace fernbench::ft
