// Tables of one phase's figures.
#pragma once

#include "harness/results/analysis/series.h"
#include "harness/results/tables/text_table.h"

namespace fernbench::results {

/// A row for each of `variantsOf(runs)`.
TextTable summaryTable(std::span<const Run> runs, std::string_view phase);
/// The same rows, for the samples that end within a part of an axis.
TextTable selectionTable(std::span<const Run> runs, std::string_view phase, Axis axis,
                         Stretch range);
/// Each trial's own outcomes, in the order in which they ran.
TextTable trialTable(std::span<const Run> runs, std::string_view phase);
/// Attempts, commits, failures and unknown outcomes.
TextTable transactionTable(std::span<const Run> runs, std::string_view phase);
/// Each variant's stalls, by their causes. No rows if none stalled.
TextTable causeTable(std::span<const Run> runs, std::string_view phase);
/// The longest stalls of each variant, about `limit` in all.
TextTable stallTable(std::span<const Run> runs, std::string_view phase, std::size_t limit);
/// A row for each trial whose recovery was timed.
TextTable recoveryTable(std::span<const Run> runs);

} // namespace fernbench::results
