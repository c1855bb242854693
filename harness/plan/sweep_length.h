// Whether the trials of a sweep are long enough for the checkpoints that it compares.
#pragma once

#include "harness/plan/plan.h"

#include <optional>

namespace fernbench::run {

/// A main phase that holds so many intervals, and a part of the cycle after the last.
Duration lengthForCycles(std::uint64_t cycles, Duration interval, Duration warmup);

/// A warm-up counts only if the phase outlasts it.
bool isTooShortFor(Duration length, Duration interval, Duration warmup);

struct ShortSweep {
    std::string warning;
    /// A duration for the main phase that would do; empty if it cannot be given one.
    std::string length;
};

/// Empty unless a trial may be too short for a finding about its checkpoints.
std::optional<ShortSweep> checkSweepLength(const Plan& plan);

} // namespace fernbench::run
