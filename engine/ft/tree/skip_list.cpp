#include "engine/ft/tree/skip_list.h"

#include "engine/ft/storage/block_writer.h"
#include "engine/ft/tree/ordering.h"

namespace fernbench::ft {

/// Its links, key and value follow it in memory.
struct SkipList::Entry {
    std::uint64_t prefix;
    std::uint64_t secondPrefix;
    std::uint64_t sequence;
    std::uint32_t valueBytes;
    std::uint16_t keyBytes;
    std::uint8_t height;
    MessageKind kind;

    UInt128 longPrefix() const { return UInt128{prefix} << 64 | secondPrefix; }
    Link* links() const { return reinterpret_cast<Link*>(const_cast<Entry*>(this) + 1); }
    char* data() const { return reinterpret_cast<char*>(links() + height); }
    const Entry* next() const { return links()[0].load(std::memory_order_acquire); }
    Bytes key() const { return {data(), keyBytes}; }
    Message message() const { return {key(), {data() + keyBytes, valueBytes}, kind}; }
};

class SkipList::Reader final : public BlockSource {
public:
    Reader(const SkipList& list, Bytes from, std::uint64_t sequence,
           std::shared_ptr<const SkipList> owner = {})
        : list_(list), owner_(std::move(owner)), entry_(list.seek(from)), sequence_(sequence) {}

    /// Adds the next messages to `out` until it holds `bytes`.
    void copy(BlockWriter& out, std::size_t bytes) {
        while (entry_ != nullptr && out.rawBytes() < bytes) {
            const Entry* seen = entry_;
            entry_ = entry_->next();
            if (seen->sequence <= sequence_) {
                out.add(seen->message());
                passOver(seen->key());
            }
        }
    }

    // Most cursors want few entries, so the blocks start small and grow.
    Result<BlockPtr> next() override {
        copy(writer_, blockBytes_);
        blockBytes_ = std::min<std::size_t>(4 * blockBytes_, 16 * kibibyte);
        const Blocks blocks = writer_.take();
        return blocks.empty() ? nullptr : blocks.front();
    }

    /// Its entries are copied before they are merged, so each costs more than a run's.
    void noteDead(std::size_t messages) override {
        list_.waste_.add(2 * messages * cost::deadMessage);
    }

private:
    /// A key that has been rewritten often is quicker to leave by a search.
    void passOver(Bytes key) {
        constexpr int mostSteps = 16;
        for (int steps = 0; entry_ != nullptr && entry_->key() == key; ++steps) {
            entry_ = steps < mostSteps ? entry_->next() : list_.seek(std::string(key) + '\0');
        }
    }

    const SkipList& list_;
    std::shared_ptr<const SkipList> owner_;
    const Entry* entry_;
    std::uint64_t sequence_;
    std::size_t blockBytes_ = 128;
    BlockWriter writer_{SIZE_MAX};
};

const SkipList::Entry* SkipList::seek(Bytes key, Path* path) const {
    const UInt128 prefix = UInt128{keyPrefix(key)} << 64 | prefixAt(key, 8);
    Link* links = head_.data();
    const Entry* next = nullptr;
    for (int level = heightLimit - 1; level >= 0; --level) {
        const Entry* notBefore = next; // The level above has compared it.
        while ((next = links[level].load(std::memory_order_acquire)) != notBefore &&
               (next->longPrefix() != prefix ? next->longPrefix() < prefix : next->key() < key)) {
            links = next->links();
        }
        if (path != nullptr) {
            (*path)[level] = &links[level];
        }
    }
    return next;
}

Bytes SkipList::add(Message message, std::uint64_t sequence) {
    Path path;
    const Entry* older = seek(message.key, &path);
    if (message.kind == MessageKind::Upsert && older != nullptr && older->key() == message.key) {
        fold_.clear();
        fold_.addOlder(message);
        fold_.addOlder(older->message());
        message = fold_.message(message.key);
    }

    random_ = random_ * 6364136223846793005 + 1442695040888963407;
    const int height = std::min(heightLimit, 1 + std::countl_zero(random_) / 2);
    const std::size_t size =
        sizeof(Entry) + height * sizeof(Link) + message.key.size() + message.value.size();
    const auto* entry = new (memory_.allocate(size, alignof(Entry)))
        Entry{keyPrefix(message.key),
              prefixAt(message.key, 8),
              sequence,
              static_cast<std::uint32_t>(message.value.size()),
              static_cast<std::uint16_t>(message.key.size()),
              static_cast<std::uint8_t>(height),
              message.kind};
    message.key.copy(entry->data(), message.key.size());
    message.value.copy(entry->data() + message.key.size(), message.value.size());
    for (int level = 0; level < height; ++level) {
        new (entry->links() + level) Link(path[level]->load(std::memory_order_relaxed));
    }
    for (int level = 0; level < height; ++level) {
        path[level]->store(entry, std::memory_order_release);
    }
    bytes_ += size;
    pool_.chargeResident(static_cast<std::int64_t>(size));
    return entry->key();
}

void SkipList::takeBack(Bytes key) {
    Path path;
    const Entry* newest = seek(key, &path);
    FB_CHECK(newest != nullptr && newest->key() == key);
    for (int level = 0; level < newest->height; ++level) {
        path[level]->store(newest->links()[level], std::memory_order_release);
    }
}

void SkipList::lookUp(Bytes key, std::uint64_t sequence, MessageFold& fold) const {
    for (const Entry* entry = seek(key); entry != nullptr && entry->key() == key;
         entry = entry->next()) {
        if (entry->sequence <= sequence) {
            fold.addOlder(entry->message());
            return;
        }
    }
}

std::unique_ptr<BlockSource> SkipList::read(std::shared_ptr<const SkipList> list, Bytes from,
                                            std::uint64_t sequence) {
    const SkipList& entries = *list;
    return std::make_unique<Reader>(entries, from, sequence, std::move(list));
}

void SkipList::visitAll(const Visitor& visit) const {
    for (const Entry* entry = head_[0]; entry != nullptr; entry = entry->next()) {
        visit(entry->message(), entry->sequence,
              entry->next() == nullptr || entry->next()->key() != entry->key());
    }
}

Blocks SkipList::toBlocks(std::size_t blockBytes, std::uint64_t sequence) const {
    BlockWriter out(blockBytes);
    Reader(*this, {}, sequence).copy(out, SIZE_MAX);
    return out.take();
}

Bytes SkipList::keyBefore(Bytes end, int reach) const {
    const Entry* last = nullptr;
    for (int level = heightLimit - 1; level >= reach; --level) {
        while (const Entry* next = (last != nullptr ? last->links() : head_.data())[level]) {
            if (!end.empty() && next->key() >= end) {
                break;
            }
            last = next;
        }
    }
    return last != nullptr ? last->key() : Bytes();
}

} // namespace fernbench::ft
