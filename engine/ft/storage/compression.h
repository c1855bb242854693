// The general-purpose codecs behind one frame: a codec byte, the plain length, then the data.
#pragma once

#include "engine/ft/options.h"

namespace fernbench::ft {

/// Whether it is chosen for its speed, and not for the last few percent.
inline bool isQuick(Compression compression) {
    return compression.codec == Codec::Lz4 ||
           (compression.codec == Codec::Zstd && compression.level <= 3);
}

/// Appends a frame. Bytes that would not shrink are stored as they are.
void appendCompressed(std::string& out, Bytes plain, Compression compression);

/// Likewise, but in a fixed-width code if that is hardly larger.
void appendQuickToRead(std::string& out, Bytes plain, Compression compression);

/// The view is into `frame` or into `scratch`.
Result<Bytes> decompress(Bytes frame, std::string& scratch);

} // namespace fernbench::ft
