#include "engine/ft/storage/block.h"

#include "engine/base/result.h"

#include <malloc.h>

#include <algorithm>
#include <utility>

namespace fernbench::ft {

Block::Block(std::size_t count, const Strings& keys, const Strings& values,
             const MessageKind* kinds)
    : keys_(keys), values_(values), count_(count) {
    const std::size_t offsetBytes = (count + 1) * sizeof(std::uint32_t);
    const std::size_t bytes =
        keys.start(count) + values.start(count) + (keys.offsets != nullptr ? offsetBytes : 0) +
        (values.offsets != nullptr ? offsetBytes : 0) + (kinds != nullptr ? count : 0);
    storage_.reset(std::malloc(bytes + 1));
    FB_CHECK(storage_ != nullptr);
    // The allocator may round up by a quarter, and the last term is for its own use.
    memoryBytes_ = malloc_usable_size(storage_.get()) + sizeof(Block) + 64;

    char* next = static_cast<char*>(storage_.get());
    const auto place = [&next]<typename T>(const T* from, std::size_t size) {
        std::copy_n(reinterpret_cast<const char*>(from), size, next);
        return reinterpret_cast<const T*>(std::exchange(next, next + size));
    };
    for (Strings* strings : {&keys_, &values_}) { // Offsets go first, where they are aligned.
        if (strings->offsets != nullptr) {
            strings->offsets = place(strings->offsets, offsetBytes);
        }
    }
    keys_.data = place(keys.data, keys.start(count));
    values_.data = place(values.data, values.start(count));
    if (kinds != nullptr) {
        kinds_ = place(kinds, count);
    }
}

std::size_t Block::lowerBound(Bytes key) const {
    const std::uint64_t prefix = keyPrefix(key);
    std::size_t low = 0;
    for (std::size_t high = count_; low < high;) {
        const std::size_t middle = (low + high) / 2;
        const Bytes probe = keys_[middle];
        const std::uint64_t probePrefix = keyPrefix(probe);
        if (probePrefix != prefix ? probePrefix < prefix : probe < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Strings BlockWriter::Column::strings() const {
    const std::uint32_t width = ends[1];
    bool sameWidth = true;
    for (std::size_t i = 1; i < ends.size() && sameWidth; ++i) {
        sameWidth = ends[i] - ends[i - 1] == width;
    }
    return {data.data(), sameWidth ? nullptr : ends.data(), width};
}

void BlockWriter::closeBlock() {
    if (kinds_.empty()) {
        return;
    }
    const bool allPuts =
        std::ranges::all_of(kinds_, [](MessageKind kind) { return kind == MessageKind::Put; });
    closedBytes_ += openBytes();
    closed_.push_back(std::make_shared<const Block>(
        kinds_.size(), keys_.strings(), values_.strings(), allPuts ? nullptr : kinds_.data()));
    keys_.ends.resize(1);
    values_.ends.resize(1);
    kinds_.clear();
}

void BlockWriter::adopt(BlockPtr block) {
    closeBlock();
    closedBytes_ += block->rawBytes();
    closed_.push_back(std::move(block));
}

Blocks BlockWriter::take() {
    closeBlock();
    closedBytes_ = 0;
    return std::exchange(closed_, {});
}

} // namespace fernbench::ft
