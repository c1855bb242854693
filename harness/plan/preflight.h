// Finds, before any trial starts, what would make one fail long after.
#pragma once

#include "engine/base/progress.h"
#include "harness/workload/experiment.h"

namespace fernbench::run {

/// Reads the data file through, and gives the workload its notations and notes on them.
Status checkDataFile(workload::Workload& workload, const Progress& progress);

/// Each of the profile's SQL statements, after its place.
results::Choices statementsOf(const workload::Profile& profile);

/// Has our engine plan each statement, on empty tables in this new folder. That also keeps a
/// statement from reaching anything on a server but the profile's own tables.
Status checkStatements(const workload::Profile& profile, const std::string& scratch);

} // namespace fernbench::run
