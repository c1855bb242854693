// A small record with round figures, for the tests of what is computed and drawn from a run.
#pragma once

#include "harness/results/record.h"

namespace fernbench::test {

/// Two trials of 2,000 rows in the phase "insert". The fractal tree takes 2 s, with a checkpoint
/// from 0.5 to 1 s, and ends at 100 MiB. InnoDB takes 10 s, with a stall from 4 to 4.5 s, and ends
/// at 400 MiB.
results::Run exampleRun(std::int64_t id = 1, const std::string& checkpointInterval = "10s");

} // namespace fernbench::test
