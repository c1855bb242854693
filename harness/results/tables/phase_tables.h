// The tables that set trials side by side, phase by phase.
#pragma once

#include "harness/results/tables/text_table.h"

namespace fernbench::results {

/// The names of the runs' phases, each once.
std::vector<std::string> phaseNames(std::span<const Run> runs);

/// Each phase's time or rate on each target, and each statement's answer.
TextTable phaseTable(std::span<const Run> runs);
/// The data and each index on disk, at the end of each trial.
TextTable sizeTable(std::span<const Run> runs);
/// The groups of clients that worked side by side.
TextTable groupTable(std::span<const Run> runs);
/// The published ratios beside the run's own.
TextTable publishedTable(const Run& run);

/// Those of the above that have something to add to the main phase's summary, narrowed.
std::vector<TextTable> tablesOf(std::span<const Run> runs);

} // namespace fernbench::results
