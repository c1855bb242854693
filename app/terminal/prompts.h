// Questions to the user at a terminal.
#pragma once

#include "engine/base/result.h"
#include "harness/plan/control.h"

#include <string>

namespace fernbench::app {

/// Whether both the question and the answer would pass through a terminal.
bool canAsk();

// Ctrl-C makes each fail with `Cancelled`.
Result<bool> confirm(const std::string& question, const run::Control& control);
/// What is typed is not shown.
Result<std::string> askSecret(const std::string& question, const run::Control& control);

} // namespace fernbench::app
