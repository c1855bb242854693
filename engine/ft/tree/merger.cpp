#include "engine/ft/tree/merger.h"

#include <algorithm>

namespace fernbench::ft {

namespace {

/// About the most in a window, so that its slots stay in the processor's cache.
constexpr std::size_t windowMessages = 4096;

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

    void noteDead(std::size_t messages) override { source_->noteDead(messages); }

private:
    std::unique_ptr<BlockSource> source_;
    KeyRanges hidden_;
};

} // namespace

bool Merger::refill(Input& input) {
    Result<BlockPtr> block = input.source->next();
    status_ = block ? status_ : Failure(block.error());
    input.block = std::move(block).value_or(nullptr);
    input.position = 0;
    return input.block != nullptr;
}

void Merger::add(const Run& run, ReadPurpose purpose, Bytes from) {
    const Run::Summary& summary = run.summary();
    if (summary.messages > 0 && summary.bounds.high() >= from &&
        (end_.empty() || summary.bounds.low() < end_)) {
        const KeyRange* hidden = erased_.find(std::max<Bytes>(from, summary.bounds.low()));
        if (hidden == nullptr ||
            !(hidden->endsAfter(summary.bounds.high()) || (!end_.empty() && hidden->to >= end_))) {
            add(std::make_unique<RunReader>(run, from, purpose), from);
        }
    }
    erased_.add(summary.erased);
}

void Merger::add(std::unique_ptr<BlockSource> source, Bytes from) {
    if (!erased_.empty()) {
        source = std::make_unique<MaskedSource>(std::move(source), erased_);
    }
    for (Input input{std::move(source)}; status_ && refill(input);) {
        input.position = input.block->lowerBound(from);
        if (input.position < input.block->size()) {
            inputs_.push_back(std::move(input));
            return;
        }
    }
}

bool Merger::refillAll() {
    bool someEnded = false;
    for (Input& input : inputs_) {
        someEnded |= status_ && input.position == input.block->size() && !refill(input);
    }
    if (someEnded) {
        std::erase_if(inputs_, [](const Input& input) { return !input.block; });
    }
    return status_ && !inputs_.empty();
}

bool Merger::passOnWholeBlock(BlockWriter& out) {
    const auto keyOf = [](const Input& input) { return input.block->keys()[input.position]; };
    Input& least = *std::ranges::min_element(inputs_, keyLess, keyOf);
    const Bytes last = least.block->lastKey();
    const auto rivals = [&](const Input& other) {
        return &other != &least && !keyLess(last, keyOf(other));
    };
    // Small blocks are copied, so that they do not pile up.
    if (least.position > 0 || least.block->rawBytes() < out.blockBytes() / 2 ||
        (output_ == Output::Entries && least.block->kinds() != nullptr) ||
        (!end_.empty() && last >= end_) || std::ranges::any_of(inputs_, rivals)) {
        return false;
    }
    out.adopt(least.block);
    least.position = least.block->size();
    return true;
}

std::size_t Merger::cutWindow() {
    const auto reachOf = [this](const Input& input) {
        return std::min(input.position + reach_, input.block->size());
    };
    const auto farthestKey = [&](const Input& input) {
        return input.block->keys()[reachOf(input) - 1];
    };
    Bytes last = farthestKey(*std::ranges::min_element(inputs_, keyLess, farthestKey));
    const bool meetsEnd = !end_.empty() && last >= end_;
    last = meetsEnd ? end_ : last;

    Bytes first = last;
    stretches_.clear();
    for (Input& input : inputs_) {
        const Strings& keys = input.block->keys();
        if (keyLess(last, keys[input.position])) {
            continue;
        }
        std::size_t end = input.block->lowerBound(last, input.position, reachOf(input));
        end += !meetsEnd && end < input.block->size() && keys[end] == last ? 1 : 0;
        if (end > input.position) {
            first = std::min(first, keys[input.position], keyLess);
            stretches_.push_back({static_cast<std::uint32_t>(&input - inputs_.data()),
                                  static_cast<std::uint32_t>(input.position), count_,
                                  end - input.position});
            count_ += stretches_.back().count;
            input.position = end;
        }
    }
    reach_ = std::min(2 * reach_, std::max<std::size_t>(32, windowMessages / inputs_.size()));
    return sharedBytes(first, last);
}

