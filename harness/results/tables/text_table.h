// A table as text, which the terminal, the window and the exports can all show.
#pragma once

#include "harness/results/analysis/findings.h"

namespace fernbench::results {

struct TextTable {
    std::string title;
    std::vector<std::string> heads;
    std::vector<std::vector<std::string>> rows;
    /// How many columns on the left hold words. The rest hold figures.
    std::size_t wordColumns = 1;
    std::string note;
    std::vector<std::string> helps; ///< What each column means, if that is known.
};

/// A table of more than `limit` columns of figures, turned on its side if it then has no more, or
/// else cut into several.
std::vector<TextTable> narrowed(const TextTable& table, std::size_t limit);

} // namespace fernbench::results
