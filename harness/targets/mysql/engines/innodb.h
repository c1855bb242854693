// InnoDB, in each of its layouts.
#pragma once

#include "harness/targets/mysql/engines/innodb_probe.h"
#include "harness/targets/mysql/engines/server_engine.h"

namespace fernbench::targets {

ServerEnginePtr innodbEngine(InnodbLayout layout = InnodbLayout::Plain);

} // namespace fernbench::targets
