// All the targets, by their names.
#pragma once

#include "harness/targets/api/target_info.h"

#include <span>

namespace fernbench::targets {

std::span<const TargetInfo> allTargets();
/// One of those, or `engine:NAME`.
Result<TargetInfo> findTarget(std::string_view name);
/// The names of those with a capability.
std::vector<std::string> namesOfTargets(bool TargetInfo::* capability);

} // namespace fernbench::targets
