// A block that is packed as a few slices, each by itself, so that a reader unpacks only the part
// that it wants. docs/format.md has the layout.
#pragma once

#include "engine/ft/options.h"
#include "engine/ft/storage/block.h"

namespace fernbench::ft {

/// Whether blocks like this one are slow to unpack whole, and hardly larger in slices.
bool isWorthSlicing(const Block& block, std::size_t fixedValueBytes, Compression compression);
void appendSliced(std::string& out, const Block& block, std::size_t fixedValueBytes,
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
