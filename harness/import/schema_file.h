// A schema as people have it: a dump, or what a MySQL client printed for `SHOW CREATE TABLE`.

#pragma once

#include "engine/schema/create_table.h"

namespace fernbench::workload {

/// The client's prompts, frames and headings are passed over. Lines keep their numbers.
Result<schema::Schema> readPastedSchema(std::string_view text);

/// Errors and notices name the file.
Result<schema::Schema> readSchemaFile(const std::string& path);

} // namespace fernbench::workload
