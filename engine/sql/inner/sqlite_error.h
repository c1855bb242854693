// Turns SQLite's failures into ours. It has one code for nearly all faults of a statement, so this
// is the one place that reads an error's text.
#pragma once

#include "engine/base/result.h"
#include "engine/table/database.h"

#include <sqlite3.h>

namespace fernbench::sql {

/// For the call on `connection` that has just returned `code`. The database suggests a name in
/// place of a table that is missing.
Status sqliteFailure(sqlite3* connection, int code, const table::Database& database);

Failure tooDeep();

/// For a statement of a sort that a session does not run.
Failure notAllowed();

} // namespace fernbench::sql
