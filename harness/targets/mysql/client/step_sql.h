// The statement that a step is on a server.
#pragma once

#include "harness/workload/profile.h"

namespace fernbench::targets {

/// With a placeholder for each value. An insert or an upsert has as many rows as those fill. A
/// range has its start if that is not null, and then its end or else its limit.
std::string sqlFor(const schema::TableSchema& table, const workload::Step& step,
                   std::size_t parameters);

} // namespace fernbench::targets
