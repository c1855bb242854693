// The commands that work on the history.
#pragma once

#include "app/arguments.h"

namespace fernbench::app {

std::string historyPath(const Arguments& arguments);

Result<ExitStatus> listHistory(const Arguments& arguments);
Result<ExitStatus> renameRun(const Arguments& arguments);
Result<ExitStatus> deleteRuns(const Arguments& arguments);
Result<ExitStatus> importRuns(const Arguments& arguments);
Result<ExitStatus> exportRuns(const Arguments& arguments);

} // namespace fernbench::app
