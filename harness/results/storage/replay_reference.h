// Finds in the history the replay that an inferred profile is to be held against.
#pragma once

#include "harness/results/storage/history.h"

namespace fernbench::results {

/// Adds the figures of the latest finished replay of the same log, if there is one. A log is known
/// by its classes and their counts. A history that cannot be read has none.
void addReplayedFigures(Reference& reference, History& history);

} // namespace fernbench::results
