// Text in columns and in paragraphs, for a terminal.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fernbench::app {

using Line = std::vector<std::string>;

/// Columns from `firstNumeric` on are aligned to the right.
std::string aligned(std::vector<Line> lines, std::size_t firstNumeric = SIZE_MAX);
std::string wrapped(const std::string& paragraph, std::size_t width = 80);

/// Wraps the first `columns` cells of each line at about `width` bytes and at their line ends. The
/// rest of a cell goes on further lines, indented.
std::vector<Line> folded(const std::vector<Line>& lines, std::size_t columns, std::size_t width);

} // namespace fernbench::app
