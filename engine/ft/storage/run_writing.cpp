// A run on disk: its extent, and a node's reference to that.
#include "engine/ft/storage/block_codec.h"
#include "engine/ft/storage/block_writer.h"
#include "engine/ft/storage/run.h"

namespace fernbench::ft {

// A trial costs a few packings. That is much for a buffer's few blocks, so they do as the leaves
// do.
Cut Run::chooseCut(const Dirty& dirty, Compression compression) const {
    const auto [fixedValueBytes, pointReads] = dirty.layout;
    const std::uint64_t width = std::bit_width(summary_.rawBytes / summary_.messages);
    std::atomic<Cut>& last =
        pool_.lastCut((2 * fixedValueBytes + (pointReads ? 1 : 0)) * 32 + width);
    if (level_ > 0 || dirty.blocks.size() < 3) {
        return compression.codec != Codec::None ? last.load() : Cut::Whole;
    }
    return last = bestCut(*dirty.blocks[dirty.blocks.size() / 2], fixedValueBytes, compression);
}

void Run::becomeWritten(ExtentPtr extent, const Trailer& trailer, std::size_t blocks) const {
    pool_.countUnpacked(-unpackedBytes());
    extent_ = std::move(extent);
    trailer_ = trailer;
    blockCount_ = static_cast<std::uint32_t>(blocks);
    pool_.countUnpacked(unpackedBytes());
    pool_.countStored(storedBytes());
    written_ = true;
}

Status Run::write(bool willBeFlushed) const {
    const std::shared_ptr<Dirty> unwritten = dirty();
    if (!unwritten) {
        return {};
    }
    const std::lock_guard writeLock(unwritten->writeMutex);
    if (written_) {
        return {};
    }
    const TimePoint began = pool_.options().clock->now();
    const Compression compression = pool_.options().compression;
    const Cut cut = chooseCut(*unwritten, compression);
    const Blocks blocks = blocksToWrite(unwritten->blocks, cut);
    std::string image;
    image.reserve(summary_.rawBytes / 2);
    BlockWriter fences(SIZE_MAX);
    std::vector<std::size_t> starts{0};
    for (const BlockPtr& block : blocks) {
        const std::size_t start = image.size();
        appendCut(image, *block, cut, unwritten->layout.fixedValueBytes, compression);
        std::string location;
        Location{start, image.size() - start, checksum(Bytes(image).substr(start))}.appendTo(
            location);
        fences.add({block->lastKey(), location});
        starts.push_back(image.size());
    }

    const BlockPtr index = fences.take().front();
    FB_CHECK(index->size() == blocks.size());
    const FilterPtr filter = getsFilter_ ? dirtyFilter() : nullptr;
    const Bytes filterBytes = filter ? filter->bytes() : Bytes();
    appendPacked(image.append(filterBytes), *index, 0, compression);
    const Bytes indexBytes = Bytes(image).substr(starts.back() + filterBytes.size());
    ExtentPtr extent = FB_TRY(pool_.file().write(image));
    const Trailer trailer{
        extent->range().offset + starts.back(), static_cast<std::uint32_t>(filterBytes.size()),
        static_cast<std::uint32_t>(indexBytes.size()), checksum(filterBytes), checksum(indexBytes)};
    becomeWritten(std::move(extent), trailer, blocks.size());
    {
        const auto lock = pool_.cache().exclusively();
        filterShortcut_.bytes = unwritten->filter ? Bytes() : filterShortcut_.bytes;
        dirty_.reset();
    }
    pool_.removeDirty(rank(), unwritten->memoryBytes);
    pool_.addUpkeepTime(pool_.options().clock->now() - began);
    if (replaced_) {
        return {};
    }

    for (std::size_t i = 0; i < blocks.size(); ++i) {
        const Bytes packed = Bytes(image).substr(starts[i], starts[i + 1] - starts[i]);
        const bool keepsPacked = isWorthCaching(packed);
        if (willBeFlushed || pool_.hasRoomForAll() || !keepsPacked) {
            remember(i, blocks[i], keepsPacked ? Cache::Worth::Unpacking : Cache::Worth::DiskRead);
        }
        if (keepsPacked) {
            rememberPacked(i, packed);
        }
    }
    pool_.allowReadAround(image.size());
    rememberIndex(index);
    if (filter && (level_ > 0 || misses_ > 0)) {
        rememberFilter(filter);
    }
    return {};
}

void Run::appendReference(std::string& out) const {
    FB_CHECK(written_);
    summary_.erased.appendTo(out);
    appendVarint(out, blockCount_);
    if (blockCount_ > 0) {
        appendSized(out, summary_.bounds.low());
        appendSized(out, summary_.bounds.high());
        appendVarint(out, summary_.messages);
        appendVarint(out, summary_.deletes);
        appendVarint(out, summary_.rawBytes);
        appendVarint(out, extent_->range().offset);
        trailer_.filter().appendTo(out);
        trailer_.index().appendTo(out);
    }
}

Result<RunPtr> Run::readReference(RunPool& pool, ByteReader& in, Known& known, bool mayShare) {
    Summary summary{.erased = KeyRanges::read(in)};
    const std::uint64_t blocks = in.varint();
    if (blocks == 0 && !summary.erased.empty() && in.ok()) {
        return create(pool, {}, {}, 0, std::move(summary.erased));
    }
    const Bytes low = in.sized();
    summary.bounds = KeyBounds(low, in.sized());
    summary.messages = in.varint();
    summary.deletes = in.varint();
    summary.rawBytes = in.varint();
    const std::uint64_t offset = in.varint();
    const Location filter = Location::read(in);
    const Location index = Location::read(in);
    if (!in.ok() || blocks == 0 || summary.messages == 0 || filter.offset < offset ||
        index.offset < filter.offset || filter.length != index.offset - filter.offset ||
        blocks > index.offset - offset ||
        std::max({blocks, filter.length, index.length}) > UINT32_MAX) {
        return fail(ErrorCode::Damaged, "a node refers to a run that cannot exist");
    }
    RunPtr& entry = known[offset];
    if (entry && mayShare && entry->trailer_.indexChecksum == index.checksum) {
        return entry;
    }
    auto run = std::make_shared<Run>(pool, std::move(summary), blocks, 0);
    run->becomeWritten(FB_TRY(pool.file().claim({offset, index.offset + index.length - offset})),
                       {filter.offset, static_cast<std::uint32_t>(filter.length),
                        static_cast<std::uint32_t>(index.length), filter.checksum, index.checksum},
                       blocks);
    return entry = run;
}

} // namespace fernbench::ft
