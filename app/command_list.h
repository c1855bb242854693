// Every command of the program.
#pragma once

#include "app/terminal/output.h"

#include <span>

namespace fernbench::app {

/// Carries out the one that the process's arguments name.
ExitStatus carryOut(std::span<char* const> words);

} // namespace fernbench::app
