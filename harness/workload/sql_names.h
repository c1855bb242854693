// What a statement names beyond its own tables. SQLite cannot be asked for this: it drops dead
// parts of a statement unread, which a server might still run.
#pragma once

#include "engine/base/result.h"

#include <set>
#include <string>
#include <vector>

namespace fernbench::workload {

/// The functions that it calls. A table that is named with a schema is an error. The tokens are in
/// lower case, with their quotes and without spaces.
Result<std::set<std::string>> functionsIn(const std::vector<std::string>& tokens);

} // namespace fernbench::workload
