// Results and lists as aligned text for a terminal.
#pragma once

#include "engine/base/result.h"
#include "harness/results/record.h"

namespace fernbench::app {

std::string runTable(const results::Run& run);
std::string historyTable(std::span<const results::Run> runs);
Result<std::string> profileTable();
std::string settingsTable();

} // namespace fernbench::app
