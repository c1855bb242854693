// Reads a column's definition: its type, its default and its other attributes.

#pragma once

#include "engine/schema/inner/schema_text.h"
#include "engine/schema/inner/table_draft.h"

namespace fernbench::schema {

struct ColumnDefinition {
    ColumnDraft draft;
    bool isPrimary = false;
    bool isUnique = false;
    bool isForeign = false;
};

/// Starts at the column's name, and stops before a `FIRST` or an `AFTER`.
Result<ColumnDefinition> readColumn(SchemaText& in);

/// Starts after `DEFAULT`.
Status readColumnDefault(SchemaText& in, ColumnDraft& draft);

/// Starts at `REFERENCES`, and takes its actions too.
Status skipReference(SchemaText& in);

/// Takes `CHARACTER SET x` or `COLLATE x`, and says whether it is `binary`. Empty at all else.
std::optional<bool> acceptCharacterSet(SchemaText& in);

} // namespace fernbench::schema
