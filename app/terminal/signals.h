// Turns Ctrl-C, a hang-up and `kill` into a request to stop.
#pragma once

#include "harness/plan/control.h"

#include <chrono>

namespace fernbench::app {

/// How long a thread that has nothing else to do sleeps between its looks at `stop`.
constexpr std::chrono::milliseconds signalDelay(20);

/// The first signal sets `stop` in the object returned, and a second Ctrl-C sets `abandon`.
run::Control& stopOnSignals();

} // namespace fernbench::app
