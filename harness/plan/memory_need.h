// Whether the machine's memory can hold what a trial asks for.
#pragma once

#include "harness/plan/plan.h"

namespace fernbench::run {

/// Warnings, for a machine with so much memory in all and so much available. It is an error if the
/// clients' batches alone cannot fit.
Result<std::vector<std::string>> checkMemory(const Plan& plan, double totalBytes,
                                             double availableBytes);

} // namespace fernbench::run
