// The engines that differ from an unknown one in a single point.
#pragma once

#include "harness/targets/mysql/engines/server_engine.h"

namespace fernbench::targets {

ServerEnginePtr archiveEngine();
ServerEnginePtr blackholeEngine();

} // namespace fernbench::targets
