// The commands that work on a kept store. Each recovers it first if need be, and none makes one.
#pragma once

#include "app/arguments.h"
#include "engine/base/result.h"

namespace fernbench::app {

Result<ExitStatus> runSql(const Arguments& arguments);
Result<ExitStatus> checkStore(const Arguments& arguments);
Result<ExitStatus> optimizeStore(const Arguments& arguments);

} // namespace fernbench::app
