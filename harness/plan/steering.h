// What is done to a trial besides its workload: changes of settings, and a kill at its end.
#pragma once

#include "engine/base/result.h"

#include <vector>

namespace fernbench::run {

/// A change of a setting, at so many seconds into the main phase.
struct TimedChange {
    double seconds = 0;
    std::string name;
    std::string value;

    /// `20s:memory=1GiB`
    static Result<TimedChange> parse(std::string_view text);
};

struct Steering {
    std::vector<TimedChange> schedule;
    bool measuresRecovery = false;
};

} // namespace fernbench::run
