#include "engine/ft/storage/run_reader.h"

#include "engine/ft/storage/block_codec.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

/// A query that goes beyond so many of a run's messages, and beyond two blocks, is a scan. It would
/// only churn a cache that cannot hold all.
constexpr std::uint64_t cachedMessages = 128;
/// A cursor's first read is for this many, since a disk takes about as long for one.
constexpr std::uint64_t firstMessages = 64;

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

std::size_t RunReader::blocksFor(std::uint64_t messages, std::uint64_t limitBytes) const {
    const Run::Summary& summary = run_.summary();
    return std::min(messages * summary.blocks / std::max<std::uint64_t>(summary.messages, 1),
                    limitBytes * summary.blocks / std::max<std::uint64_t>(summary.rawBytes, 1));
}

std::uint64_t RunReader::bytesToRead(std::size_t block) const {
    if (!isForReader()) {
        return readAheadLimitBytes;
    }
    if (purpose_ == ReadPurpose::LeafQuery && ahead_.bytes.empty()) {
        const std::size_t more = blocksFor(firstMessages, readAheadLimitBytes / 4);
        const Location last = locate(std::min(block + more, run_.summary().blocks - 1));
        return last.offset + last.length - locate(block).offset;
    }
    return std::min(readAheadLimitBytes, 4 * ahead_.bytes.size());
}

Status RunReader::read(Range range) {
    RunPool& pool = run_.pool();
    const TimePoint start = pool.options().clock->now();
    ahead_ = FB_TRY(pool.file().read(range));
    aheadOffset_ = range.offset;
    if (isForReader()) {
        pool.addReadWait(pool.options().clock->now() - start);
        noteFirstBlock(cost::diskRead);
    }
    return {};
}

bool RunReader::readAround(std::size_t block) {
    constexpr std::size_t groupBlocks = 16;
    Cache& cache = run_.pool().cache();
    const auto isCached = [&](std::size_t number) {
        return cache.contains(run_.packedCacheKey(number)) || cache.contains(run_.cacheKey(number));
    };
    // A lone miss says little: the group is read at its second.
    const std::size_t first = block / groupBlocks * groupBlocks;
    const std::size_t end = std::min<std::size_t>(first + groupBlocks, run_.summary().blocks);
    const Location last = locate(end - 1);
    const Range range{locate(first).offset, last.offset + last.length - locate(first).offset};
    if (range.length > readAheadLimitBytes || !run_.pool().mayReadAround(range.length)) {
        return false;
    }
    std::size_t cached = 0;
    for (std::size_t number = first; number < end; ++number) {
        cached += isCached(number) ? 1 : 0;
        if (const Location place = locate(number);
            place.offset < range.offset || place.offset - range.offset > range.length) {
            return false;
        }
    }
    if (cached == 0 || 2 * cached > end - first) {
        return false;
    }
    run_.pool().spendReadAround(range.length);
    if (!read(range)) { // The fault may lie in a neighbour.
        return false;
    }
    for (std::size_t number = first; number < end; ++number) {
        const Location location = locate(number);
        const Bytes packed = ahead_.bytes.substr(location.offset - aheadOffset_, location.length);
        if (number != block && location.verify(packed)) { // Damage fails only its own reader.
            run_.rememberPacked(number, packed);
        }
    }
    return true;
}

Result<Bytes> RunReader::readPacked(std::size_t block) {
    const Location location = locate(block);
    const bool isAtHand = location.offset >= aheadOffset_ &&
                          location.offset + location.length <= aheadOffset_ + ahead_.bytes.size();
    if (!isAtHand && !(isForReader() && loaded_ < 2 && readAround(block))) {
        const Location last = locate(run_.summary().blocks - 1);
        const std::uint64_t rest = last.offset + last.length - location.offset;
        const std::uint64_t length = std::max(location.length, std::min(bytesToRead(block), rest));
        const Status outcome = read({location.offset, length});
        // The fault may lie in a block that a reader will not come to.
        FB_TRY(!outcome && isForReader() && length > location.length
                   ? read({location.offset, location.length})
                   : outcome);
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
    const bool hasRoom = run_.pool().hasRoomForAll();
    const bool keeps =
        purpose_ == ReadPurpose::Preload ||
        (isForReader() &&
         (hasRoom || loaded_++ < 2 + blocksFor(cachedMessages, readAheadLimitBytes / 2)));
    if (keeps && !cached.item) {
        run_.rememberPacked(block, packed);
    }
    // Reads that are spread wide are served best by many packed blocks.
    const bool keepsUnpacked = keeps && (hasRoom || cached.isHot || !run_.isWorthCaching(packed));
    slices_ = Slices(packed);
    if (!slices_.atEnd() && !keepsUnpacked && purpose_ != ReadPurpose::Verify) {
        sliced_ = cached.item;
        if (!hasGivenBlock_) {
            slices_.seek(from_, index_->keys()[block]);
        }
        return slices_.next();
    }
    BlockPtr unpacked = FB_TRY(slices_.atEnd() ? unpack(packed) : slices_.join());
    noteFirstBlock(unpacked->rawBytes() * cost::unpackedByte);
    if (keeps) {
        run_.remember(block, unpacked,
                      keepsUnpacked ? Cache::Worth::Unpacking : Cache::Worth::Trial);
    }
    return unpacked;
}

Result<BlockPtr> RunReader::next() {
    if (!dirty_ && !index_) {
        FB_TRY(open());
    }
    if (!slices_.atEnd()) {
        return slices_.next();
    }
    if (position_ == run_.summary().blocks) {
        return nullptr;
    }
    const std::size_t block = position_++;
    noteFirstBlock(cost::cursorSource);
    Result<BlockPtr> found = dirty_ ? (*dirty_)[block] : load(block);
    hasGivenBlock_ = true;
    return found;
}

void RunReader::noteFirstBlock(std::uint64_t time) const {
    if (purpose_ == ReadPurpose::Query && !hasGivenBlock_) {
        run_.waste().add(time);
    }
}

void RunReader::noteDead(std::size_t messages) {
    if (purpose_ == ReadPurpose::Query) {
        run_.waste().add(messages * cost::deadMessage);
    }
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

} // namespace fernbench::ft
