// Whether a workload leaves the same rows on every target.

#pragma once

#include "harness/workload/profile.h"

namespace fernbench::workload {

/// Why two targets need not hold the same rows after the first `phases` phases; empty if they must.
std::string whyContentsMayDiffer(const Profile& profile, std::size_t phases = SIZE_MAX);

} // namespace fernbench::workload
