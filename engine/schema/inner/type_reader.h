// Reads a column's type, in any of the spellings that MySQL and MariaDB take.

#pragma once

#include "engine/schema/inner/schema_text.h"
#include "engine/schema/inner/table_draft.h"

namespace fernbench::schema {

/// Sets the draft's type, and adds a loss if another type stands in for it.
Status readColumnType(SchemaText& in, ColumnDraft& draft);

} // namespace fernbench::schema
