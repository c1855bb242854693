#include "engine/ft/storage/run.h"

#include "engine/ft/storage/block_codec.h"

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

Run::Run(RunPool& pool, Summary summary, std::size_t blocks, unsigned level)
    : blockCount_(static_cast<std::uint32_t>(blocks)),
      level_(static_cast<std::uint8_t>(std::min<unsigned>(level, UINT8_MAX))),
      summary_(std::move(summary)), pool_(pool), id_(pool.newRunId()) {
    pool_.chargeResident(residentBytes());
    pool_.countUnpacked(unpackedBytes());
}

Run::~Run() {
    pool_.chargeResident(-residentBytes());
    pool_.countUnpacked(-unpackedBytes());
    pool_.countStored(-storedBytes());
    if (dirty_) {
        pool_.removeDirty(rank(), dirty_->memoryBytes);
    } else {
        pool_.cache().erase(id_, blockCacheKey(blockCount_).part);
    }
}

std::int64_t Run::residentBytes() const {
    constexpr std::size_t extentAndReferenceBytes = 112;
    return static_cast<std::int64_t>(sizeof(Run) + extentAndReferenceBytes +
                                     summary_.bounds.memoryBytes() + summary_.erased.bytes());
}

std::int64_t Run::unpackedBytes() const {
    constexpr std::uint64_t offsetBytes = 8;
    constexpr std::uint64_t blockOverheadBytes = 256;
    return static_cast<std::int64_t>(summary_.rawBytes + offsetBytes * summary_.messages +
                                     blockOverheadBytes * blockCount_);
}

RunPtr Run::create(RunPool& pool, Blocks blocks, TreeLayout layout, unsigned level,
                   KeyRanges erased) {
    if (blocks.empty() && erased.empty()) {
        return nullptr;
    }
    Summary summary{.erased = std::move(erased)};
    summary.rawBytes = summary.erased.bytes();
    if (blocks.empty()) {
        auto run = std::make_shared<Run>(pool, std::move(summary), 0, level);
        run->written_ = true;
        return run;
    }
    FB_CHECK(blocksRise(blocks));
    summary.bounds = KeyBounds(blocks.front()->keys()[0], blocks.back()->lastKey());
    auto dirty = std::make_shared<Dirty>();
    for (const BlockPtr& block : blocks) {
        summary.messages += block->size();
        summary.rawBytes += block->rawBytes();
        if (const MessageKind* kinds = block->kinds()) {
            summary.deletes += std::count(kinds, kinds + block->size(), MessageKind::Delete);
        }
        dirty->memoryBytes += block->memoryBytes();
    }
    auto run = std::make_shared<Run>(pool, std::move(summary), blocks.size(), level);
    run->getsFilter_ = layout.pointReads;
    dirty->memoryBytes +=
        layout.pointReads ? run->summary_.messages * run->filterBitsPerKey() / 8 : 0;
    dirty->blocks = std::move(blocks);
    dirty->layout = layout;
    run->dirty_ = dirty;
    pool.addDirty(run->rank(), run, dirty->memoryBytes);
    return run;
}

RunPtr Run::lost(RunPool& pool, Bytes firstKey, Error cause) {
    Summary summary{.bounds = {firstKey, std::string(keyLimitBytes, '\xff')}, .messages = 1};
    auto run = std::make_shared<Run>(pool, std::move(summary), 1, 0);
    run->loss_ = std::make_unique<const Error>(std::move(cause));
    run->written_ = true;
    return run;
}

std::shared_ptr<Run::Dirty> Run::dirty() const {
    if (written_) {
        return nullptr;
    }
    const Cache::Reading reading(pool_.cache());
    return dirty_;
}

std::shared_ptr<const Blocks> Run::dirtyBlocks() const {
    const std::shared_ptr<Dirty> unwritten = dirty();
    return unwritten ? std::shared_ptr<const Blocks>(unwritten, &unwritten->blocks) : nullptr;
}

