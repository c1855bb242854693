// Collects messages, in rising key order, into blocks of about a given size.
#pragma once

#include "engine/ft/storage/block.h"
#include "engine/ft/storage/key_bounds.h"

namespace fernbench::ft {

class BlockWriter {
public:
    explicit BlockWriter(std::size_t blockBytes) : blockBytes_(blockBytes) {}

    [[gnu::always_inline]] void add(const Message& message) {
        copyShort(keys_.extend(count_, 1, message.key.size()), message.key);
        copyShort(values_.extend(count_, 1, message.value.size()), message.value);
        if (message.kind != MessageKind::Put) {
            kinds_.resize(count_, MessageKind::Put);
            kinds_.push_back(message.kind);
        }
        noteAdded(1, message.key.size());
    }

    /// Adds up to `most` puts of one shape, and returns how many: it stops at the end of a block.
    /// `next` gives the addresses of each key and value in turn, which must lie in blocks.
    template <typename Next>
    std::size_t addUniform(std::size_t most, std::size_t keyBytes, std::size_t valueBytes,
                           Next next) {
        const std::size_t count =
            std::min(most, (std::max(limitFor(keyBytes), openBytes() + 1) - openBytes() - 1) /
                                   (keyBytes + valueBytes + 1) +
                               1);
        char* keys = keys_.extend(count_, count, keyBytes);
        char* values = values_.extend(count_, count, valueBytes);
        for (std::size_t i = 0; i < count; ++i, keys += keyBytes, values += valueBytes) {
            const auto [key, value] = next();
            copyIntoSlack(keys, key, keyBytes);
            copyIntoSlack(values, value, valueBytes);
        }
        noteAdded(count, keyBytes);
        return count;
    }

    /// Adds a whole block without copying it.
    void adopt(BlockPtr block);

    std::size_t blockBytes() const { return blockBytes_; }
    std::size_t rawBytes() const { return closedBytes_ + openBytes(); }
    /// Hands over the blocks so far, and starts afresh.
    Blocks take();

private:
    class Column {
    public:
        /// Makes room for `count` strings of one length, after the `before` that it has.
        char* extend(std::size_t before, std::size_t count, std::size_t length) {
            if (length != width_ || used_ + count * length + Block::slackBytes > capacity_)
                [[unlikely]] {
                prepare(before, count, length);
            }
            return data_.get() + std::exchange(used_, used_ + count * length);
        }

        std::size_t size() const { return used_; }
        Strings strings() const;
        void clear();

    private:
        static constexpr std::size_t mixed = SIZE_MAX;

        void prepare(std::size_t before, std::size_t count, std::size_t length);

        std::unique_ptr<char[]> data_;
        std::size_t used_ = 0;
        std::size_t capacity_ = 0;
        std::size_t width_ = 0;
        std::vector<std::uint32_t> offsets_; ///< Only once the lengths are mixed.
    };

    static void copyIntoSlack(char* to, const char* from, std::size_t size) {
        for (std::size_t done = 0; done < size; done += Block::slackBytes) {
            std::memcpy(to + done, from + done, Block::slackBytes);
        }
    }

    std::size_t openBytes() const { return keys_.size() + values_.size() + count_; }
    /// A run's index has a key of each block, so a block holds several however long they are.
    std::size_t limitFor(std::size_t keyBytes) const {
        constexpr std::size_t longKeysPerBlock = 8;
        return keyBytes < KeyBounds::keptBytes ? blockBytes_
                                               : std::max(blockBytes_, longKeysPerBlock * keyBytes);
    }
    void noteAdded(std::size_t count, std::size_t keyBytes) {
        count_ += count;
        if (openBytes() >= limitFor(keyBytes)) [[unlikely]] {
            closeBlock();
        }
    }
    void closeBlock();

    std::size_t blockBytes_;
    std::size_t count_ = 0;
    Column keys_;
    Column values_;
    std::vector<MessageKind> kinds_; ///< Up to the last that is not a put.
    Blocks closed_;
    std::size_t closedBytes_ = 0;
};

} // namespace fernbench::ft
