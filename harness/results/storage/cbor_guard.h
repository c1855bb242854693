// A check of CBOR from elsewhere, before it goes to a library that reads it by recursion.
#pragma once

#include <string_view>

namespace fernbench::results {

/// Whether it is one whole value, with stated lengths, nested no more than 32 deep.
bool isShallowCbor(std::string_view bytes);

} // namespace fernbench::results