// A search that a filter lets through in vain can cost a disk read. Buffers are many and hold
// little, so theirs get most bits. A leaf's stays under a thirtieth of its size if it can.
std::size_t Run::filterBitsPerKey() const {
    constexpr std::uint64_t least = 10;
    constexpr std::uint64_t most = 16;
    return level_ > 0 ? most : std::clamp(summary_.rawBytes / summary_.messages / 4, least, most);
}

Run::FilterPtr Run::dirtyFilter() const {
    std::shared_ptr<Dirty> unwritten;
    {
        const Cache::Reading reading(pool_.cache());
        if (!dirty_ || dirty_->filter) {
            return dirty_ ? dirty_->filter : nullptr;
        }
        unwritten = dirty_;
    }
    auto made = std::make_shared<const BloomFilter>(
        filterOf(unwritten->blocks, summary_.messages, filterBitsPerKey()));
    const auto lock = pool_.cache().exclusively();
    if (dirty_) {
        dirty_->filter = made;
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
        return getsFilter_ && isOftenMissed();
    }
    return trailer_.filterBytes > 0 && (!isLeaf || misses_ >= missesPerLeaf + hits_ / 4);
}

const Block* Run::blockInMemory(const Cache::Reading& reading, Bytes key) const {
    if (dirty_) {
        const auto found = std::ranges::lower_bound(dirty_->blocks, key, keyLess, &Block::lastKey);
        return found != dirty_->blocks.end() ? found->get() : nullptr;
    }
    const auto* fences = reading.peek<Block>(indexCacheKey());
    const Block* block =
        fences != nullptr ? reading.peek<Block>(blockCacheKey(fences->lowerBound(key))) : nullptr;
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
    pool_.remember(indexCacheKey(), index, index->memoryBytes(), Cache::Worth::DiskRead);
}

void Run::rememberFilter(const FilterPtr& filter) const {
    pool_.remember(filterCacheKey(), filter, sizeof(BloomFilter) + filter->bytes().size(),
                   Cache::Worth::DiskRead);
    pool_.cache().lead(filterShortcut_, filterCacheKey(), [](const void* item) {
        return static_cast<const BloomFilter*>(item)->bytes();
    });
}

void Run::remember(std::uint64_t number, const BlockPtr& block, Cache::Worth worth) const {
    pool_.remember(blockCacheKey(number), block, block->memoryBytes(), worth);
}

bool Run::isWorthCaching(Bytes packed) const {
    return !Slices(packed).atEnd() || packed.size() < summary_.rawBytes / blockCount_ * 3 / 4;
}

void Run::rememberPacked(std::uint64_t number, Bytes packed) const {
    // The allocator rounds up by about a sixteenth.
    pool_.remember(packedCacheKey(number), std::make_shared<const std::string>(packed),
                   packed.size() + packed.size() / 16, Cache::Worth::PackedBlock);
}

Result<BlockPtr> Run::index() const {
    if (const auto cached = pool_.cache().find(indexCacheKey()).item) {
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
    const DataFile::Chunk chunk = FB_TRY(pool_.file().readVerified(trailer_.index()));
    BlockPtr index = FB_TRY(unpack(chunk.bytes));
    if (index->size() != blockCount_) {
        return fail(ErrorCode::Damaged, "the run index at offset {} does not match its run",
                    trailer_.index().offset);
    }
    return index;
}

Result<Run::FilterPtr> Run::readFilter() const {
    if (trailer_.filterBytes == 0) {
        return std::make_shared<const BloomFilter>();
    }
    return std::make_shared<const BloomFilter>(
        FB_TRY(pool_.file().readVerified(trailer_.filter())).bytes);
}

std::uint64_t rawBytes(const std::vector<RunPtr>& runs) {
    std::uint64_t total = 0;
    for (const RunPtr& run : runs) {
        total += run->summary().rawBytes;
    }
    return total;
}

} // namespace fernbench::ft
