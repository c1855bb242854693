// Runs a workload's transactions on RocksDB, each as one write batch.
#pragma once

#include "harness/targets/api/target.h"
#include "harness/targets/rocksdb/rocks_tables.h"

namespace fernbench::targets {

/// One that `loads` writes no log, as our loader writes none, and flushes when it finishes.
std::unique_ptr<Client> makeRocksClient(RocksTables& shared, bool loads);

} // namespace fernbench::targets
