// The tables of a run, as text that the terminal, the window and the exports all show.
#pragma once

#include "harness/results/analysis/findings.h"

namespace fernbench::results {

struct TextTable {
    std::string title;
    std::vector<std::string> heads;
    std::vector<std::vector<std::string>> rows;
    /// How many columns on the left hold words. The rest hold figures.
    std::size_t wordColumns = 1;
    std::string note;
    std::vector<std::string> helps; ///< What each column means, if that is known.
};

/// A table of more than `limit` columns of figures, turned on its side if it then has no more, or
/// else cut into several.
std::vector<TextTable> narrowed(const TextTable& table, std::size_t limit);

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
