// Brings runs that were made elsewhere into the history.
#pragma once

#include "harness/results/storage/history.h"

namespace fernbench::workload {

/// A bundle or a sysbench log, whatever its name. Returns the new runs' ids.
Result<std::vector<std::int64_t>> importFile(const std::string& path, results::History& history);

} // namespace fernbench::workload
