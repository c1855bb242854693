// A target that stores nothing, to show the ceiling that making the rows sets.
#pragma once

#include "harness/targets/api/target_info.h"

namespace fernbench::targets {

TargetInfo nullTarget();

} // namespace fernbench::targets
