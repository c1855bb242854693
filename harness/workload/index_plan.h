// When each table gets its secondary indexes.

#pragma once

#include "harness/workload/profile.h"

namespace fernbench::workload {

/// Applies the setting `indexes`: with `after`, a phase builds each table's once it is filled, and
/// with `none` there are none. Refuses a range on an index that is not there yet.
Status planIndexes(Profile& profile);

} // namespace fernbench::workload
