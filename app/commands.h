// Carries out a command. Results go to standard output, progress and messages to standard error.
#pragma once

#include "app/arguments.h"

namespace fernbench::app {

ExitStatus carryOut(const Arguments& arguments);

} // namespace fernbench::app
