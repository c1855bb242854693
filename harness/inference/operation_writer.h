// Writes a variant as an operation of a profile: its statements, and their parameters.

#pragma once

#include "harness/inference/value_drawer.h"

namespace fernbench::inference {

struct WrittenOperation {
    /// One for each of the variant's forms, with `:name` for a parameter.
    std::vector<std::string> statements;
    std::vector<std::pair<std::string, std::string>> parameters;
    std::size_t newRows = 0; ///< The row numbers that it needs for new keys.
};

WrittenOperation writeOperation(const Variant& variant, const DataModel& model,
                                ValueDrawer& drawer);

/// In lower case, and with `_` for whatever a name in a profile cannot have.
std::string plainName(std::string_view name);

} // namespace fernbench::inference
