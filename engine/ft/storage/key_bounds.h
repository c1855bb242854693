// The least and the greatest key of a run. Every run keeps them in memory, so long ones are cut
// short, to keys that still enclose them.
#pragma once

#include "engine/base/bytes.h"

#include <memory>

namespace fernbench::ft {

class KeyBounds {
public:
    static constexpr std::size_t keptBytes = 512;

    KeyBounds() = default;
    /// Given the ends of other bounds, it has the same.
    KeyBounds(Bytes firstKey, Bytes lastKey);

    Bytes low() const { return {bytes_.get(), lowBytes_}; }
    Bytes high() const { return {bytes_.get() + lowBytes_, highBytes_}; }
    bool contains(Bytes key) const { return !keyLess(key, low()) && !keyLess(high(), key); }
    /// Whether both are sure to be the keys themselves.
    bool areExact() const { return lowBytes_ < keptBytes && highBytes_ < keptBytes; }
    std::size_t memoryBytes() const { return lowBytes_ + highBytes_; }

    bool operator==(const KeyBounds& other) const {
        return low() == other.low() && high() == other.high();
    }

private:
    std::unique_ptr<char[]> bytes_;
    std::uint32_t lowBytes_ = 0;
    std::uint32_t highBytes_ = 0;
};

} // namespace fernbench::ft
