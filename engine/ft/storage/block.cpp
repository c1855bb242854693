#include "engine/ft/storage/block.h"

#include "engine/base/result.h"

#include <malloc.h>

#include <utility>

namespace fernbench::ft {

Block::Block(std::size_t count, const Strings& keys, const Strings& values,
             const MessageKind* kinds, const Fill& fill)
    : keys_(keys), values_(values), count_(count) {
    FB_CHECK(count > 0);
    const std::size_t offsetBytes = (count + 1) * sizeof(std::uint32_t);
    const std::size_t bytes = keys.start(count) + values.start(count) + 2 * slackBytes +
                              (keys.offsets != nullptr ? offsetBytes : 0) +
                              (values.offsets != nullptr ? offsetBytes : 0) +
                              (kinds != nullptr ? count : 0);
    storage_.reset(std::malloc(bytes));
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
    if (kinds != nullptr) {
        kinds_ = place(kinds, count);
    }
    char* valueData = next + keys.start(count) + slackBytes;
    keys_.data = next;
    values_.data = valueData;
    fill(next, valueData);
}

BlockPtr Block::part(std::size_t first, std::size_t end) const {
    const std::size_t count = end - first;
    const auto partOf = [&](const Strings& all, std::vector<std::uint32_t>& offsets) {
        const auto width = static_cast<std::uint32_t>(all[first].size());
        bool isMixed = false;
        for (std::size_t i = first; all.offsets != nullptr && i <= end; ++i) {
            offsets.push_back(all.offsets[i] - all.offsets[first]);
            isMixed |= offsets.back() != (i - first) * width;
        }
        return Strings{all[first].data(), isMixed ? offsets.data() : nullptr, width};
    };
    std::vector<std::uint32_t> keyOffsets;
    std::vector<std::uint32_t> valueOffsets;
    const Strings keys = partOf(keys_, keyOffsets);
    const Strings values = partOf(values_, valueOffsets);
    const bool arePuts =
        kinds_ == nullptr || std::all_of(kinds_ + first, kinds_ + end,
                                         [](MessageKind kind) { return kind == MessageKind::Put; });
    return std::make_shared<const Block>(count, keys, values, arePuts ? nullptr : kinds_ + first,
                                         [&](char* keyData, char* valueData) {
                                             std::copy_n(keys.data, keys.start(count), keyData);
                                             std::copy_n(values.data, values.start(count),
                                                         valueData);
                                         });
}

std::size_t Block::lowerBound(Bytes key, std::size_t low, std::size_t high) const {
    while (low < high) {
        const std::size_t middle = (low + high) / 2;
        if (keyLess(keys_[middle], key)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

} // namespace fernbench::ft
