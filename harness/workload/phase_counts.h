// The sizes of phases that a profile's parameters decide, such as `warehouses * 10`.
#pragma once

#include "harness/workload/profile.h"

namespace fernbench::workload {

Result<std::uint64_t> countOf(const GeneratorText& formula, const Profile& profile);
/// Works each phase's formula out anew, after the parameters have changed.
Status settleCounts(Profile& profile);

} // namespace fernbench::workload
