#include "engine/ft/storage/run.h"

#include "engine/ft/storage/block_codec.h"
#include "engine/ft/storage/block_writer.h"
#include "engine/ft/storage/slices.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

/// Looks only at where the blocks meet, so that it costs nothing for each message.
bool blocksRise(const Blocks& blocks) {
    const auto overlap = [](const BlockPtr& left, const BlockPtr& right) {
        return !keyLess(left->lastKey(), right->keys()[0]);
    };
    return std::ranges::adjacent_find(blocks, overlap) == blocks.end();
}

std::int64_t unpackedBytesOf(const Run::Summary& summary) {
    constexpr std::uint64_t offsetBytes = 8;
    constexpr std::uint64_t blockOverheadBytes = 256;
    return static_cast<std::int64_t>(summary.rawBytes + offsetBytes * summary.messages +
                                     blockOverheadBytes * summary.blocks);
}

BloomFilter filterOf(const Blocks& blocks, std::size_t keys, std::size_t bitsPerKey) {
    BloomFilter filter(keys, bitsPerKey);
    for (const BlockPtr& block : blocks) {
        for (std::size_t i = 0; i < block->size(); ++i) {
            filter.add(checksum(block->keys()[i]));
        }
    }
    return filter;
}

} // namespace

Run::Run(RunPool& pool, Summary summary, TreeLayout layout, unsigned level)
    : summary_(std::move(summary)), pool_(pool), layout_(layout), rank_(level, pool.newRunId()) {
    pool_.chargeResident(residentBytes());
    pool_.countUnpacked(unpackedBytesOf(summary_));
}

Run::~Run() {
    pool_.chargeResident(-residentBytes());
    pool_.countUnpacked(-unpackedBytesOf(summary_));
    pool_.countStored(-storedBytes());
    if (written_) {
        pool_.cache().erase(rank_.second, 2 * summary_.blocks + 2);
    } else {
        pool_.removeDirty(rank_, dirtyBytes_);
    }
}

std::int64_t Run::residentBytes() const {
    constexpr std::size_t shareOfNodeAndExtent = 192;
    return static_cast<std::int64_t>(sizeof(Run) + shareOfNodeAndExtent +
                                     2 * summary_.firstKey.size() + summary_.lastKey.size() +
                                     summary_.erased.bytes());
}

RunPtr Run::create(RunPool& pool, Blocks blocks, TreeLayout layout, unsigned level,
                   KeyRanges erased) {
    if (blocks.empty() && erased.empty()) {
        return nullptr;
    }
    Summary summary{.erased = std::move(erased), .blocks = blocks.size()};
    summary.rawBytes = summary.erased.bytes();
    if (blocks.empty()) {
        auto run = std::make_shared<Run>(pool, std::move(summary), layout, level);
        run->written_ = true;
        return run;
    }
    FB_CHECK(blocksRise(blocks));
    summary.firstKey = blocks.front()->keys()[0];
    summary.lastKey = blocks.back()->lastKey();
    std::uint64_t memoryBytes = 0;
    for (const BlockPtr& block : blocks) {
        summary.messages += block->size();
        summary.rawBytes += block->rawBytes();
        if (const MessageKind* kinds = block->kinds()) {
            summary.deletes += std::count(kinds, kinds + block->size(), MessageKind::Delete);
        }
        memoryBytes += block->memoryBytes();
    }
    auto run = std::make_shared<Run>(pool, std::move(summary), layout, level);
    memoryBytes += layout.pointReads ? run->summary_.messages * run->filterBitsPerKey() / 8 : 0;
    run->dirtyBytes_ = memoryBytes;
    run->blocks_ = std::make_shared<const Blocks>(std::move(blocks));
    pool.addDirty(run->rank_, run, memoryBytes);
    return run;
}

RunPtr Run::lost(RunPool& pool, std::string firstKey, Error cause) {
    Summary summary{.firstKey = std::move(firstKey),
                    .lastKey = std::string(keyLimitBytes, '\xff'),
                    .messages = 1,
                    .blocks = 1};
    auto run = std::make_shared<Run>(pool, std::move(summary), TreeLayout{}, 0);
    run->loss_ = std::make_unique<const Error>(std::move(cause));
    run->written_ = true;
    return run;
}

std::shared_ptr<const Blocks> Run::dirtyBlocks() const {
    if (written_) {
        return nullptr;
    }
    const Cache::Reading reading(pool_.cache());
    return blocks_;
}

// A trial costs two packings. That is much for a buffer's few blocks, so they do as the leaves do.
bool Run::shouldSlice(const Blocks& blocks, Compression compression) const {
    const std::uint64_t width = std::bit_width(summary_.rawBytes / summary_.messages);
    std::atomic<bool>& verdict =
        pool_.wasSliced((2 * layout_.fixedValueBytes + (layout_.pointReads ? 1 : 0)) * 32 + width);
    if (rank_.first > 0 || blocks.size() < 3) {
        return verdict && compression.codec != Codec::None;
    }
    return verdict =
               isWorthSlicing(*blocks[blocks.size() / 2], layout_.fixedValueBytes, compression);
}

