// Runs a request at a terminal: its briefing, its progress and its result.
#pragma once

#include "app/options/run_options.h"

namespace fernbench::app {

Result<ExitStatus> runHeadless(const run::Request& request, const RunOptions& options,
                               const Invocation& invocation, run::Control& control);

} // namespace fernbench::app
