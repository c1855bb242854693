// Reads what sysbench prints with `--report-interval`, as a run to overlay on ours.
#pragma once

#include "engine/base/result.h"
#include "harness/results/record.h"

namespace fernbench::workload {

/// Each run of sysbench is a trial. A row is a transaction. Errors name the file.
Result<results::Run> readSysbenchLog(const std::string& path);

} // namespace fernbench::workload
