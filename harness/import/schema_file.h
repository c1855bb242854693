// A schema as people have it: a dump, or what a MySQL client printed for `SHOW CREATE TABLE`.

#pragma once

#include "engine/base/progress.h"
#include "engine/schema/dump.h"

namespace fernbench::workload {

/// By its name or, if that does not say, by its first lines.
bool isSchemaFile(const std::string& path);

/// Whether it starts as an SQL dump does. A data file may have statements in its later cells.
bool startsAsSqlDump(const std::string& path);

/// The client's prompts, frames and headings are passed over. Lines keep their numbers.
Result<schema::Schema> readPastedSchema(std::string_view text);

/// The same for a file of any size. Errors and notices do not name it.
Result<schema::Dump> readDumpFile(const std::string& path, const Progress& progress = {});

/// Errors and notices name the file. It also fails if it lacks the table `wanted`, which may be
/// empty, and has left out one that may be meant.
Result<schema::Dump> readSchemaFile(const std::string& path, const std::string& wanted,
                                    const Progress& progress = {});

} // namespace fernbench::workload
