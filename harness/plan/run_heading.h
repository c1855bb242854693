// What a run's record says of it before any trial has begun.
#pragma once

#include "harness/plan/request.h"

namespace fernbench::run {

results::RunSummary headingOf(const Request& request, const workload::Profile& profile);

} // namespace fernbench::run
