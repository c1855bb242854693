// Runs as aligned text for a terminal.
#pragma once

#include "harness/results/record.h"

namespace fernbench::app {

std::string runTable(const results::Run& run);
std::string historyTable(std::span<const results::Run> runs);

} // namespace fernbench::app
