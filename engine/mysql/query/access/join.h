// Joins sources by nested loops, each through a key or through stored rows.
#pragma once

#include "engine/mysql/query/access/join_order.h"

namespace fernbench::mysql {

struct JoinPlan {
    AccessPtr access;
    bool storesRows = false; ///< Then it serves for one statement only.
};

/// All wanted columns must be known. The nest must outlive the plan. `isRepeated` if it runs many
/// times in a statement.
JoinPlan planJoin(Environment& environment, const Nest& nest, const Wishes& wishes,
                  bool isRepeated);

} // namespace fernbench::mysql
