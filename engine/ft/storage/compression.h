// The general-purpose codecs behind one frame: a codec byte, the plain length, then the data.
#pragma once

#include "engine/ft/options.h"

namespace fernbench::ft {

/// Appends a frame. Bytes that would not shrink are stored as they are.
void appendCompressed(std::string& out, Bytes plain, Compression compression);

/// The view is into `frame` or into `scratch`.
Result<Bytes> decompress(Bytes frame, std::string& scratch);

} // namespace fernbench::ft
