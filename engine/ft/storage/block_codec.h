// A block on disk: its keys and values as streams of like bytes, which compress far better than
// rows do. docs/format.md has the layout.
#pragma once

#include "engine/ft/options.h"
#include "engine/ft/storage/block.h"

namespace fernbench::ft {

/// With `Reading`, a block may be a sixteenth larger if it then unpacks much more quickly.
enum class Favour { Size, Reading };

/// `fixedValueBytes` leading bytes of each value are written as byte planes.
void appendPacked(std::string& out, const Block& block, std::size_t fixedValueBytes,
                  Compression compression, Favour favour = Favour::Size);

/// With no codec: only the bytes that all its keys, or all its values, have in one place are left
/// out.
void appendLightlyPacked(std::string& out, const Block& block);
Result<BlockPtr> unpack(Bytes packed);

} // namespace fernbench::ft
