// A code of one width for the commonest bytes, with the others listed apart. Where an alphabet is
// used evenly, as in base64, it is nearly as small as an entropy code and much quicker to read.
// docs/format.md has the layout.
#pragma once

#include "engine/base/bytes.h"

#include <span>

namespace fernbench::ft {

void appendFixedCode(std::string& out, Bytes plain);
/// False unless it is well formed and fills `out`.
bool readFixedCode(std::span<char> out, Bytes coded);

} // namespace fernbench::ft
