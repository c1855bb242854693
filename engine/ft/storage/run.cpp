#include "engine/ft/storage/run.h"

#include "engine/ft/storage/block_codec.h"
#include "engine/ft/storage/block_writer.h"

#include <algorithm>

namespace fernbench::ft {
namespace {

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
}

Run::~Run() {
    pool_.chargeResident(-residentBytes());
    if (written_) {
        pool_.cache().erase(rank_.second, 2 * summary_.blocks + 1);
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
    run->dirtyBytes_ = memoryBytes;
    run->blocks_ = std::make_shared<const Blocks>(std::move(blocks));
    pool.addDirty(run->rank_, run, memoryBytes);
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

    auto index = std::make_shared<RunIndex>();
    index->fences = fences.take().front();
    if (layout_.pointReads && rank_.first > 0) {
        index->filter = filterOf(*blocks, summary_.messages);
    }
    const std::size_t indexStart = image.size();
    appendSized(image, index->filter.bytes());
    appendPacked(image, *index->fences, 0, compression);

    extent_ = FB_TRY(pool_.file().write(image));
    indexLocation_ = {extent_->range().offset + indexStart, image.size() - indexStart,
                      checksum(Bytes(image).substr(indexStart))};
    written_ = true;
    {
        const std::lock_guard lock(blocksMutex_);
        blocks_.reset();
    }
    pool_.removeDirty(rank_, dirtyBytes_);
    if (!replaced_) {
        for (std::size_t i = 0; i < blocks->size(); ++i) {
            remember(i, (*blocks)[i]);
            rememberPacked(i, Bytes(image).substr(starts[i], starts[i + 1] - starts[i]));
        }
        rememberIndex(index);
    }
    return {};
}

void Run::rememberIndex(const std::shared_ptr<const RunIndex>& index) const {
    pool_.remember(cacheKey(summary_.blocks), index,
                   sizeof(RunIndex) + index->fences->memoryBytes() + index->filter.bytes().size(),
                   Cache::Worth::DiskRead);
}

void Run::remember(std::uint64_t number, const BlockPtr& block) const {
    pool_.remember(cacheKey(number), block, block->memoryBytes(), Cache::Worth::Unpacking);
}

void Run::rememberPacked(std::uint64_t number, Bytes packed) const {
    // One that has hardly shrunk would only take the room of its unpacked self.
    if (packed.size() < summary_.rawBytes / summary_.blocks * 3 / 4) {
        pool_.remember(packedCacheKey(number), std::make_shared<const std::string>(packed),
                       packed.size() + packed.size() / 8, Cache::Worth::DiskRead);
    }
}

Result<std::shared_ptr<const RunIndex>> Run::index() const {
    if (const auto cached = pool_.cache().find(cacheKey(summary_.blocks)).item) {
        return std::static_pointer_cast<const RunIndex>(cached);
    }
    auto index = FB_TRY(readIndex());
    rememberIndex(index);
    return index;
}

Result<std::shared_ptr<const RunIndex>> Run::readIndex() const {
    const DataFile::Chunk chunk = FB_TRY(pool_.file().readVerified(indexLocation_));
    ByteReader in(chunk.bytes);
    auto index = std::make_shared<RunIndex>();
    index->filter = BloomFilter(in.sized());
    index->fences = FB_TRY(unpack(in.rest()));
    if (index->fences->size() != summary_.blocks) {
        return fail(ErrorCode::Damaged, "the run index at offset {} does not match its run",
                    indexLocation_.offset);
    }
    return index;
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
    const Location index = Location::read(in);
    if (!in.ok() || summary.blocks == 0 || index.offset < offset ||
        summary.blocks > index.offset - offset) {
        return fail(ErrorCode::Damaged, "a node refers to a run that cannot exist");
    }
    RunPtr& entry = known[offset];
    if (entry && mayShare && entry->indexLocation_.checksum == index.checksum) {
        return entry;
    }
    auto run = std::make_shared<Run>(pool, std::move(summary), TreeLayout{}, 0);
    run->extent_ = FB_TRY(pool.file().claim({offset, index.offset + index.length - offset}));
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
