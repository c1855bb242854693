// MyISAM in each of its layouts, and Aria, which is MyISAM with a log.
#pragma once

#include "harness/targets/mysql/engines/server_engine.h"

namespace fernbench::targets {

enum class MyisamLayout { Plain, Fixed, Partitioned };

ServerEnginePtr myisamEngine(MyisamLayout layout = MyisamLayout::Plain);
ServerEnginePtr ariaEngine();

} // namespace fernbench::targets
