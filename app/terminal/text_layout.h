// Text in columns and in paragraphs, for a terminal.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fernbench::app {

using Line = std::vector<std::string>;

/// Columns from `firstNumeric` on are aligned to the right.
std::string aligned(std::vector<Line> lines, std::size_t firstNumeric = SIZE_MAX);
std::string wrapped(const std::string& paragraph);

} // namespace fernbench::app
