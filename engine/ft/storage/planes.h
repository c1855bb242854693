// Byte planes: plane `p` of a block's keys or values is byte `p` of each. They are turned sixteen
// by sixteen in vector registers.
#pragma once

#include "engine/ft/storage/block.h"

#include <span>

namespace fernbench::ft {

struct Plane {
    /// Part of the format.
    enum class Form : std::uint8_t {
        Bytes = 0,
        Differences = 1, ///< Each from the one before, modulo 256.
        Constant = 2,    ///< It has one byte.
        Bare = 3,        ///< Bytes that look random, and so are kept from the codec.
        /// How many bytes each string has in common with the start of the one before. Then there is
        /// no other plane, and `joinPlanes` does not take it.
        Shared = 4,
    };

    Form form = Form::Bytes;
    Bytes bytes;
};

/// What will be done with the planes.
enum class PlaneUse { Storing, QuickCodec, ThoroughCodec };

/// Gives `use` each of the first planes in the form that suits it. The strings must lie in a block,
/// and be long enough.
void splitIntoPlanes(const Strings& strings, std::size_t count, std::size_t planeCount,
                     PlaneUse purpose, const std::function<void(const Plane&)>& use);

/// Writes the first bytes of each string, into a block's `data` with the lengths of `strings`. It
/// spoils the rest of each.
void joinPlanes(char* data, const Strings& strings, std::size_t count,
                std::span<const Plane> planes);

} // namespace fernbench::ft
