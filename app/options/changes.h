// The option `--set KEY=VALUE`.
#pragma once

#include "app/options/command_line.h"
#include "harness/results/record.h"

namespace fernbench::app {

void addSetOption(CLI::App& command, std::vector<std::string>& changes, const char* help);
/// As keys and values.
Result<results::Choices> changesIn(const std::vector<std::string>& words);

} // namespace fernbench::app
