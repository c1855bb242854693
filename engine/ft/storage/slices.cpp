#include "engine/ft/storage/slices.h"

#include "engine/ft/file_system.h"
#include "engine/ft/storage/block_codec.h"
#include "engine/ft/storage/block_writer.h"

namespace fernbench::ft {
namespace {

/// Where a whole block has no bare bytes and then its codec.
constexpr Bytes slicedMark("\0\x80", 2);
constexpr std::size_t slicesPerBlock = 4;

/// Into as many parts of equal count, if it has the messages. The parts are copies.
Blocks partsOf(const Block& block, std::size_t parts) {
    Blocks all;
    for (std::size_t part = 0, first = 0; part < parts; ++part) {
        if (const std::size_t end = block.size() * (part + 1) / parts; end > first) {
            all.push_back(block.part(first, end));
            first = end;
        }
    }
    return all;
}

/// Each takes a page, and is several times the size of its key in the run's index.
std::size_t smallBlocksIn(const Block& block) {
    constexpr std::size_t blockToKey = 8;
    const std::size_t leastBytes = std::max(pageBytes, blockToKey * block.lastKey().size());
    return std::min({block.rawBytes() / leastBytes, block.size(), slicesPerBlock});
}

/// A slice, and a key that is above all before it and not above its first. That key is the start of
/// the block's last, and then `rest`.
struct Slice {
    std::uint64_t shared;
    Bytes rest;
    Bytes packed;

    static Slice read(ByteReader& in) { return {in.varint(), in.sized(), in.sized()}; }
};

} // namespace

Cut bestCut(const Block& block, std::size_t fixedValueBytes, Compression compression) {
    // Narrow rows of one length lie in planes, which unpack quickly as it is.
    constexpr std::size_t narrowBytes = 64;
    if (compression.codec == Codec::None || block.size() < slicesPerBlock ||
        (block.isUniform() && block.rawBytes() <= narrowBytes * block.size())) {
        return Cut::Whole;
    }
    const auto bytesWith = [&](Cut cut) {
        std::string packed;
        appendCut(packed, block, cut, fixedValueBytes, compression);
        return packed.size();
    };
    const std::size_t whole = bytesWith(Cut::Whole);
    const std::size_t allowed = whole + whole / 16;
    if (bytesWith(Cut::Quarters) <= allowed) {
        const bool hardlyShrinks = whole >= block.rawBytes() * 3 / 4;
        return hardlyShrinks && smallBlocksIn(block) > 1 ? Cut::SmallBlocks : Cut::Quarters;
    }
    return bytesWith(Cut::Halves) <= allowed ? Cut::Halves : Cut::Whole;
}

Blocks blocksToWrite(const Blocks& blocks, Cut cut) {
    if (cut != Cut::SmallBlocks) {
        return blocks;
    }
    Blocks all;
    for (const BlockPtr& block : blocks) {
        const std::size_t parts = smallBlocksIn(*block);
        const Blocks small = parts > 1 ? partsOf(*block, parts) : Blocks{block};
        all.insert(all.end(), small.begin(), small.end());
    }
    return all;
}

void appendCut(std::string& out, const Block& block, Cut cut, std::size_t fixedValueBytes,
               Compression compression) {
    if (cut == Cut::Whole || cut == Cut::SmallBlocks) {
        appendPacked(out, block, fixedValueBytes, compression,
                     cut == Cut::Whole ? Favour::Size : Favour::Reading);
        return;
    }
    out.append(slicedMark);
    std::string packed;
    std::size_t before = 0;
    for (const BlockPtr& slice : partsOf(block, cut == Cut::Halves ? 2 : slicesPerBlock)) {
        const Bytes first = slice->keys()[0];
        const Bytes bound = before == 0
                                ? Bytes()
                                : first.substr(0, sharedBytes(first, block.keys()[before - 1]) + 1);
        const std::size_t shared = sharedBytes(bound, block.lastKey());
        packed.clear();
        appendPacked(packed, *slice, fixedValueBytes, compression);
        appendVarint(out, shared);
        appendSized(out, bound.substr(shared));
        appendSized(out, packed);
        before += slice->size();
    }
}

Slices::Slices(Bytes packed)
    : rest_(packed.starts_with(slicedMark) ? packed.substr(slicedMark.size()) : Bytes()) {}

void Slices::seek(Bytes key, Bytes lastKey) {
    for (ByteReader ahead = rest_; !ahead.atEnd();) {
        const ByteReader start = ahead;
        const Slice slice = Slice::read(ahead);
        const Bytes stem = lastKey.substr(0, slice.shared);
        const int order = key.substr(0, stem.size()).compare(stem);
        if (order < 0 || (order == 0 && key.substr(stem.size()) < slice.rest)) {
            return;
        }
        rest_ = start;
    }
}

Result<BlockPtr> Slices::next() {
    return unpack(Slice::read(rest_).packed);
}

Result<BlockPtr> Slices::join() {
    BlockWriter whole(SIZE_MAX);
    for (std::size_t count = 0; count == 0 || !atEnd(); ++count) {
        if (count == slicesPerBlock) {
            return fail(ErrorCode::Damaged, "a block has too many slices");
        }
        const BlockPtr slice = FB_TRY(next());
        for (std::size_t i = 0; i < slice->size(); ++i) {
            whole.add((*slice)[i]);
        }
    }
    return whole.take().front();
}

} // namespace fernbench::ft
