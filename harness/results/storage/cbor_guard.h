// A check of CBOR from elsewhere, before it goes to a library that reads it by recursion.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace fernbench::results {

/// Whether it is one whole value, with stated lengths, nested no more than 32 deep.
bool isShallowCbor(std::string_view bytes);

/// About the memory that a record takes while it is read. Counting stops once that is over `most`.
/// Empty if the bytes so far are not shallow CBOR.
std::optional<std::uint64_t> cborWeight(std::string_view bytes, std::uint64_t most);

} // namespace fernbench::results
