// Shows a run's progress on standard error: a moving bar on a terminal, and else a line a step.
#pragma once

#include "harness/results/record.h"

namespace fernbench::app {

class ProgressLine {
public:
    void show(const results::Run& run, const results::RunUpdate& update);

private:
    std::string lastLine_;
};

} // namespace fernbench::app
