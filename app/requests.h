// What the command line asks to be run.
#pragma once

#include "app/arguments.h"
#include "harness/plan/request.h"
#include "harness/results/storage/history.h"
#include "harness/trial/control.h"

namespace fernbench::app {

/// For `run`, `sweep`, `repeat` and `load`. It reads the files that they name.
Result<run::Request> requestFrom(const Arguments& arguments, const std::string& historyPath,
                                 const run::Control& control);

/// A number, or "last".
Result<std::int64_t> runNumber(const std::string& word, results::History& history);

} // namespace fernbench::app
