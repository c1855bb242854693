#include "engine/ft/tree/merger.h"

#include <algorithm>

namespace fernbench::ft {

namespace {

/// A source without the keys that newer range deletes hide.
class MaskedSource final : public BlockSource {
public:
    MaskedSource(std::unique_ptr<BlockSource> source, KeyRanges hidden)
        : source_(std::move(source)), hidden_(std::move(hidden)) {}

    Result<BlockPtr> next() override {
        while (true) {
            BlockPtr block = FB_TRY(source_->next());
            if (!block || !hidden_.overlaps(block->keys()[0], block->lastKey())) {
                return block;
            }
            BlockWriter rest(SIZE_MAX);
            for (std::size_t i = 0; i < block->size(); ++i) {
                if (hidden_.find(block->keys()[i]) == nullptr) {
                    rest.add((*block)[i]);
                }
            }
            if (const Blocks blocks = rest.take(); !blocks.empty()) {
                return blocks.front();
            }
        }
    }

private:
    std::unique_ptr<BlockSource> source_;
    KeyRanges hidden_;
};

} // namespace

inline bool Merger::Slot::before(const Slot& other) const {
    if (prefix != other.prefix) [[likely]] {
        return prefix < other.prefix;
    }
    const int order = input->key.compare(other.input->key);
    return order != 0 ? order < 0 : input->age < other.input->age;
}

bool Merger::refill(Input& input) {
    Result<BlockPtr> block = input.source->next();
    if (!block) {
        status_ = Failure(block.error());
        heap_.clear();
        return false;
    }
    input.block = *std::move(block);
    input.position = 0;
    return input.block != nullptr;
}

void Merger::add(const Run& run, ReadPurpose purpose, Bytes from, Bytes end) {
    const Run::Summary& summary = run.summary();
    if (summary.blocks > 0 && summary.lastKey >= from && (end.empty() || summary.firstKey < end)) {
        const KeyRange* hidden = erased_.find(std::max<Bytes>(from, summary.firstKey));
        if (hidden == nullptr ||
            !(hidden->endsAfter(summary.lastKey) || (!end.empty() && hidden->to >= end))) {
            add(std::make_unique<RunReader>(run, from, purpose), from);
        }
    }
    erased_.add(summary.erased);
}

void Merger::add(std::unique_ptr<BlockSource> source, Bytes from) {
    if (!erased_.empty()) {
        source = std::make_unique<MaskedSource>(std::move(source), erased_);
    }
    Input& input = inputs_.emplace_back(Input{.source = std::move(source), .age = inputs_.size()});
    while (status_ && refill(input)) {
        input.position = input.block->lowerBound(from);
        if (input.position < input.block->size()) {
            input.key = input.block->keys()[input.position];
            heap_.push_back({keyPrefix(input.key), &input});
            std::ranges::push_heap(heap_, [](const Slot& a, const Slot& b) { return b.before(a); });
            return;
        }
    }
}

inline void Merger::advanceTop() {
    Slot moving = heap_.front();
    Input& input = *moving.input;
    if (++input.position < input.block->size() || refill(input)) [[likely]] {
        input.key = input.block->keys()[input.position];
        moving.prefix = keyPrefix(input.key);
    } else if (heap_.size() <= 1) {
        heap_.clear();
        return;
    } else {
        moving = heap_.back();
        heap_.pop_back();
    }
    const std::size_t size = heap_.size();
    std::size_t hole = 0;
    for (std::size_t child = 1; child < size; child = 2 * hole + 1) {
        child +=
            static_cast<std::size_t>(child + 1 < size && heap_[child + 1].before(heap_[child]));
        if (!heap_[child].before(moving)) {
            break;
        }
        heap_[hole] = heap_[child];
        hole = child;
    }
    heap_[hole] = moving;
}

void Merger::foldTies() {
    foldedKey_.assign(heap_.front().input->key);
    fold_.clear();
    while (!heap_.empty() && heap_.front().input->key == foldedKey_) {
        const Input& input = *heap_.front().input;
        fold_.addOlder((*input.block)[input.position]);
        advanceTop();
    }
    message_ = fold_.message(foldedKey_);
}

bool Merger::next() {
    if (standing_) {
        advanceTop();
    }
    if (heap_.empty()) {
        standing_ = false;
        return false;
    }
    const Slot& top = heap_.front();
    standing_ = !(heap_.size() > 1 && top.sameKey(heap_[1])) &&
                !(heap_.size() > 2 && top.sameKey(heap_[2]));
    if (standing_) [[likely]] {
        message_ = (*top.input->block)[top.input->position];
        return true;
    }
    foldTies();
    return status_.has_value();
}

const BlockPtr* Merger::unrivalledBlock() const {
    const BlockPtr& block = heap_.front().input->block;
    for (std::size_t rival = 1; rival <= 2 && rival < heap_.size(); ++rival) {
        if (heap_[rival].input->key <= block->lastKey()) {
            return nullptr;
        }
    }
    return &block;
}

} // namespace fernbench::ft
