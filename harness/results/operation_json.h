// The parts of a run's JSON that tell of operations, classes of statement and conditions.
#pragma once

#include "harness/results/record.h"

#include <nlohmann/json.hpp>

namespace fernbench::results {

/// Those of one kind, in one phase of one of the run's trials.
nlohmann::ordered_json operationsJson(const Run& run, const Trial& trial, std::size_t phase,
                                      OperationFigures::Kind kind);
nlohmann::ordered_json conditionsJson(const TrialSummary& trial);
/// Null unless it is a replay.
nlohmann::ordered_json replayJson(const RunSummary& run);
/// Null unless its profile was inferred from a log.
nlohmann::ordered_json likenessJson(const Run& run);

} // namespace fernbench::results
