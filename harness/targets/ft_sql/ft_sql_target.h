// Our engine behind MySQL's protocol, driven by the client and the statements that drive InnoDB.
#pragma once

#include "harness/targets/api/target_info.h"

namespace fernbench::targets {

TargetInfo servedFractalTreeTarget();

} // namespace fernbench::targets
