// Reads what sysbench prints with `--report-interval`, as a run to overlay on ours.
#pragma once

#include "engine/base/result.h"
#include "harness/results/record.h"

namespace fernbench::workload {

/// It takes the lines of versions 0.5 and 1, wherever they begin, and passes over all others. Each
/// time that the clock starts again is a new trial. A row is a transaction. Errors name the file.
Result<results::Run> readSysbenchLog(const std::string& path);

} // namespace fernbench::workload
