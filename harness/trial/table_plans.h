// What a target must know of a workload's tables before it makes them.
#pragma once

#include "harness/targets/api/target.h"

namespace fernbench::run {

std::vector<targets::TablePlan> planTables(const workload::Workload& workload);

} // namespace fernbench::run
