// Tables of how runs were set up, and of what was changed or noted while they ran.
#pragma once

#include "harness/results/tables/text_table.h"

namespace fernbench::results {

/// Each setting with its values. Those that differ among the trials come first, and say so.
TextTable settingTable(std::span<const Run> runs);
/// The same for what the servers said of themselves.
TextTable serverTable(std::span<const Run> runs);
/// "ft.checkpoint_interval: 2s, 10s" for each setting that differs.
std::vector<std::string> differences(std::span<const Run> runs);
/// Changes of settings, and the user's notes.
TextTable markTable(std::span<const Run> runs);

} // namespace fernbench::results
