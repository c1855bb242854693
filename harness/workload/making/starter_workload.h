// Operations and phases that suit any tables, for a user to start from.

#pragma once

#include "engine/schema/table_schema.h"
#include "harness/workload/toml/document.h"

namespace fernbench::workload {

/// A profile's `operations` and `phases`: the tables are filled, and then written and read in a
/// mix.
Document starterWorkload(const std::vector<schema::TableSchema>& tables);

/// What a user would not expect of that workload.
std::vector<std::string> starterNotes(const std::vector<schema::TableSchema>& tables);

} // namespace fernbench::workload
