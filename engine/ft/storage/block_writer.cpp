#include "engine/ft/storage/block_writer.h"

#include "engine/base/result.h"

#include <utility>

namespace fernbench::ft {

void BlockWriter::Column::prepare(std::size_t before, std::size_t count, std::size_t length) {
    if (const std::size_t needed = used_ + count * length + Block::slackBytes; needed > capacity_) {
        capacity_ = 2 * needed + 256;
        auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
        std::copy_n(data_.get(), used_, larger.get());
        data_ = std::move(larger);
    }
    if (before == 0 || length == width_) {
        width_ = length;
        return;
    }
    for (std::size_t i = 0; width_ != mixed && i <= before; ++i) {
        offsets_.push_back(static_cast<std::uint32_t>(i * width_));
    }
    width_ = mixed;
    for (std::size_t i = 1; i <= count; ++i) {
        offsets_.push_back(static_cast<std::uint32_t>(used_ + i * length));
    }
}

Strings BlockWriter::Column::strings() const {
    return width_ == mixed ? Strings{data_.get(), offsets_.data()}
                           : Strings{data_.get(), nullptr, static_cast<std::uint32_t>(width_)};
}

void BlockWriter::Column::clear() {
    used_ = width_ = 0;
    offsets_.clear();
}

void BlockWriter::closeBlock() {
    if (count_ == 0) {
        return;
    }
    FB_CHECK(keys_.strings().start(count_) == keys_.size() &&
             values_.strings().start(count_) == values_.size());
    kinds_.resize(kinds_.empty() ? 0 : count_, MessageKind::Put);
    closedBytes_ += openBytes();
    closed_.push_back(std::make_shared<const Block>(
        count_, keys_.strings(), values_.strings(), kinds_.empty() ? nullptr : kinds_.data(),
        [this](char* keys, char* values) {
            std::copy_n(keys_.strings().data, keys_.size(), keys);
            std::copy_n(values_.strings().data, values_.size(), values);
        }));
    count_ = 0;
    keys_.clear();
    values_.clear();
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
