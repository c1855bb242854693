// What the command line asks of an export.
#pragma once

#include "app/arguments.h"
#include "charts/export/export.h"

namespace fernbench::app {

Result<charts::ExportOptions> exportOptionsFrom(const Arguments& arguments);

} // namespace fernbench::app
