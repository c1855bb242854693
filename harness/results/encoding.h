// Records as CBOR, for the pipe from a worker and for the history. Fields go by name: a missing one
// takes its default, and an unknown one is passed over.
#pragma once

#include "engine/base/result.h"
#include "harness/results/record.h"

namespace fernbench::results {

std::string encode(const RunSummary& summary);
std::string encode(const TrialUpdate& update);

Result<RunSummary> decodeRunSummary(std::string_view bytes);
Result<TrialUpdate> decodeTrialUpdate(std::string_view bytes);

} // namespace fernbench::results
