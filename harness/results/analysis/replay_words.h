// A replay counts and times single statements, where other runs have rows and transactions.
#pragma once

#include "harness/results/record.h"

#include <span>

namespace fernbench::results {

/// Whether all the runs play a log in that phase.
bool playsLog(std::span<const Run> runs, std::string_view phase);

/// A head or a label of a count, a rate or a latency, which speaks of statements if they do.
std::string inWordsOf(std::span<const Run> runs, std::string_view phase, std::string_view label);

} // namespace fernbench::results