Status Run::write(bool willBeFlushed) const {
    const std::lock_guard writeLock(writeMutex_);
    const auto blocks = dirtyBlocks();
    if (!blocks) {
        return {};
    }
    const TimePoint began = pool_.options().clock->now();
    const Compression compression = pool_.options().compression;
    std::string image;
    image.reserve(summary_.rawBytes / 2);
    BlockWriter fences(SIZE_MAX);
    std::vector<std::size_t> starts{0};
    const bool slices = shouldSlice(*blocks, compression);
    for (const BlockPtr& block : *blocks) {
        const std::size_t start = image.size();
        (slices ? appendSliced : appendPacked)(image, *block, layout_.fixedValueBytes, compression);
        std::string location;
        Location{start, image.size() - start, checksum(Bytes(image).substr(start))}.appendTo(
            location);
        fences.add({block->lastKey(), location});
        starts.push_back(image.size());
    }

    const BlockPtr index = fences.take().front();
    FB_CHECK(index->size() == summary_.blocks);
    const FilterPtr filter = layout_.pointReads ? dirtyFilter() : nullptr;
    const std::size_t filterStart = image.size();
    image.append(filter ? filter->bytes() : Bytes());
    const std::size_t indexStart = image.size();
    appendPacked(image, *index, 0, compression);

    extent_ = FB_TRY(pool_.file().write(image));
    pool_.countStored(storedBytes());
    const auto locationOf = [&](std::size_t start, std::size_t end) {
        return Location{extent_->range().offset + start, end - start,
                        checksum(Bytes(image).substr(start, end - start))};
    };
    filterLocation_ = locationOf(filterStart, indexStart);
    indexLocation_ = locationOf(indexStart, image.size());
    written_ = true;
    {
        const auto lock = pool_.cache().exclusively();
        blocks_.reset();
        filterShortcut_.bytes = filter_ ? Bytes() : filterShortcut_.bytes;
        filter_.reset();
    }
    pool_.removeDirty(rank_, dirtyBytes_);
    pool_.addUpkeepTime(pool_.options().clock->now() - began);
    if (!replaced_) {
        for (std::size_t i = 0; i < blocks->size(); ++i) {
            const Bytes packed = Bytes(image).substr(starts[i], starts[i + 1] - starts[i]);
            if (willBeFlushed || pool_.hasRoomForAll() || !isWorthCaching(packed)) {
                remember(i, (*blocks)[i], Cache::Worth::Unpacking);
            }
            rememberPacked(i, packed);
        }
        pool_.allowReadAround(image.size());
        rememberIndex(index);
        if (filter && (rank_.first > 0 || misses_ > 0)) {
            rememberFilter(filter);
        }
    }
    return {};
}

// A search that a filter lets through in vain can cost a disk read. Buffers are many and hold
// little, so theirs get most bits. A leaf's stays under a thirtieth of its size if it can.
std::size_t Run::filterBitsPerKey() const {
    constexpr std::uint64_t least = 10;
    constexpr std::uint64_t most = 16;
    return rank_.first > 0 ? most
                           : std::clamp(summary_.rawBytes / summary_.messages / 4, least, most);
}

Run::FilterPtr Run::dirtyFilter() const {
    std::shared_ptr<const Blocks> blocks;
    {
        const Cache::Reading reading(pool_.cache());
        if (filter_ || !blocks_) {
            return filter_;
        }
        blocks = blocks_;
    }
    auto made = std::make_shared<const BloomFilter>(
        filterOf(*blocks, summary_.messages, filterBitsPerKey()));
    const auto lock = pool_.cache().exclusively();
    if (blocks_) {
        filter_ = made;
        filterShortcut_.bytes = made->bytes();
    }
    return made;
}

bool Run::isOftenMissed() const {
    // A search costs about as much as adding this many keys to a filter.
    constexpr std::uint64_t keysPerSearch = 32;
    return misses_ > summary_.messages / keysPerSearch;
}

bool Run::isFilterWorthUsing(bool isLeaf) const {
    constexpr std::uint64_t missesPerLeaf = 3;
    if (!written_) {
        return layout_.pointReads && isOftenMissed();
    }
    return filterLocation_.length > 0 && (!isLeaf || misses_ >= missesPerLeaf + hits_ / 4);
}

const Block* Run::blockInMemory(const Cache::Reading& reading, Bytes key) const {
    if (blocks_) {
        return std::ranges::lower_bound(*blocks_, key, keyLess, &Block::lastKey)->get();
    }
    const auto* fences = reading.peek<Block>(cacheKey(summary_.blocks));
    const std::size_t number = fences != nullptr ? fences->lowerBound(key) : summary_.blocks;
    const Block* block = number < summary_.blocks ? reading.peek<Block>(cacheKey(number)) : nullptr;
    reading.countHits(block != nullptr ? 2 : 0);
    return block;
}

