// A frozen arena's run has a put for each key. Its value is the key's history: the sequence number,
// kind and value of each write, newest first. No checkpoint refers to such a run.
#include "engine/ft/tree/arena.h"

#include "engine/ft/storage/block_writer.h"

namespace fernbench::ft {
namespace {

std::optional<Message> seenIn(Bytes key, Bytes history, std::uint64_t sequence) {
    for (ByteReader in(history); !in.atEnd();) {
        const std::uint64_t written = in.varint();
        const auto kind = in.fixed<MessageKind>();
        if (const Bytes value = in.sized(); written <= sequence) {
            return Message{key, value, kind};
        }
    }
    return std::nullopt;
}

class HistoryReader final : public BlockSource {
public:
    HistoryReader(const Run& run, Bytes from, std::uint64_t sequence)
        : from_(from), histories_(run, from_, ReadPurpose::Query), sequence_(sequence) {}

    Result<BlockPtr> next() override {
        while (const BlockPtr block = FB_TRY(histories_.next())) {
            BlockWriter out(SIZE_MAX);
            for (std::size_t i = block->lowerBound(from_); i < block->size(); ++i) {
                if (const auto seen = seenIn(block->keys()[i], block->values()[i], sequence_)) {
                    out.add(*seen);
                }
            }
            if (const Blocks blocks = out.take(); !blocks.empty()) {
                return blocks.front();
            }
        }
        return nullptr;
    }

private:
    std::string from_;
    RunReader histories_;
    std::uint64_t sequence_;
};

} // namespace

Bytes Arena::add(const Message& message, std::uint64_t sequence) {
    const Bytes key = list_->add(message, sequence);
    bytes_.store(list_->bytes(), std::memory_order_release);
    messages_.store(messages() + 1, std::memory_order_relaxed);
    return key;
}

void Arena::takeBack(Bytes key) {
    list_->takeBack(key);
    messages_.store(messages() - 1, std::memory_order_relaxed);
}

void Arena::freeze() {
    BlockWriter out(pool_.options().blockBytes);
    std::string history;
    list_->visitAll([&](const Message& message, std::uint64_t sequence, bool isOldest) {
        appendVarint(history, sequence);
        appendFixed(history, message.kind);
        appendSized(history, message.value);
        if (isOldest) {
            out.add({message.key, history});
            history.clear();
        }
    });
    if (RunPtr run = Run::create(pool_, out.take(), {.pointReads = false}, 0)) {
        run->markReplaced();
        std::shared_ptr<SkipList> freedAfterLock;
        const auto lock = pool_.cache().exclusively();
        frozen_ = std::move(run);
        freedAfterLock = std::exchange(list_, nullptr);
    }
}

bool Arena::slowsReads() const {
    return list_->waste().total() >= cost::flushJob + bytes() * cost::flushedByte;
}

std::shared_ptr<const SkipList> Arena::list() const {
    const Cache::Reading reading(pool_.cache());
    return list_;
}

Status Arena::lookUp(PointRead& read, std::uint64_t sequence) const {
    if (bytes() == 0) {
        return {};
    }
    if (read.hold(); list_) {
        list_->lookUp(read.key(), sequence, read.fold());
        return {};
    }
    read.release();
    MessageFold history;
    FB_TRY(PointRead(pool_, read.key(), history).search(*frozen_, true));
    if (const auto seen = history.empty()
                              ? std::nullopt
                              : seenIn(read.key(), history.message({}).value, sequence)) {
        read.fold().addOlder(*seen);
    }
    return {};
}

std::unique_ptr<BlockSource> Arena::read(Bytes from, std::uint64_t sequence) const {
    if (std::shared_ptr<const SkipList> entries = list()) {
        return SkipList::read(std::move(entries), from, sequence);
    }
    return std::make_unique<HistoryReader>(*frozen_, from, sequence);
}

Result<std::string> Arena::keyBefore(Bytes end, int reach) const {
    if (const std::shared_ptr<const SkipList> entries = list()) {
        return std::string(entries->keyBefore(end, reach));
    }
    return RunReader::fenceBefore(*frozen_, end);
}

} // namespace fernbench::ft
