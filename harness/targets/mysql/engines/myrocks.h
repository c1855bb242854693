// MyRocks: RocksDB as a server's engine.
#pragma once

#include "harness/targets/mysql/engines/server_engine.h"

namespace fernbench::targets {

ServerEnginePtr myRocksEngine();

} // namespace fernbench::targets
