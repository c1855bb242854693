// Checks a version's runs against what its nodes say of them.
#pragma once

#include "engine/ft/store.h"
#include "engine/ft/tree/node.h"

namespace fernbench::ft {

/// It goes on past damage, and reports each run once.
Result<std::vector<Damage>> verify(const Version& version, const Progress& progress);

} // namespace fernbench::ft
