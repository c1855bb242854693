// The list of the tables of `information_schema`.
#pragma once

#include "engine/mysql/system/inner/schema_tables.h"

namespace fernbench::mysql::system {

/// Sorted by name.
std::vector<SystemView> systemViews(const Asker& asker);
/// Error 1109 if there is none of this name, in any case.
Result<MemoryTable> readSystemView(std::string_view name, const Asker& asker);

} // namespace fernbench::mysql::system
