// What a watched server told at one moment.
#pragma once

#include "harness/targets/api/observation.h"
#include "harness/targets/mysql/engines/flavour.h"

namespace fernbench::watch {

/// Why no row was written since the reading before.
enum class Holdup {
    None, ///< Rows were written, or no client waited.
    Locks,
    Other,
};

struct Reading {
    /// Its time is that of the answer. It has levels and totals, and no rates yet.
    targets::Observation seen;
    TimePoint askedAt;
    double uptimeSeconds = 0; ///< Rounded down.
    double rowsWritten = 0;   ///< Since the server started.
    double checkpointPosition = results::absent;
    /// Empty if the account cannot see other sessions.
    std::optional<Holdup> holdup;
    /// As they were last read. They include the version.
    targets::Variables variables;
    /// All so far: what cannot be read, and what the figures leave out.
    std::vector<std::string> notes;

    bool isStalled() const { return holdup.value_or(Holdup::None) != Holdup::None; }
};

} // namespace fernbench::watch
