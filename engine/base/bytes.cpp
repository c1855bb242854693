#include "engine/base/bytes.h"

#include <xxhash.h>

namespace fernbench {

std::uint64_t checksum(Bytes bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

} // namespace fernbench
