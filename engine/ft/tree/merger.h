// Merges sorted sources into one series with a single message a key.
#pragma once

#include "engine/ft/storage/run_reader.h"

#include <deque>

namespace fernbench::ft {

/// Once a source fails, the merger is at its end and `status()` tells why.
class Merger {
public:
    /// Add sources from the newest to the oldest. Keys before `from` are skipped.
    void add(std::unique_ptr<BlockSource> source, Bytes from = {});
    /// A run's range deletes apply to the sources after it. If the caller will stop at `end`, a run
    /// with nothing to show before that is not read.
    void add(const Run& run, ReadPurpose purpose, Bytes from = {}, Bytes end = {});
    /// The range deletes of all the runs.
    const KeyRanges& erased() const { return erased_; }

    /// Moves to the first message, then to each next; false at the end.
    bool next();
    /// Valid until the merger next moves.
    const Message& message() const { return message_; }
    /// Whether several sources had its key.
    bool wasFolded() const { return !standing_; }
    const Status& status() const { return status_; }

    /// The block that the current message begins, if no other source has a key within it.
    const BlockPtr* wholeBlock() const {
        return standing_ && heap_.front().input->position == 0 ? unrivalledBlock() : nullptr;
    }
    /// Makes `next` go on after the block that `wholeBlock` returned.
    void skipBlock() { heap_.front().input->position = heap_.front().input->block->size() - 1; }

private:
    struct Input {
        std::unique_ptr<BlockSource> source;
        BlockPtr block;
        std::size_t position = 0;
        Bytes key;
        std::size_t age = 0;
    };
    struct Slot {
        std::uint64_t prefix;
        Input* input;

        bool before(const Slot& other) const;
        bool sameKey(const Slot& other) const {
            return prefix == other.prefix && input->key == other.input->key;
        }
    };

    bool refill(Input& input);
    void advanceTop();
    void foldTies();
    const BlockPtr* unrivalledBlock() const;

    KeyRanges erased_;
    std::deque<Input> inputs_;
    std::vector<Slot> heap_;
    bool standing_ = false; ///< Whether `message_` is the top input's own, not yet passed.
    Message message_;
    std::string foldedKey_;
    MessageFold fold_;
    Status status_;
};

} // namespace fernbench::ft
