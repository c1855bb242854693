// The words that name runs of the history, and the listing of runs.
#pragma once

#include "app/terminal/output.h"
#include "harness/results/storage/history.h"

namespace fernbench::app {

/// A number, or "last".
Result<std::int64_t> runNumber(const std::string& word, results::History& history);

Result<ExitStatus> printRuns(std::span<const results::Run> listed, results::History& history,
                             bool asJson);

} // namespace fernbench::app
