// Reads all of a target's rows, to compare them with another's.
#pragma once

#include "harness/plan/control.h"
#include "harness/targets/api/target.h"

namespace fernbench::run {

struct ReadBack {
    std::vector<results::TableContents> tables;
    std::uint64_t logicalBytes = 0;
};

/// A stop makes it fail with `Cancelled`.
Result<ReadBack> readBack(targets::Client& client, const std::vector<schema::TableSchema>& tables,
                          const Control& control);

} // namespace fernbench::run
