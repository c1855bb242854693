// Records as bytes, for the pipe from a worker, the history and bundles. Summaries are CBOR whose
// fields go by name: a missing one takes its default, and an unknown one is passed over.
#pragma once

#include "engine/base/result.h"
#include "harness/results/record.h"

namespace fernbench::results {

std::string encode(const RunSummary& summary);
std::string encode(const TrialSummary& summary);
std::string encode(const std::vector<Mark>& marks);
std::string encode(const std::vector<OperationFigures>& operations);
std::string encode(const TrialUpdate& update);

Result<RunSummary> decodeRunSummary(std::string_view bytes);
Result<TrialSummary> decodeTrialSummary(std::string_view bytes);
Result<std::vector<Mark>> decodeMarks(std::string_view bytes);
Result<std::vector<OperationFigures>> decodeOperations(std::string_view bytes);
/// The records in a bundle of version 1 lack the two parts for operations.
Result<TrialUpdate> decodeTrialUpdate(std::string_view bytes, bool hasOperations = true);

} // namespace fernbench::results
