// A Bloom filter, with each key's bits in one cache line.
#pragma once

#include "engine/base/bytes.h"

namespace fernbench::ft {

/// A filter's bytes, wherever they lie.
class FilterView {
public:
    explicit FilterView(Bytes bits) : bits_(bits) {}

    bool mayContain(std::uint64_t keyHash) const {
        if (bits_.size() < lineBytes) {
            return true;
        }
        // All bits are tested: a branch on each would be mispredicted half the time.
        const char* line = bits_.data() + lineStart(keyHash);
        std::uint64_t all = 1;
        for (int probe = 0; probe < probes; ++probe) {
            const std::size_t bit = bitInLine(keyHash, probe);
            std::uint64_t word = 0;
            std::memcpy(&word, line + bit / 64 * sizeof word, sizeof word);
            all &= word >> bit % 64;
        }
        return all != 0;
    }

    /// Starts to bring in the memory that `mayContain` will read.
    void prefetch(std::uint64_t keyHash) const {
        if (bits_.size() >= lineBytes) {
            __builtin_prefetch(bits_.data() + lineStart(keyHash));
            __builtin_prefetch(bits_.data() + lineStart(keyHash) + lineBytes - 1);
        }
    }

private:
    friend class BloomFilter;
    static constexpr std::size_t lineBytes = 64;
    static constexpr std::size_t lineBits = 512;
    static constexpr int probes = 6;

    std::size_t lineStart(std::uint64_t keyHash) const {
        return ((keyHash >> 32) * (bits_.size() / lineBytes) >> 32) * lineBytes;
    }
    static std::size_t bitInLine(std::uint64_t keyHash, int probe) {
        return (keyHash * 0x9e3779b97f4a7c15 >> (10 + 9 * probe)) % lineBits;
    }

    Bytes bits_;
};

class BloomFilter {
public:
    /// An empty filter, which may contain anything.
    BloomFilter() = default;
    explicit BloomFilter(std::size_t keys, std::size_t bitsPerKey = 10)
        : bits_((keys * bitsPerKey / FilterView::lineBits + 1) * FilterView::lineBytes, '\0') {}
    explicit BloomFilter(Bytes stored) : bits_(stored) {}

    Bytes bytes() const { return bits_; }

    void add(std::uint64_t keyHash) {
        char* line = bits_.data() + FilterView(bits_).lineStart(keyHash);
        for (int probe = 0; probe < FilterView::probes; ++probe) {
            const std::size_t bit = FilterView::bitInLine(keyHash, probe);
            line[bit / 8] = static_cast<char>(line[bit / 8] | 1 << bit % 8);
        }
    }

    bool mayContain(std::uint64_t keyHash) const { return FilterView(bits_).mayContain(keyHash); }

private:
    std::string bits_;
};

} // namespace fernbench::ft
