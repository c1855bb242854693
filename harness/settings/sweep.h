// The settings that a run tries several values of.
#pragma once

#include "engine/base/result.h"

#include <string>
#include <vector>

namespace fernbench::workload {

struct Sweep {
    using Varied = std::pair<std::string, std::vector<std::string>>;
    static constexpr std::size_t valueLimit = 16;

    /// Settings, parameters or `mix.OPERATION` weights, each with its values.
    std::vector<Varied> varied;
    std::uint64_t repeats = 1;

    /// Checks a setting's values and gives each its one spelling. The error names the key.
    Status add(const std::string& name, std::vector<std::string> values);
    /// Null if it is not varied, under any spelling.
    const std::vector<std::string>* valuesOf(std::string_view name) const;
};

/// "5s, 20s" or "5s,20s". Where some comma has a space after it, only such commas part the values,
/// so that "1,000, 5,000" is two.
std::vector<std::string> splitValues(std::string_view text);

/// From 1 to 20.
Result<std::uint64_t> parseRepeats(std::string_view text);

} // namespace fernbench::workload
