// Turns an operation in SQL into the two texts that the editor shows, and back.

#pragma once

#include "harness/workload/making/profile_draft.h"
#include "harness/workload/toml/document.h"

namespace fernbench::workload {

DraftTransaction typedFormOf(const std::string& name, const Document& operation);

/// Fails only if a line of the parameters is no `name = generator`.
Result<Document> operationOf(const DraftTransaction& typed);

/// See `ProfileDraft::lineIn`.
std::optional<TypedLine> typedLineOf(const DraftTransaction& typed, std::string_view profile,
                                     int line);

} // namespace fernbench::workload
