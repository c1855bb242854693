#include "harness/results/storage/cbor_guard.h"

#include "engine/base/bytes.h"

#include <cstdint>
#include <vector>

namespace fernbench::results {

namespace {

enum Major { Binary = 2, Text, Array, Map, Tag };

/// `count` is of its bytes, or of the values in it.
std::uint64_t weightOfValue(unsigned major, std::uint64_t count) {
    constexpr std::uint64_t valueBytes = 96;
    constexpr std::uint64_t structBytes = 512;
    constexpr std::uint64_t histogramBytes = 32 * kibibyte; // One high bucket makes it so large.
    switch (major) {
    case Binary:
        return histogramBytes + 2 * count;
    case Text:
        return 2 * count;
    case Array:
        return valueBytes * count;
    case Map:
        return structBytes + 2 * valueBytes * count;
    default:
        return 0;
    }
}

} // namespace

bool isShallowCbor(std::string_view bytes) {
    return cborWeight(bytes, UINT64_MAX).has_value();
}

std::optional<std::uint64_t> cborWeight(std::string_view bytes, std::uint64_t most) {
    constexpr std::size_t depthLimit = 32;
    ByteReader in(bytes);
    std::vector<std::uint64_t> due{1}; // The values still to come at each depth.
    std::uint64_t weight = 0;
    while (!due.empty()) {
        if (due.back()-- == 0) {
            due.pop_back();
            continue;
        }
        const auto head = in.fixed<std::uint8_t>();
        const unsigned major = head >> 5U;
        const unsigned small = head & 31U;
        if (small > 27 || major == Tag) {
            return std::nullopt;
        }
        std::uint64_t count = small < 24 ? small : 0;
        for (const char byte : in.take(small < 24 ? 0 : 1U << (small - 24))) {
            count = count << 8U | static_cast<std::uint8_t>(byte);
        }
        if (major == Binary || major == Text) {
            in.take(count);
        } else if (major == Array || major == Map) {
            if (count > bytes.size() || due.size() > depthLimit) {
                return std::nullopt;
            }
            due.push_back(major == Map ? 2 * count : count);
        }
        if (!in.ok()) {
            return std::nullopt;
        }
        weight += weightOfValue(major, count);
        if (weight > most) {
            return weight;
        }
    }
    return in.atEnd() ? std::optional(weight) : std::nullopt;
}

} // namespace fernbench::results
