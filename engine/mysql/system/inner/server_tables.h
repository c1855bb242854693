// What the running server says of itself, as `information_schema` has it.
#pragma once

#include "engine/mysql/system/system.h"

namespace fernbench::mysql::system {

MemoryTable variablesTable(const Asker& asker, bool isGlobal);
MemoryTable statusTable(const Asker& asker, bool isGlobal);
/// Each statement is cut to `statementCharacters`.
MemoryTable processesTable(const Asker& asker, std::size_t statementCharacters = SIZE_MAX);
MemoryTable enginesTable();

/// The engine's counters, a line each.
std::string engineReport(const Asker& asker);

} // namespace fernbench::mysql::system
