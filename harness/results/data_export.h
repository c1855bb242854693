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

} // namespace fernbench::results
