// Describes a tree from its metadata alone.
#pragma once

#include "engine/ft/observation.h"
#include "engine/ft/tree/node.h"

namespace fernbench::ft {

TreeShape shapeOf(const Tree& tree);

/// The bytes of messages that have not reached a leaf.
std::uint64_t bufferedBytes(const Tree& tree);

} // namespace fernbench::ft
