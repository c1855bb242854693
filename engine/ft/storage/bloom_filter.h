// A Bloom filter at ten bits a key, with each key's bits in one cache line.
#pragma once

#include "engine/base/bytes.h"

namespace fernbench::ft {

class BloomFilter {
public:
    static constexpr std::size_t bitsPerKey = 10;

    /// An empty filter, which may contain anything.
    BloomFilter() = default;
    explicit BloomFilter(std::size_t keys)
        : bits_((keys * bitsPerKey / lineBits + 1) * lineBytes, '\0') {}
    explicit BloomFilter(Bytes stored) : bits_(stored) {}

    Bytes bytes() const { return bits_; }

    void add(std::uint64_t keyHash) {
        for (int probe = 0; probe < probes; ++probe) {
            const std::size_t bit = position(keyHash, probe);
            bits_[bit / 8] = static_cast<char>(bits_[bit / 8] | 1 << bit % 8);
        }
    }

    bool mayContain(std::uint64_t keyHash) const {
        for (int probe = 0; probe < probes && bits_.size() >= lineBytes; ++probe) {
            const std::size_t bit = position(keyHash, probe);
            if ((bits_[bit / 8] >> bit % 8 & 1) == 0) {
                return false;
            }
        }
        return true;
    }

private:
    static constexpr std::size_t lineBytes = 64;
    static constexpr std::size_t lineBits = 512;
    static constexpr int probes = 6;

    std::size_t position(std::uint64_t keyHash, int probe) const {
        const std::size_t line = (keyHash >> 32) * (bits_.size() / lineBytes) >> 32;
        return line * lineBits + (keyHash * 0x9e3779b97f4a7c15 >> (10 + 9 * probe)) % lineBits;
    }

    std::string bits_;
};

} // namespace fernbench::ft
