// Makes a script's final table into one that every target can have.

#pragma once

#include "engine/schema/inner/table_draft.h"

namespace fernbench::schema {

/// Notes each loss and each change. An error starts with its line.
Result<TableSchema> fitTable(const TableDraft& draft, Notices& notices);

} // namespace fernbench::schema