Result<Run::FilterPtr> Run::loadFilter() const {
    if (!written_) {
        return dirtyFilter();
    }
    // A damaged filter hides no row, since an empty one lets every search through.
    const Result<FilterPtr> read = readFilter();
    FilterPtr filter = read || read.error().code != ErrorCode::Damaged
                           ? FB_TRY(read)
                           : std::make_shared<const BloomFilter>();
    rememberFilter(filter);
    return filter;
}

void Run::rememberIndex(const BlockPtr& index) const {
    pool_.remember(cacheKey(summary_.blocks), index, index->memoryBytes(), Cache::Worth::DiskRead);
}

void Run::rememberFilter(const FilterPtr& filter) const {
    pool_.remember(filterCacheKey(), filter, sizeof(BloomFilter) + filter->bytes().size(),
                   Cache::Worth::DiskRead);
    pool_.cache().lead(filterShortcut_, filterCacheKey(), [](const void* item) {
        return static_cast<const BloomFilter*>(item)->bytes();
    });
}

void Run::remember(std::uint64_t number, const BlockPtr& block, Cache::Worth worth) const {
    pool_.remember(cacheKey(number), block, block->memoryBytes(), worth);
}

bool Run::isWorthCaching(Bytes packed) const {
    return !Slices(packed).atEnd() || packed.size() < summary_.rawBytes / summary_.blocks * 3 / 4;
}

void Run::rememberPacked(std::uint64_t number, Bytes packed) const {
    if (isWorthCaching(packed)) {
        // The allocator rounds up by about a sixteenth.
        pool_.remember(packedCacheKey(number), std::make_shared<const std::string>(packed),
                       packed.size() + packed.size() / 16, Cache::Worth::PackedBlock);
    }
}

Result<BlockPtr> Run::index() const {
    if (const auto cached = pool_.cache().find(cacheKey(summary_.blocks)).item) {
        return std::static_pointer_cast<const Block>(cached);
    }
    auto index = FB_TRY(readIndex());
    rememberIndex(index);
    return index;
}

Result<BlockPtr> Run::readIndex() const {
    if (loss_) {
        return Failure(*loss_);
    }
    const DataFile::Chunk chunk = FB_TRY(pool_.file().readVerified(indexLocation_));
    BlockPtr index = FB_TRY(unpack(chunk.bytes));
    if (index->size() != summary_.blocks) {
        return fail(ErrorCode::Damaged, "the run index at offset {} does not match its run",
                    indexLocation_.offset);
    }
    return index;
}

Result<Run::FilterPtr> Run::readFilter() const {
    if (filterLocation_.length == 0) {
        return std::make_shared<const BloomFilter>();
    }
    return std::make_shared<const BloomFilter>(
        FB_TRY(pool_.file().readVerified(filterLocation_)).bytes);
}

void Run::appendReference(std::string& out) const {
    FB_CHECK(written_);
    summary_.erased.appendTo(out);
    appendVarint(out, summary_.blocks);
    if (summary_.blocks > 0) {
        appendSized(out, summary_.firstKey);
        appendSized(out, summary_.lastKey);
        appendVarint(out, summary_.messages);
        appendVarint(out, summary_.deletes);
        appendVarint(out, summary_.rawBytes);
        appendVarint(out, extent_->range().offset);
        filterLocation_.appendTo(out);
        indexLocation_.appendTo(out);
    }
}

Result<RunPtr> Run::readReference(RunPool& pool, ByteReader& in, Known& known, bool mayShare) {
    Summary summary{.erased = KeyRanges::read(in)};
    summary.blocks = in.varint();
    if (summary.blocks == 0 && !summary.erased.empty() && in.ok()) {
        return create(pool, {}, {}, 0, std::move(summary.erased));
    }
    summary.firstKey = in.sized();
    summary.lastKey = in.sized();
    summary.messages = in.varint();
    summary.deletes = in.varint();
    summary.rawBytes = in.varint();
    const std::uint64_t offset = in.varint();
    const Location filter = Location::read(in);
    const Location index = Location::read(in);
    if (!in.ok() || summary.blocks == 0 || filter.offset < offset || index.offset < filter.offset ||
        filter.length != index.offset - filter.offset || summary.blocks > index.offset - offset) {
        return fail(ErrorCode::Damaged, "a node refers to a run that cannot exist");
    }
    RunPtr& entry = known[offset];
    if (entry && mayShare && entry->indexLocation_.checksum == index.checksum) {
        return entry;
    }
    auto run = std::make_shared<Run>(pool, std::move(summary), TreeLayout{}, 0);
    run->extent_ = FB_TRY(pool.file().claim({offset, index.offset + index.length - offset}));
    pool.countStored(run->storedBytes());
    run->filterLocation_ = filter;
    run->indexLocation_ = index;
    run->written_ = true;
    return entry = run;
}

std::uint64_t rawBytes(const std::vector<RunPtr>& runs) {
    std::uint64_t total = 0;
    for (const RunPtr& run : runs) {
        total += run->summary().rawBytes;
    }
    return total;
}

} // namespace fernbench::ft
