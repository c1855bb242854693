// Describes a tree from its metadata alone.
#pragma once

#include "engine/ft/observation.h"
#include "engine/ft/tree/node.h"

namespace fernbench::ft {

TreeShape shapeOf(const Tree& tree);

} // namespace fernbench::ft
