// An engine of a private server or of the user's own. There it touches only a schema that it makes,
// named `fernbench_` and sixteen random digits, and changes no global setting.
#pragma once

#include "harness/targets/mysql/engines/engine_list.h"

namespace fernbench::targets {

TargetInfo serverTarget(const ListedEngine& listed);

} // namespace fernbench::targets
