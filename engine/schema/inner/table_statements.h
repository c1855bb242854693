// Follows the statements that make, change, rename and drop tables and their indexes.

#pragma once

#include "engine/schema/inner/script_tables.h"

namespace fernbench::schema {

/// Takes a statement of that kind, and passes over any other. An error starts with its line.
Status followTableStatement(SchemaText& in, ScriptTables& tables);

} // namespace fernbench::schema
