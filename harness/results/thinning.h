// Keeps the record of a run under way within a fixed size, however long it goes on.
#pragma once

#include "harness/results/record.h"

namespace fernbench::results {

/// Once the run holds more samples or spans than this, it is thinned to well below it.
constexpr std::size_t liveRecordLimit = 60'000;

/// Leaves the last ten minutes of the trial under way whole. Of each equal stretch of the time
/// before, it keeps the samples with the extremes, also each operation's, the longest stall and the
/// first checkpoint. None is made up.
void thinIfLong(Run& run);

bool isThinned(const Run& run);

} // namespace fernbench::results
