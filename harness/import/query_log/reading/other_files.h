// Names the files that people mistake for a query log, in words that follow "it is".
#pragma once

#include <string_view>

namespace fernbench::workload {

/// By a mark at its start, whatever follows; empty if it has none.
std::string_view kindOfOtherFile(std::string_view start);
/// For a file in which no entry was found.
std::string_view guessAtOtherFile(std::string_view start);

} // namespace fernbench::workload
