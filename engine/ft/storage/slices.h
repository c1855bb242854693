// A block that is packed as a few slices, each by itself, so that a reader unpacks only the part
// that it wants. docs/format.md has the layout.
#pragma once

#include "engine/ft/options.h"
#include "engine/ft/storage/block.h"

namespace fernbench::ft {

/// How a run's blocks are cut when it is written.
enum class Cut : std::uint8_t {
    Whole,
    Halves,
    Quarters,
    /// Each quarter becomes a block. Rows that hardly shrink cost more to read from the disk than
    /// to unpack, and they are cached unpacked.
    SmallBlocks,
};

/// The finest cut that makes blocks like this one hardly larger, if they are slow to unpack whole.
Cut bestCut(const Block& block, std::size_t fixedValueBytes, Compression compression);
Blocks blocksToWrite(const Blocks& blocks, Cut cut);
/// Packs one of those.
void appendCut(std::string& out, const Block& block, Cut cut, std::size_t fixedValueBytes,
               Compression compression);

/// The slices of a packed block, which must stay alive.
class Slices {
public:
    /// None, if the block is not sliced.
    explicit Slices(Bytes packed = {});

    bool atEnd() const { return rest_.atEnd(); }
    /// Passes over the slices whose keys all lie before `key`. `lastKey` is the block's.
    void seek(Bytes key, Bytes lastKey);
    Result<BlockPtr> next();
    /// All that are left, as one block.
    Result<BlockPtr> join();

private:
    ByteReader rest_;
};

} // namespace fernbench::ft
