// The example run with figures for each operation, and as a replay.
#pragma once

#include "tests/support/example_run.h"

namespace fernbench::test {

/// Its median is known to within a twentieth.
inline results::OperationFigures classAt(std::string fingerprint, std::uint64_t count,
                                         double medianMs) {
    return {.kind = results::OperationFigures::Kind::Class,
            .name = std::move(fingerprint),
            .logged = {count, 0.001 * static_cast<double>(count)},
            .succeeded = count,
            .perSecond = static_cast<double>(count) / 2,
            .latency = {count, medianMs, medianMs, 2 * medianMs, 3 * medianMs, 4 * medianMs,
                        0.95 * medianMs, 1.05 * medianMs},
            .answerDigest = 1};
}

/// "get" takes 1 ms. "put" takes 2 ms, but 50 ms while the fractal tree checkpoints.
inline results::Run exampleMix() {
    results::Run run = exampleRun();
    for (results::Trial& trial : run.trials) {
        std::vector<results::OperationFigures>& list = trial.operations[0];
        list = {classAt("get", 1500, 1), classAt("put", 500, 2)};
        list[0].kind = list[1].kind = results::OperationFigures::Kind::Operation;
        for (std::size_t i = 1; i < trial.samples.size(); i += 2) {
            const double seconds = trial.samples[i].seconds;
            const float slowest =
                trial.summary.isEmbedded && seconds > 0.5 && seconds <= 1 ? 50 : 2;
            trial.operationSamples.push_back({seconds, 0, 0, 750, 0, 1, 1, 1});
            trial.operationSamples.push_back({seconds, 0, 1, 250, 0, 2, slowest, slowest});
        }
    }
    return run;
}

/// Against InnoDB, the fractal tree is faster in the inserts and slower in the selects, to which it
/// gives other answers. The deletes are rare. It leaves out the calls, and fails 10 updates.
inline results::Run exampleReplay() {
    results::Run run = exampleRun();
    run.summary.replay = results::ReplayFacts{2000};
    run.summary.workload["speed"] = "serial";
    std::vector<results::OperationFigures>& ours = run.trials[0].operations[0];
    std::vector<results::OperationFigures>& theirs = run.trials[1].operations[0];
    theirs = {classAt("insert into t values(?+)", 1000, 4),
              classAt("select <b> from t where a=?", 800, 1), classAt("update t set a=?", 100, 1),
              classAt("delete from t", 10, 9), classAt("call p", 90, 1)};
    ours = theirs;
    ours[0].latency = classAt("", 1000, 1).latency;
    ours[1].latency = classAt("", 800, 2).latency;
    ours[1].answerDigest = 2;
    ours[1].plan = "scan t\nfilter";
    theirs[1].plan = "t: ref on a";
    ours[2].succeeded = 90;
    ours[2].errorsByNumber = {{1062, 10}};
    ours[3].latency = classAt("", 10, 1).latency;
    ours[4] = {.kind = ours[4].kind,
               .name = ours[4].name,
               .logged = ours[4].logged,
               .leftOutByReason = {{"it calls a procedure", 90}}};
    results::PhaseSummary& phase = run.trials[0].summary.phases[0];
    phase.rows = 1900;
    phase.errors = 10;
    phase.leftOut = 90;
    return run;
}

} // namespace fernbench::test
