// What keeps a run of many hours within its memory, its disk and its history.
#include "harness/results/storage/sqlite.h"
#include "harness/results/thinning.h"
#include "harness/run/run_recorder.h"
#include "harness/workspace/disk_room.h"
#include "tests/support/example_run.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

#include <fstream>

namespace fernbench::test {
namespace {

using results::Metric;

TEST(LongRun, ADayStaysWithinTheLimitAndKeepsItsExtremes) {
    results::Run run = exampleRun();
    run.trials.resize(1);
    results::Trial& trial = run.trials[0];
    trial = {trial.summary};
    trial.summary.state = results::State::Running;
    std::size_t most = 0;
    for (int tenth = 1; tenth <= 864'000; ++tenth) {
        results::Sample& sample = trial.samples.emplace_back(results::Sample{tenth / 10.0});
        sample.readings[Metric::RowsPerSecond] = tenth == 12'345 ? 0 : 1000 + tenth % 7;
        thinIfLong(run);
        most = std::max(most, trial.samples.size());
    }
    EXPECT_LE(most, results::liveRecordLimit);
    EXPECT_TRUE(isThinned(run));
    EXPECT_EQ(std::ranges::min(trial.samples, {},
                               [](const results::Sample& sample) {
                                   return sample.readings[Metric::RowsPerSecond];
                               })
                  .seconds,
              1234.5);
    EXPECT_EQ(trial.samples.at(trial.samples.size() - 6001).seconds, 85'800);
}

TEST(LongRun, WhatTheHistoryRefusedForAWhileIsSavedLater) {
    const TempFolder folder;
    auto history = must(results::History::open(folder / "history"));
    const results::Run model = exampleRun();
    must(history.add(model.summary));
    const run::RunListener nobody = [](const auto&, const auto&) {};
    run::RunRecorder recorder(history, nobody);
    recorder.record(model.summary);

    auto other = must(results::Sqlite::open(folder / "history"));
    must(other.run(
        "CREATE TRIGGER full BEFORE INSERT ON trials BEGIN SELECT RAISE(ABORT, 'disk full'); END"));
    recorder.record(0, {model.trials[0].summary, model.trials[0].samples});
    EXPECT_THAT(errorOf(recorder.save()), HasSubstr("disk full"));
    must(other.run("DROP TRIGGER full"));
    must(recorder.save());
    EXPECT_EQ(must(history.load(1)).trials.at(0).samples.size(), model.trials[0].samples.size());
}

TEST(LongRun, ADamagedHistoryTakesNoFurtherRun) {
    const TempFolder folder;
    const std::string path = folder / "history";
    must(must(results::History::open(path)).adopt(std::vector{exampleRun(), exampleSweep()}));
    std::string bytes = contentsOf(path);
    bytes.replace(bytes.size() - 4096, 4096, 4096, 'x');
    folder.write("history", bytes);
    const auto add = [&]() -> Result<std::int64_t> {
        return FB_TRY(results::History::open(path)).add(exampleRun().summary);
    };
    EXPECT_THAT(errorOf(add()), HasSubstr("left as it is"));
    EXPECT_TRUE(contentsOf(path) == bytes);
}

TEST(LongRun, APaceThatWillFillTheDiskIsForetold) {
    results::TrialSummary trial{.progress = 0.01, .phases = {{.seconds = 60, .diskBytes = 1e9}}};
    EXPECT_EQ((run::DiskRoom{"", 32e9, 2e9}.forecast(trial)),
              "at this pace the disk fills in 30 min");
    trial.progress = 0.1;
    EXPECT_EQ((run::DiskRoom{"", 32e9, 2e9}.forecast(trial)), "");
}

TEST(Repeat, ABundlesRequestIsHeldToTheLimits) {
    const auto errorFor = [](const workload::Sweep& sweep) {
        return errorOf(run::Request::of(
            {.recipe = run::Request{{.sweep = sweep}}.encode(), .isImported = true}));
    };
    EXPECT_EQ(errorFor({.varied = {{"batch", {"1", "2"}}}}), "(no error)");
    EXPECT_THAT(errorFor({.varied = {{"batch", {}}}}), HasSubstr("1 to 16 values"));
    EXPECT_THAT(errorFor({.repeats = SIZE_MAX}), HasSubstr("repeats"));
    EXPECT_THAT(errorOf(run::Request::of({.recipe = std::string(1'000'000, '\x81')})),
                HasSubstr("cannot be read"));
}

} // namespace

} // namespace fernbench::test
