#include "engine/ft/storage/run_reader.h"

#include "engine/ft/storage/block_codec.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

/// A query that loads more blocks of a run than this is a scan, which would only churn a cache that
/// cannot hold all.
constexpr std::size_t cachedPerQuery = 2;

} // namespace

Status RunReader::open() {
    dirty_ = run_.dirtyBlocks();
    if (dirty_) {
        position_ =
            std::ranges::lower_bound(*dirty_, from_, keyLess, &Block::lastKey) - dirty_->begin();
    } else {
        index_ = FB_TRY(purpose_ == ReadPurpose::Verify ? run_.readIndex() : run_.index());
        position_ = index_->lowerBound(from_);
    }
    return {};
}

Location RunReader::locate(std::size_t block) const {
    ByteReader in(index_->values()[block]);
    Location location = Location::read(in);
    location.offset += run_.extent()->range().offset;
    return location;
}

Result<Bytes> RunReader::readPacked(std::size_t block) {
    RunPool& pool = run_.pool();
    const Location location = locate(block);
    if (location.offset < aheadOffset_ ||
        location.offset + location.length > aheadOffset_ + ahead_.bytes.size()) {
        const Location last = locate(run_.summary().blocks - 1);
        const std::uint64_t wanted = purpose_ != ReadPurpose::Query
                                         ? readAheadLimitBytes
                                         : std::min(readAheadLimitBytes, 4 * ahead_.bytes.size());
        const std::uint64_t length = std::max(
            location.length, std::min(wanted, last.offset + last.length - location.offset));
        const TimePoint start = pool.options().clock->now();
        ahead_ = FB_TRY(pool.file().read({location.offset, length}));
        if (purpose_ == ReadPurpose::Query) {
            pool.addReadWait(pool.options().clock->now() - start);
        }
        aheadOffset_ = location.offset;
    }
    const Bytes packed = ahead_.bytes.substr(location.offset - aheadOffset_, location.length);
    FB_TRY(location.verify(packed));
    return packed;
}

Result<BlockPtr> RunReader::load(std::size_t block) {
    const Cache::Found cached =
        purpose_ == ReadPurpose::Verify
            ? Cache::Found()
            : run_.pool().cache().find(run_.cacheKey(block), run_.packedCacheKey(block));
    if (cached.item && !cached.isFallback) {
        return std::static_pointer_cast<const Block>(cached.item);
    }
    const Bytes packed = cached.item ? *static_cast<const std::string*>(cached.item.get())
                                     : FB_TRY(readPacked(block));
    BlockPtr unpacked = FB_TRY(unpack(packed));
    if (purpose_ == ReadPurpose::Preload ||
        (purpose_ == ReadPurpose::Query &&
         (++loaded_ <= cachedPerQuery || run_.pool().hasRoomForAll()))) {
        run_.remember(block, unpacked);
        if (!cached.item) {
            run_.rememberPacked(block, packed);
        }
    }
    return unpacked;
}

Result<BlockPtr> RunReader::next() {
    if (!dirty_ && !index_) {
        FB_TRY(open());
    }
    if (position_ == run_.summary().blocks) {
        return nullptr;
    }
    const std::size_t block = position_++;
    if (dirty_) {
        return (*dirty_)[block];
    }
    return load(block);
}

Result<std::string> RunReader::fenceBefore(const Run& run, Bytes end) {
    if (end.empty() || run.summary().lastKey < end) {
        return run.summary().lastKey;
    }
    if (run.summary().firstKey >= end) {
        return std::string();
    }
    RunReader reader(run, end, ReadPurpose::Query);
    FB_TRY(reader.open());
    const std::size_t block = reader.position_;
    if (block == 0) {
        return std::string();
    }
    return std::string(reader.dirty_ ? (*reader.dirty_)[block - 1]->lastKey()
                                     : reader.index_->keys()[block - 1]);
}

Status RunReader::lookUp(const Run& run, Bytes key, std::uint64_t keyHash, bool isLeaf,
                         MessageFold& fold) {
    if (run.summary().blocks == 0 || keyLess(key, run.summary().firstKey) ||
        keyLess(run.summary().lastKey, key)) {
        return {};
    }
    bool found = false;
    if (FB_TRY(run.mayContain(keyHash, isLeaf))) {
        const BlockPtr block = FB_TRY(RunReader(run, key, ReadPurpose::Query).next());
        const std::size_t position = block ? block->lowerBound(key) : 0;
        found = block && position < block->size() && block->keys()[position] == key;
        if (found) {
            fold.addOlder((*block)[position]);
        }
    }
    run.noteSearch(found);
    return {};
}

} // namespace fernbench::ft
