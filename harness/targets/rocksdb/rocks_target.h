// RocksDB, embedded in the process that runs the trial. docs/targets.md has its set-up.
#pragma once

#include "harness/targets/api/target_info.h"

namespace fernbench::targets {

/// In a build without RocksDB, its check says so.
TargetInfo rocksDbTarget();

} // namespace fernbench::targets
