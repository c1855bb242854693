// The character sets that a client can use, and the variables that choose them.
#pragma once

#include "engine/mysql/system/inner/variable.h"

namespace fernbench::mysql::system {

/// Among them is `names`, which only SET NAMES uses.
std::vector<Variable> characterVariables();

MemoryTable characterSetsTable();
MemoryTable collationsTable();

} // namespace fernbench::mysql::system
