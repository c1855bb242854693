// Sentences on what failed or was left out, on classes of statement, and on a profile's conditions.
#pragma once

#include "harness/results/analysis/entries.h"

namespace fernbench::results {

/// "duplicate key (1062)", or "error 1999".
std::string nameOfError(int number);
/// "12 failed: duplicate key (1062)", with the commonest reasons; empty if none did.
std::string failuresOf(const OperationFigures& figures);
/// Likewise: "3 left out: it changes an account".
std::string omissionsOf(const OperationFigures& figures);

/// What must follow any sentence that calls one of two variants the faster: which of them left out
/// or failed a larger share of its work. It begins with a space, and is empty if neither did.
std::string unequalWork(const Variant& a, const Variant& b, std::string_view phase);
/// The same for those of several variants that did the least and the most.
std::string unequalWork(const std::vector<Variant>& variants, std::string_view phase);

/// For a replay: how many classes got faster, got slower and were answered differently.
std::vector<std::string> classFindings(const std::vector<Variant>& variants,
                                       std::string_view phase);
/// That the conditions held, or which did not. Empty without any.
std::string conditionFinding(const Run& run);
/// "the condition “x” is broken: 3 rows break it"; empty if none is.
std::string brokenCondition(const TrialSummary& trial);

/// A sentence for each phase in which something failed or was left out.
std::vector<std::string> operationNotes(const Trial& trial);

} // namespace fernbench::results
