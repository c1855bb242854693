// The signs of strain, at the levels that hold for one server.
#pragma once

#include "harness/results/stall_causes.h"

#include <map>
#include <string>

namespace fernbench::results {

/// By the variables that a trial recorded.
std::array<Sign, signs.size()> signsFor(const std::map<std::string, std::string>& serverVariables);

} // namespace fernbench::results
