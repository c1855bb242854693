// Shows a run's progress on standard error: a moving bar on a terminal, and else a line a step.
#pragma once

#include "harness/results/record.h"

#include <set>

namespace fernbench::app {

class ProgressLine {
public:
    void show(const results::Run& run, const results::RunUpdate& update);

private:
    std::string lastLine_;
    std::set<std::pair<std::size_t, results::Mark::Kind>> warned_; ///< By trial.
};

} // namespace fernbench::app
