// The two commands that start Qt: the window, and the export, which needs no display.
#pragma once

#include "app/arguments.h"
#include "engine/base/result.h"
#include "harness/results/record.h"

namespace fernbench::app {

/// Returns when the window has closed.
Result<ExitStatus> showWindow(const Arguments& arguments, const std::string& historyPath,
                              const std::string& program);

Status exportWithoutDisplay(std::span<const results::Run> runs, const Arguments& arguments);

} // namespace fernbench::app
