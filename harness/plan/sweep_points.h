// What a sweep comes to for each target.
#pragma once

#include "harness/plan/request.h"

namespace fernbench::run {

using Targets = std::vector<targets::TargetInfo>;

bool anyTakes(const Targets& all, std::string_view name);

/// Whether the target is on the user's server, which has a value of its own for that setting.
bool isServersOwn(const Request& request, const targets::TargetInfo& target, std::string_view name);

/// Each combination of the varied values that apply to the target.
Result<std::vector<results::Choices>> pointsOf(const Request& request,
                                               const targets::TargetInfo& target);

/// Adds what a sweep of checkpoint intervals implies: sizes of the log for the targets that have no
/// interval, and a main phase long enough for the cycles that the profile asks for. Returns notes
/// for the run.
Result<std::vector<std::string>> completeSweep(Request& request, const workload::Profile& profile,
                                               const Targets& all);

} // namespace fernbench::run
