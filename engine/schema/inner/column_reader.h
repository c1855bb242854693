// Reads a column's type and attributes.

#pragma once

#include "engine/schema/inner/schema_text.h"
#include "engine/schema/table_schema.h"

namespace fernbench::schema {

struct ColumnDefinition {
    Column column;
    bool isPrimary = false;
    bool isUnique = false;
};

/// Starts at the column's name.
Result<ColumnDefinition> readColumn(SchemaText& in);

} // namespace fernbench::schema
