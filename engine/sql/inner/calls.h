// The types of functions' results, and their exact forms where SQLite's own would lose digits.
#pragma once

#include "engine/sql/inner/syntax.h"

namespace fernbench::sql {

/// The arguments must have their types already.
Status translateCall(Node& node);

} // namespace fernbench::sql
