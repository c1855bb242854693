// Merges sorted sources into one series with a single message a key.
//
// It goes a window at a time: the messages up to a key that every source's current block reaches.
// Windows start small, since most cursors want little, and grow.
#pragma once

#include "engine/ft/storage/block_writer.h"
#include "engine/ft/storage/run_reader.h"
#include "engine/ft/tree/ordering.h"

namespace fernbench::ft {

/// Once a source fails, the merger is at its end and `status()` tells why.
class Merger {
public:
    /// What becomes of deletes and upserts.
    enum class Output { Messages, Entries };

    /// With `Entries`, nothing is older than the sources, so only puts come out.
    explicit Merger(Output output) : output_(output) {}

    /// Makes `end` the first key that does not come out; empty for none. It must stay alive, and
    /// may be raised once all before it have come out.
    void stopAt(Bytes end) { end_ = end; }

    /// Add sources from the newest to the oldest. Keys before `from` are skipped.
    void add(std::unique_ptr<BlockSource> source, Bytes from = {});
    /// A run's range deletes apply to the sources after it. A run with nothing to show before the
    /// end that is now set is not read.
    void add(const Run& run, ReadPurpose purpose, Bytes from = {});
    /// The range deletes of all the runs.
    const KeyRanges& erased() const { return erased_; }

    /// Gives the first message, then each next; false at the end. It is valid until the next call.
    bool next(Message& message) {
        if (at_ == count_ && !advance(nullptr)) [[unlikely]] {
            return false;
        }
        message = messageOf(slots_[at_++]);
        return true;
    }

    /// The same where it takes no more than a look into a block; else it does nothing.
    bool takeReady(Bytes& key, Bytes& value) {
        if (at_ == count_ || slots_[at_].age == wasFolded) [[unlikely]] {
            return false;
        }
        const Slot slot = slots_[at_++];
        const Block& block = *inputs_[slot.age].block;
        key = block.keys()[slot.position];
        value = block.values()[slot.position];
        return true;
    }

    /// Adds messages until `out` holds `limitBytes`, which gives true, or until the end. Blocks
    /// that no other source has a key within are passed on as they are.
    bool copyTo(BlockWriter& out, std::size_t limitBytes = SIZE_MAX);

    /// A key that several sources have had, if any has so far.
    const std::optional<std::string>& repeatedKey() const { return repeatedKey_; }
    const Status& status() const { return status_; }

private:
    struct Input {
        std::unique_ptr<BlockSource> source;
        BlockPtr block;
        std::size_t position = 0; ///< The first that no window has taken.
        std::size_t dead = 0;     ///< Its deletes that this window has dropped.
    };
    /// An input's share of the window.
    struct Stretch {
        std::uint32_t input;
        std::uint32_t position;
        std::size_t start; ///< Among the slots.
        std::size_t count;
    };
    /// The age of a slot whose message is one of `folded_`.
    static constexpr std::uint32_t wasFolded = UINT32_MAX;

    Message messageOf(const Slot& slot) const {
        if (slot.age == wasFolded) [[unlikely]] {
            return folded_[slot.position].second.message(folded_[slot.position].first);
        }
        return (*inputs_[slot.age].block)[slot.position];
    }

    bool refill(Input& input);
    bool refillAll();
    /// Makes the next window that has a message, or gives `out` a whole block in its place; false
    /// at the end.
    bool advance(BlockWriter* out);
    bool passOnWholeBlock(BlockWriter& out);
    /// Chooses the stretches, and returns how many leading bytes all their keys share.
    std::size_t cutWindow();
    void merge(std::span<const Stretch> stretches, std::size_t depth, bool intoSpare);
    void foldWindow();

    Output output_;
    Bytes end_;
    KeyRanges erased_;
    std::vector<Input> inputs_; ///< Those that are not used up.
    std::size_t reach_ = 16;    ///< The most that a window takes from one input.

    std::vector<Stretch> stretches_;
    std::vector<Slot> slots_;
    std::vector<Slot> spare_;
    std::size_t count_ = 0;
    std::size_t at_ = 0;
    /// A block whose shape all the window's messages have, if there is one.
    const Block* uniform_ = nullptr;
    std::vector<std::pair<Bytes, MessageFold>> folded_;

    std::optional<std::string> repeatedKey_;
    Status status_;
};

} // namespace fernbench::ft
