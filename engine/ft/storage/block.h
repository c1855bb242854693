// A block: sorted messages, one a key, in a single allocation that is searched as it lies.
// It is the unit of reading, caching and compression.
#pragma once

#include "engine/ft/message.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <memory>
#include <vector>

namespace fernbench::ft {

/// Byte strings laid end to end. Where all have one length, they need no offsets.
struct Strings {
    const char* data = nullptr;
    const std::uint32_t* offsets = nullptr; ///< One more than there are strings, or null.
    std::uint32_t width = 0;

    std::size_t start(std::size_t i) const { return offsets != nullptr ? offsets[i] : i * width; }
    [[gnu::always_inline]] Bytes operator[](std::size_t i) const {
        return {data + start(i), offsets != nullptr ? offsets[i + 1] - offsets[i] : width};
    }
};

inline std::size_t sharedBytes(Bytes a, Bytes b) {
    constexpr std::size_t stride = 256;
    const std::size_t most = std::min(a.size(), b.size());
    std::size_t same = 0;
    while (same + stride <= most && a.substr(same, stride) == b.substr(same, stride)) {
        same += stride;
    }
    while (same + 8 <= most && std::memcmp(&a[same], &b[same], 8) == 0) {
        same += 8;
    }
    while (same < most && a[same] == b[same]) {
        ++same;
    }
    return same;
}

class Block {
public:
    /// This many bytes may be touched beyond the last key or value, so that vectors need no special
    /// last step.
    static constexpr std::size_t slackBytes = 16;
    using Fill = std::function<void(char* keys, char* values)>;

    /// Room for `count` messages, at least one, with the lengths of `keys` and `values`; `fill`
    /// writes their bytes. `kinds` is null if all are puts.
    Block(std::size_t count, const Strings& keys, const Strings& values, const MessageKind* kinds,
          const Fill& fill);

    std::size_t size() const { return count_; }
    const Strings& keys() const { return keys_; }
    const Strings& values() const { return values_; }
    const MessageKind* kinds() const { return kinds_; }
    Bytes lastKey() const { return keys_[count_ - 1]; }
    Message operator[](std::size_t i) const {
        return {keys_[i], values_[i], kinds_ != nullptr ? kinds_[i] : MessageKind::Put};
    }
    /// Whether all are puts with one length of key and one of value.
    bool isUniform() const {
        return kinds_ == nullptr && keys_.offsets == nullptr && values_.offsets == nullptr;
    }

    /// A copy of the messages from `first` up to `end`.
    std::shared_ptr<const Block> part(std::size_t first, std::size_t end) const;

    /// The position of the first key that is not less than `key`.
    std::size_t lowerBound(Bytes key) const { return lowerBound(key, 0, count_); }
    /// The same, among the positions from `low` up to `high`.
    std::size_t lowerBound(Bytes key, std::size_t low, std::size_t high) const;

    /// Keys, values and a byte a message: the size that node, leaf and block limits count.
    std::size_t rawBytes() const { return keys_.start(count_) + values_.start(count_) + count_; }
    std::size_t memoryBytes() const { return memoryBytes_; }

private:
    struct Free {
        void operator()(void* memory) const { std::free(memory); }
    };

    std::unique_ptr<void, Free> storage_;
    Strings keys_;
    Strings values_;
    const MessageKind* kinds_ = nullptr;
    std::size_t count_;
    std::size_t memoryBytes_ = 0;
};

using BlockPtr = std::shared_ptr<const Block>;
using Blocks = std::vector<BlockPtr>;

} // namespace fernbench::ft
