#include "tests/support/example_run.h"

#include "engine/base/bytes.h"

namespace fernbench::test {
namespace {

using namespace results;

Trial steadyTrial(const std::string& target, const std::string& title, int samples,
                  double diskBytes) {
    constexpr double rows = 2000;
    constexpr double logicalBytes = 200 * mebibyte;
    const double seconds = samples / 10.0;
    Trial trial{{.target = target, .title = title, .state = State::Finished}};
    trial.summary.phases.push_back({.name = "insert",
                                    .seconds = seconds,
                                    .drainSeconds = 0.5,
                                    .rows = rows,
                                    .logicalBytes = logicalBytes,
                                    .diskBytes = diskBytes});
    trial.summary.contents = {{"t", 2000, 42}};
    trial.summary.isEmbedded = trial.summary.takesCheckpointCommand = target == "ft";
    trial.summary.phases[0].latencies.add(fromSeconds(seconds / 1000));
    for (int i = 1; i <= samples; ++i) {
        Readings& readings = trial.samples.emplace_back(Sample{i / 10.0}).readings;
        readings[Metric::Rows] = rows * i / samples;
        readings[Metric::RowsPerSecond] = rows / seconds;
        readings[Metric::LatencyMax] = seconds;
        readings[Metric::DiskBytes] = diskBytes * i / samples;
        readings[Metric::CompressionRatio] = logicalBytes / diskBytes;
    }
    trial.shapes = {
        {"t.PRIMARY",
         target == "ft",
         false,
         {{{.bytes = 10, .capacity = 40}}, {{.nodes = 9, .bytes = 50, .capacity = 90}}}}};
    return trial;
}

} // namespace

Run exampleRun(std::int64_t id, const std::string& checkpointInterval) {
    Run run{{.id = id,
             .profile = "example",
             .state = State::Finished,
             .phases = {{"insert", 2000}},
             .command = "fernbench run example"},
            {steadyTrial("ft", "Fractal tree", 20, 100 * mebibyte),
             steadyTrial("innodb", "InnoDB", 100, 400 * mebibyte)}};
    run.trials[0].summary.settings = {{"ft.checkpoint_interval", checkpointInterval},
                                      {"memory", "128MiB"}};
    run.trials[0].summary.phases[0].checkpoints = 1;
    run.trials[0].spans = {{Span::Kind::Checkpoint, 0.5, 1}};
    run.trials[1].spans = {{Span::Kind::Stall, 4, 4.5}};
    run.trials[1].summary.serverVariables = {{"log_bin", "OFF"}};
    return run;
}

Run exampleRunWithTwin() {
    Run run = exampleRun();
    run.trials.push_back(steadyTrial("ft-sql", "Fractal tree via SQL", 40, 100 * mebibyte));
    run.trials.front().summary.twin = "ft-sql";
    run.trials.back().summary.twin = "ft";
    return run;
}

Trial trialAt(const std::string& target, const std::vector<double>& rates) {
    Trial trial{{.target = target,
                 .title = target,
                 .state = State::Finished,
                 .takesCheckpointCommand = target == "ft",
                 .isEmbedded = target == "ft"}};
    PhaseSummary& phase =
        trial.summary.phases.emplace_back(PhaseSummary{.name = "insert", .drainSeconds = 0});
    for (const double rate : rates) {
        phase.seconds = static_cast<double>(trial.samples.size() + 1) / 10;
        Readings& readings = trial.samples.emplace_back(Sample{phase.seconds}).readings;
        readings[Metric::RowsPerSecond] = rate;
        readings[Metric::Rows] = phase.rows += rate / 10;
    }
    return trial;
}

Run exampleSweep() {
    Run run{{.id = 1,
             .profile = "example",
             .state = State::Finished,
             .phases = {{"insert", absent, 2}},
             .command = "fernbench sweep example"}};
    for (const auto& [interval, repeat, rate, recovery] : {std::tuple("2s", 1, 1000, 1.0),
                                                           {"9s", 1, 1050, 4.0},
                                                           {"9s", 2, 1150, 4.2},
                                                           {"2s", 2, 1100, 1.2}}) {
        Trial& trial = run.trials.emplace_back(trialAt("ft", std::vector<double>(20, rate)));
        trial.summary.variation = {{"ft.checkpoint_interval", interval}};
        trial.summary.repeat = repeat;
        trial.summary.recovery.seconds = recovery;
        trial.summary.phases[0].latencies.add(fromSeconds(1.0 / rate));
        trial.spans = {{Span::Kind::Checkpoint, 0.5, 0.8}};
    }
    return run;
}

} // namespace fernbench::test
