// Results and lists as aligned text for a terminal.
#pragma once

#include "engine/base/result.h"
#include "harness/results/record.h"
#include "harness/targets/api/server_address.h"
#include "harness/workload/profile_source.h"

#include <map>

namespace fernbench::app {

std::string runTable(const results::Run& run);
std::string historyTable(std::span<const results::Run> runs);
Result<std::string> profileTable();
/// How a file is about to be read: its header, and its columns with their types.
Result<std::string> loadSummary(const workload::ProfileSource& source);
std::string settingsTable();

std::string targetTable();
std::string serverTable(const std::map<std::string, targets::ServerAddress>& servers);

} // namespace fernbench::app
