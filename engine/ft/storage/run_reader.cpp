#include "engine/ft/storage/run_reader.h"

#include "engine/ft/storage/block_codec.h"

#include <algorithm>
#include <bitset>
#include <ranges>

namespace fernbench::ft {
namespace {

/// A query that goes beyond so many of a run's messages, and beyond two blocks, is a scan. It would
/// only churn a cache that cannot hold all.
constexpr std::uint64_t cachedMessages = 128;
/// A cursor's first read is for this many more, since a disk takes about as long for one.
constexpr std::uint64_t firstMessages = 48;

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

Range RunReader::rangeOf(std::size_t first, std::size_t last) const {
    const Location start = locate(first);
    const Location end = locate(last);
    return {start.offset, end.offset + end.length - start.offset};
}

bool RunReader::isCached(const Cache::Reading& reading, std::size_t block) const {
    return reading.contains(run_.packedCacheKey(block)) ||
           reading.contains(run_.blockCacheKey(block));
}

std::size_t RunReader::blocksFor(std::uint64_t messages, std::uint64_t limitBytes) const {
    const Run::Summary& summary = run_.summary();
    return std::min(messages * index_->size() / summary.messages,
                    limitBytes * index_->size() / std::max<std::uint64_t>(summary.rawBytes, 1));
}

bool RunReader::isScan() const {
    return loaded_ >= 2 + blocksFor(cachedMessages, readAheadLimitBytes / 2);
}

std::size_t RunReader::lastToRead(std::size_t block) const {
    std::size_t more = !isForReader() ? SIZE_MAX : (isScan() ? 3 * loaded_ : 0);
    if (purpose_ == ReadPurpose::LeafQuery) {
        more = std::max({more, blocksFor(firstMessages, readAheadLimitBytes / 4), std::size_t{1}});
    }
    const auto fits = [&](std::size_t last) {
        return rangeOf(block, last).length <= readAheadLimitBytes;
    };
    const auto ahead =
        std::views::iota(block + 1, block + 1 + std::min(more, index_->size() - 1 - block));
    std::size_t last = block + (std::ranges::partition_point(ahead, fits) - ahead.begin());
    if (purpose_ != ReadPurpose::Verify && last > block) {
        const Cache::Reading reading(run_.pool().cache());
        while (last > block && isCached(reading, last)) {
            --last;
        }
    }
    return last;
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
    const std::size_t first = block / groupBlocks * groupBlocks;
    const std::size_t end = std::min(first + groupBlocks, index_->size());
    const Range range = rangeOf(first, end - 1);
    if (range.length > readAheadLimitBytes || !run_.pool().mayReadAround(range.length)) {
        return false;
    }
    std::bitset<groupBlocks> cached;
    {
        const Cache::Reading reading(run_.pool().cache());
        for (std::size_t number = first; number < end; ++number) {
            cached[number - first] = isCached(reading, number);
        }
    }
    // A lone miss says little: the group is read at its second.
    if (cached.none() || 2 * cached.count() > end - first) {
        return false;
    }
    run_.pool().spendReadAround(range.length);
    if (!read(range)) { // The fault may lie in a neighbour.
        return false;
    }
    for (std::size_t number = first; number < end; ++number) {
        const Location location = locate(number);
        // Damage fails only its own reader.
        if (const std::optional<Bytes> packed = atHand(location);
            number != block && !cached[number - first] && packed && location.verify(*packed)) {
            run_.rememberPacked(number, *packed);
        }
    }
    return true;
}

std::optional<Bytes> RunReader::atHand(const Location& location) const {
    const std::uint64_t start = location.offset - aheadOffset_;
    if (start > ahead_.bytes.size() || location.length > ahead_.bytes.size() - start) {
        return std::nullopt;
    }
    return ahead_.bytes.substr(start, location.length);
}

Result<Bytes> RunReader::readPacked(std::size_t block) {
    const Location location = locate(block);
    if (!atHand(location) && !(isForReader() && loaded_ < 2 && readAround(block))) {
        const Range range = rangeOf(block, lastToRead(block));
        const Status outcome = read(range);
        // The fault may lie in a block that a reader will not come to.
        FB_TRY(!outcome && isForReader() && range.length > location.length
                   ? read({location.offset, location.length})
                   : outcome);
    }
    const Bytes packed = atHand(location).value_or(Bytes());
    FB_TRY(location.verify(packed));
    return packed;
}

Result<BlockPtr> RunReader::load(std::size_t block) {
    Cache& cache = run_.pool().cache();
    const Cache::Found cached =
        purpose_ == ReadPurpose::Verify
            ? Cache::Found()
            : cache.find(run_.blockCacheKey(block), run_.packedCacheKey(block));
    if (cached.item && !cached.isFallback) {
        return std::static_pointer_cast<const Block>(cached.item);
    }
    const Bytes packed = cached.item ? *static_cast<const std::string*>(cached.item.get())
                                     : FB_TRY(readPacked(block));
    const bool hasRoom = run_.pool().hasRoomForAll();
    const bool keeps =
        purpose_ == ReadPurpose::Preload || (isForReader() && (hasRoom || !isScan()));
    const bool keepsPacked = run_.isWorthCaching(packed);
    if (keeps && keepsPacked && !cached.item) {
        run_.rememberPacked(block, packed);
    } else if (keeps && !keepsPacked && cached.item) { // It was read around another.
        cache.erase(run_.packedCacheKey(block));
    }
    // Reads that are spread wide are served best by many packed blocks.
    const bool keepsUnpacked = keeps && (hasRoom || cached.isHot || !keepsPacked);
    slices_ = Slices(packed);
    if (!slices_.atEnd() && !keepsUnpacked && purpose_ != ReadPurpose::Verify) {
        sliced_ = cached.item;
        if (loaded_ == 0) {
            slices_.seek(from_, index_->keys()[block]);
        }
        return slices_.next();
    }
    BlockPtr unpacked = FB_TRY(slices_.atEnd() ? unpack(packed) : slices_.join());
    noteFirstBlock(unpacked->rawBytes() * cost::unpackedByte);
    if (keeps) {
        const Cache::Worth ifAlsoPacked =
            keepsUnpacked ? Cache::Worth::Unpacking : Cache::Worth::Trial;
        run_.remember(block, unpacked, keepsPacked ? ifAlsoPacked : Cache::Worth::DiskRead);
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
    if (position_ == (dirty_ ? dirty_->size() : index_->size())) {
        return nullptr;
    }
    const std::size_t block = position_++;
    noteFirstBlock(cost::cursorSource);
    Result<BlockPtr> found = dirty_ ? (*dirty_)[block] : load(block);
    ++loaded_;
    return found;
}

void RunReader::noteFirstBlock(std::uint64_t time) const {
    if (purpose_ == ReadPurpose::Query && loaded_ == 0) {
        run_.waste().add(time);
    }
}

void RunReader::noteDead(std::size_t messages) {
    if (purpose_ == ReadPurpose::Query) {
        run_.waste().add(messages * cost::deadMessage);
    }
}

Result<std::string> RunReader::fenceBefore(const Run& run, Bytes end) {
    const KeyBounds& bounds = run.summary().bounds;
    if (end.empty() || bounds.high() < end) {
        return std::string(bounds.high());
    }
    if (bounds.low() >= end) {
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

Result<std::string> RunReader::pivotBetween(const Run& left, const Run& right) {
    if (left.summary().bounds.high() < right.summary().bounds.low()) {
        return std::string(right.summary().bounds.low());
    }
    const BlockPtr block = FB_TRY(RunReader(right, {}, ReadPurpose::Lookup).next());
    const Bytes first = block->keys()[0];
    const std::string last = FB_TRY(fenceBefore(left, first));
    return std::string(first.substr(0, sharedBytes(last, first) + 1));
}

} // namespace fernbench::ft
