// Reads all of a target's rows, to compare them with another's.
#pragma once

#include "harness/plan/control.h"
#include "harness/targets/api/target.h"

namespace fernbench::run {

/// The same for equal rows from any target.
std::uint64_t digestOf(const schema::TableSchema& table, const schema::Row& row);

// A stop makes these fail with `Cancelled`.

Status scanUnlessStopped(targets::Client& client, std::size_t table, const Control& control,
                         const std::function<void(const schema::Row&)>& visit);
Result<targets::ReadBack> readBack(targets::Client& client,
                                   const std::vector<schema::TableSchema>& tables,
                                   const Control& control);
/// The tables that SQL has made, by name.
Result<targets::ReadBack> readBackSchema(targets::Target& target, const Control& control);

} // namespace fernbench::run
