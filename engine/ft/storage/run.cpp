#include "engine/ft/storage/run.h"

#include "engine/ft/storage/block_codec.h"
#include "engine/ft/storage/block_writer.h"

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

BloomFilter filterOf(const Blocks& blocks, std::size_t keys) {
    BloomFilter filter(keys);
    for (const BlockPtr& block : blocks) {
        for (std::size_t i = 0; i < block->size(); ++i) {
            filter.add(checksum(block->keys()[i]));
        }
    }
    return filter;
}

} // namespace

Run::Run(RunPool& pool, Summary summary, TreeLayout layout, unsigned level)
    : pool_(pool), summary_(std::move(summary)), layout_(layout), rank_(level, pool.newRunId()) {
    pool_.chargeResident(residentBytes());
    pool_.countUnpacked(unpackedBytesOf(summary_));
}

Run::~Run() {
    pool_.chargeResident(-residentBytes());
    pool_.countUnpacked(-unpackedBytesOf(summary_));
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
    Summary summary{
        .rawBytes = erased.bytes(), .blocks = blocks.size(), .erased = std::move(erased)};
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
    memoryBytes += layout.pointReads ? summary.messages * BloomFilter::bitsPerKey / 8 : 0;
    auto run = std::make_shared<Run>(pool, std::move(summary), layout, level);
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
    const std::lock_guard lock(blocksMutex_);
    return blocks_;
}

Status Run::write() const {
    const std::lock_guard writeLock(writeMutex_);
    const auto blocks = dirtyBlocks();
    if (!blocks) {
        return {};
    }
    const Compression compression = pool_.options().compression;
    std::string image;
    image.reserve(summary_.rawBytes / 2);
    BlockWriter fences(SIZE_MAX);
    std::vector<std::size_t> starts{0};
    for (const BlockPtr& block : *blocks) {
        const std::size_t start = image.size();
        appendPacked(image, *block, layout_.fixedValueBytes, compression);
        std::string location;
        Location{start, image.size() - start, checksum(Bytes(image).substr(start))}.appendTo(
            location);
        fences.add({block->lastKey(), location});
        starts.push_back(image.size());
    }

    const BlockPtr index = fences.take().front();
    FB_CHECK(index->size() == summary_.blocks);
    const FilterPtr filter = layout_.pointReads ? dirtyFilter(true) : nullptr;
    const std::size_t filterStart = image.size();
    image.append(filter ? filter->bytes() : Bytes());
    const std::size_t indexStart = image.size();
    appendPacked(image, *index, 0, compression);

    extent_ = FB_TRY(pool_.file().write(image));
    const auto locationOf = [&](std::size_t start, std::size_t end) {
        return Location{extent_->range().offset + start, end - start,
                        checksum(Bytes(image).substr(start, end - start))};
    };
    filterLocation_ = locationOf(filterStart, indexStart);
    indexLocation_ = locationOf(indexStart, image.size());
    written_ = true;
    {
        const std::lock_guard lock(blocksMutex_);
        blocks_.reset();
        filter_.reset();
    }
    pool_.removeDirty(rank_, dirtyBytes_);
    if (!replaced_) {
        for (std::size_t i = 0; i < blocks->size(); ++i) {
            remember(i, (*blocks)[i]);
            rememberPacked(i, Bytes(image).substr(starts[i], starts[i + 1] - starts[i]));
        }
        rememberIndex(index);
        if (filter && (rank_.first > 0 || misses_ > 0)) {
            rememberFilter(filter);
        }
    }
    return {};
}

Run::FilterPtr Run::dirtyFilter(bool makes) const {
    std::unique_lock lock(blocksMutex_);
    if (filter_ || !makes || !blocks_) {
        return filter_;
    }
    const auto blocks = blocks_;
    lock.unlock();
    auto made = std::make_shared<const BloomFilter>(filterOf(*blocks, summary_.messages));
    lock.lock();
    filter_ = blocks_ ? made : nullptr;
    return made;
}

Result<bool> Run::mayContain(std::uint64_t keyHash, bool isLeaf) const {
    // A search costs about as much as adding this many keys to a filter.
    constexpr std::uint64_t keysPerSearch = 32;
    constexpr std::uint64_t missesPerLeaf = 3;
    FilterPtr filter;
    if (!written_) {
        filter = dirtyFilter(layout_.pointReads && misses_ > summary_.messages / keysPerSearch);
    } else if (filterLocation_.length > 0 && (!isLeaf || misses_ >= missesPerLeaf + hits_ / 4)) {
        filter =
            std::static_pointer_cast<const BloomFilter>(pool_.cache().find(filterCacheKey()).item);
        if (!filter) {
            // A damaged filter hides no row, since an empty one lets every search through.
            const Result<FilterPtr> read = readFilter();
            filter = read || read.error().code != ErrorCode::Damaged
                         ? FB_TRY(read)
                         : std::make_shared<const BloomFilter>();
            rememberFilter(filter);
        }
    }
    return !filter || filter->mayContain(keyHash);
}

void Run::rememberIndex(const BlockPtr& index) const {
    pool_.remember(cacheKey(summary_.blocks), index, index->memoryBytes(), Cache::Worth::DiskRead);
}

void Run::rememberFilter(const FilterPtr& filter) const {
    pool_.remember(filterCacheKey(), filter, sizeof(BloomFilter) + filter->bytes().size(),
                   Cache::Worth::DiskRead);
}

void Run::remember(std::uint64_t number, const BlockPtr& block) const {
    pool_.remember(cacheKey(number), block, block->memoryBytes(), Cache::Worth::Unpacking);
}

void Run::rememberPacked(std::uint64_t number, Bytes packed) const {
    // One that has hardly shrunk would only take the room of its unpacked self.
    if (packed.size() < summary_.rawBytes / summary_.blocks * 3 / 4) {
        pool_.remember(packedCacheKey(number), std::make_shared<const std::string>(packed),
                       packed.size() + packed.size() / 8, Cache::Worth::PackedBlock);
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
