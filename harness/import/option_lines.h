// The syntax of a `my.cnf`, whichever program it is for.
#pragma once

#include "engine/base/result.h"

#include <optional>
#include <vector>

namespace fernbench::workload {

struct OptionLine {
    int number = 0;
    std::string group; ///< In lower case; empty before the first.
    /// In lower case, with underscores and without `loose_`. An include is `!include` or
    /// `!includedir`, and its value is the path. The heading of a group is `[`.
    std::string name;
    std::optional<std::string> value;
};

/// Errors name the line, and never repeat it.
Result<std::vector<OptionLine>> optionLinesOf(std::string_view text, bool withHeadings = false);

} // namespace fernbench::workload
