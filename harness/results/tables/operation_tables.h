// The tables of each operation and each class of statement.
#pragma once

#include "harness/results/analysis/class_comparison.h"
#include "harness/results/tables/text_table.h"

namespace fernbench::results {

/// How much of a long list a table shows. Its note tells what is left off.
struct TableRoom {
    std::size_t classes = 50;
    std::size_t plans = 20;
    std::size_t nameBytes = 400;
};

/// For a table's note, with a space before it. Empty if all are shown.
std::string sayWhatIsCut(std::size_t shown, std::size_t all, std::string_view which);

/// Of one phase, those that have rows: the operations, the classes side by side, what failed or
/// was left out, the plans, and an inferred profile's classes beside the log's.
std::vector<TextTable> operationTables(std::span<const Run> runs, std::vector<Variant> variants,
                                       std::string_view phase, TableRoom room = {});
/// Those of all phases that add to the summary, as a lone operation without errors does not.
std::vector<TextTable> operationTables(std::span<const Run> runs, TableRoom room = {});

/// The last of those. No rows for any other profile.
TextTable likenessTable(const Run& run, TableRoom room = {});
/// The profile's conditions on each trial.
TextTable conditionTable(std::span<const Run> runs);

/// All that is known of one row of a comparison, without its name.
std::vector<TextTable> detailTables(const OperationComparison& all, std::size_t row,
                                    std::string_view phase);
/// For a phase that has none.
std::string_view whyNoOperations(std::span<const Run> runs);

} // namespace fernbench::results