// The halves are equal in messages, so that a large input, such as a leaf, is merged only once.
void Merger::merge(std::span<const Stretch> stretches, std::size_t depth, bool intoSpare) {
    const std::size_t start = stretches.front().start;
    const std::size_t end = stretches.back().start + stretches.back().count;
    Slot* out = (intoSpare ? spare_ : slots_).data() + start;
    if (stretches.size() == 1) {
        const Stretch only = stretches.front();
        const Strings keys = inputs_[only.input].block->keys();
        for (std::uint32_t position = only.position; position < only.position + only.count;
             ++position) {
            *out++ = {prefixAt(keys[position], depth), position, only.input};
        }
        return;
    }
    std::size_t half = 1;
    while (half + 1 < stretches.size() &&
           2 * stretches[half].start + stretches[half].count < start + end) {
        ++half;
    }
    merge(stretches.first(half), depth, !intoSpare);
    merge(stretches.subspan(half), depth, !intoSpare);
    const Slot* parts = (intoSpare ? slots_ : spare_).data();
    mergeByPrefix({parts + start, parts + stretches[half].start},
                  {parts + stretches[half].start, parts + end}, out);
}

void Merger::foldWindow() {
    std::size_t kept = 0;
    std::uint32_t folds = 0;
    for (std::size_t first = 0, end = 0; first < count_; first = end) {
        Slot slot = slots_[first];
        const Message newest = messageOf(slot);
        for (++end; end < count_ && slots_[end].prefix == slot.prefix &&
                    messageOf(slots_[end]).key == newest.key;) {
            ++end;
        }
        if (end > first + 1 && !repeatedKey_) {
            repeatedKey_ = newest.key;
        }
        if (newest.kind == MessageKind::Upsert && (end > first + 1 || output_ == Output::Entries)) {
            auto& [key, fold] = folds < folded_.size() ? folded_[folds] : folded_.emplace_back();
            key = newest.key;
            fold.clear();
            for (std::size_t i = first; i < end; ++i) {
                fold.addOlder(messageOf(slots_[i]));
            }
            if (output_ == Output::Entries) {
                fold.addOlder({.kind = MessageKind::Delete});
            }
            slot = {slot.prefix, folds++, wasFolded};
        }
        if (output_ == Output::Entries && newest.kind == MessageKind::Delete) {
            inputs_[slot.age].dead += end - first;
        } else {
            slots_[kept++] = slot;
        }
    }
    for (Input& input : inputs_) {
        if (input.dead > 0) {
            input.source->noteDead(std::exchange(input.dead, 0));
        }
    }
    count_ = kept;
}

bool Merger::advance(BlockWriter* out) {
    for (at_ = count_ = 0; count_ == 0;) {
        if (!refillAll()) {
            return false;
        }
        if (out != nullptr && passOnWholeBlock(*out)) {
            return true;
        }
        const std::size_t depth = cutWindow();
        if (count_ == 0) {
            return false;
        }
        slots_.resize(std::max(slots_.size(), count_));
        spare_.resize(slots_.size());
        merge(stretches_, depth, false);

        const auto keyOf = [this](const Slot& slot) {
            return inputs_[slot.age].block->keys()[slot.position];
        };
        bool needsFolding = stretches_.size() > 1 &&
                            orderTies({slots_.data(), count_}, spare_.data(), depth, keyOf);
        const Block& model = *inputs_[stretches_.front().input].block;
        uniform_ = &model;
        for (const Stretch& stretch : stretches_) {
            const Block& block = *inputs_[stretch.input].block;
            needsFolding |= output_ == Output::Entries && block.kinds() != nullptr;
            if (!block.isUniform() || block.keys().width != model.keys().width ||
                block.values().width != model.values().width) {
                uniform_ = nullptr;
            }
        }
        if (needsFolding) {
            foldWindow();
        }
    }
    return true;
}

bool Merger::copyTo(BlockWriter& out, std::size_t limitBytes) {
    reach_ = std::max(reach_, windowMessages / (inputs_.size() + 1));
    while (out.rawBytes() < limitBytes) {
        if (at_ == count_) {
            if (!advance(&out)) {
                return false;
            }
        } else if (uniform_ == nullptr) {
            out.add(messageOf(slots_[at_++]));
        } else {
            const std::size_t keyBytes = uniform_->keys().width;
            const std::size_t valueBytes = uniform_->values().width;
            const std::size_t room =
                (limitBytes - out.rawBytes() - 1) / (keyBytes + valueBytes + 1) + 1;
            at_ += out.addUniform(std::min(count_ - at_, room), keyBytes, valueBytes,
                                  [=, inputs = inputs_.data(), slot = &slots_[at_]]() mutable {
                                      const Block& block = *inputs[slot->age].block;
                                      const std::size_t position = slot++->position;
                                      return std::pair(block.keys().data + position * keyBytes,
                                                       block.values().data + position * valueBytes);
                                  });
        }
    }
    return true;
}

} // namespace fernbench::ft
