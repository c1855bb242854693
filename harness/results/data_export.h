// Runs as JSON and CSV. Scripts rely on these names: docs/commands.md lists them.
#pragma once

#include "harness/results/record.h"

namespace fernbench::results {

/// One object.
std::string toJson(const Run& run);
/// An array of such objects.
std::string toJson(std::span<const Run> runs);

/// A row a sample. What is absent is an empty cell.
std::string toCsv(std::span<const Run> runs);
/// A row for each operation or class, in each phase of each trial.
std::string toOperationCsv(std::span<const Run> runs);
/// A row for each sample of a charted one. A name has at most `sampledNameLimit` bytes.
std::string toOperationSampleCsv(std::span<const Run> runs);
constexpr std::size_t sampledNameLimit = 200;

} // namespace fernbench::results
