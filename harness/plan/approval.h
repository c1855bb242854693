// From a request to a plan that the user has been briefed on, and has agreed to.
#pragma once

#include "harness/plan/briefing.h"

namespace fernbench::run {

/// Called on the run's own thread, before anything is written. Its error ends the run there.
using Approver = std::function<Status(const Briefing&)>;

/// Its heading has the briefing's notes. If someone else's profile names a dump or a log, the
/// approver is first asked about that profile alone, before either file is opened.
Result<Plan> approvedPlan(const Request& request, results::History& history, const Control& control,
                          const Approver& approve);

} // namespace fernbench::run
