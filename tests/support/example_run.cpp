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
    return run;
}

} // namespace fernbench::test
