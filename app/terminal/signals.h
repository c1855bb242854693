// Turns Ctrl-C, a hang-up and `kill` into a request to stop.
#pragma once

#include "harness/plan/control.h"

namespace fernbench::app {

/// The first signal sets `stop` in the object returned, and a second Ctrl-C sets `abandon`.
run::Control& stopOnSignals();

} // namespace fernbench::app
