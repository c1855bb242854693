// A block: sorted messages, one a key, in a single allocation that is searched as it lies.
// It is the unit of reading, caching and compression.
#pragma once

#include "engine/ft/message.h"

#include <cstdlib>
#include <memory>
#include <vector>

namespace fernbench::ft {

/// Byte strings laid end to end. Where all have one length, they need no offsets.
struct Strings {
    const char* data = nullptr;
    const std::uint32_t* offsets = nullptr; ///< One more than there are strings, or null.
    std::uint32_t width = 0;

    std::size_t start(std::size_t i) const { return offsets != nullptr ? offsets[i] : i * width; }
    Bytes operator[](std::size_t i) const {
        return {data + start(i), offsets != nullptr ? offsets[i + 1] - offsets[i] : width};
    }
};

class Block {
public:
    /// Copies `count` messages, at least one. `kinds` is null if all are puts.
    Block(std::size_t count, const Strings& keys, const Strings& values, const MessageKind* kinds);

    std::size_t size() const { return count_; }
    const Strings& keys() const { return keys_; }
    const Strings& values() const { return values_; }
    const MessageKind* kinds() const { return kinds_; }
    Bytes lastKey() const { return keys_[count_ - 1]; }
    Message operator[](std::size_t i) const {
        return {keys_[i], values_[i], kinds_ != nullptr ? kinds_[i] : MessageKind::Put};
    }

    /// The position of the first key that is not less than `key`.
    std::size_t lowerBound(Bytes key) const;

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

/// Collects messages, in rising key order, into blocks of about a given size.
class BlockWriter {
public:
    explicit BlockWriter(std::size_t blockBytes) : blockBytes_(blockBytes) {}

    void add(const Message& message) {
        keys_.add(message.key);
        values_.add(message.value);
        kinds_.push_back(message.kind);
        if (openBytes() >= blockBytes_) {
            closeBlock();
        }
    }
    /// Adds a whole block without copying it.
    void adopt(BlockPtr block);

    std::size_t rawBytes() const { return closedBytes_ + openBytes(); }
    /// Hands over the blocks so far, and starts afresh.
    Blocks take();

private:
    struct Column {
        std::vector<char> data; ///< Only the first `ends.back()` bytes are in use.
        std::vector<std::uint32_t> ends{0};

        void add(Bytes bytes) {
            const std::size_t start = ends.back();
            if (start + bytes.size() >= data.size()) {
                data.resize(2 * (start + bytes.size()) + 256);
            }
            bytes.copy(data.data() + start, bytes.size());
            ends.push_back(static_cast<std::uint32_t>(start + bytes.size()));
        }
        Strings strings() const;
    };

    std::size_t openBytes() const {
        return keys_.ends.back() + values_.ends.back() + kinds_.size();
    }
    void closeBlock();

    std::size_t blockBytes_;
    Column keys_;
    Column values_;
    std::vector<MessageKind> kinds_;
    Blocks closed_;
    std::size_t closedBytes_ = 0;
};

} // namespace fernbench::ft
