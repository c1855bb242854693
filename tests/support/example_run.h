// A small record with round figures, for the tests of what is computed and drawn from a run.
#pragma once

#include "harness/results/record.h"

namespace fernbench::test {

/// Two trials of 2,000 rows in the phase "insert". The fractal tree takes 2 s, with a checkpoint
/// from 0.5 to 1 s, and ends at 100 MiB. InnoDB takes 10 s, with a stall from 4 to 4.5 s, and ends
/// at 400 MiB.
results::Run exampleRun(std::int64_t id = 1, const std::string& checkpointInterval = "10s");

/// A finished trial with a sample of 100 ms at each of these rates.
results::Trial trialAt(const std::string& target, const std::vector<double>& rates);

/// The intervals 2s and 9s, twice each: 1,000 and 1,100 rows a second against 1,050 and 1,150, with
/// recoveries of 1 and 1.2 s against 4 and 4.2 s.
results::Run exampleSweep();

/// That run with `ft-sql` last, which has half the rate of `ft`.
results::Run exampleRunWithTwin();

} // namespace fernbench::test
