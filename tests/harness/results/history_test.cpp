#include "harness/results/data_export.h"
#include "harness/results/storage/bundle.h"
#include "harness/results/storage/history.h"
#include "harness/results/storage/packing.h"
#include "tests/support/example_run.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

namespace fernbench::test {
namespace {

using results::History;
using results::State;

/// Saves each trial's samples in two parts, as a run does while it goes.
void save(History& history, const results::Run& run) {
    ASSERT_EQ(must(history.add(run.summary)), run.summary.id);
    for (std::size_t i = 0; i < run.trials.size(); ++i) {
        const results::Trial& trial = run.trials[i];
        const auto middle = trial.samples.begin() + 7;
        must(history.save(run.summary.id, i,
                          {trial.summary, {trial.samples.begin(), middle}, {}, trial.shapes}));
        must(history.save(run.summary.id, i,
                          {trial.summary, {middle, trial.samples.end()}, trial.spans}));
    }
}

TEST(History, ARunComesBackWholeAfterARestart) {
    const TempFolder folder;
    const std::string path = folder / "new folder/history.sqlite";
    results::Run run = exampleRun(2);
    run.summary.profile = "'); DROP TABLE runs; --";
    {
        History history = must(History::open(path));
        save(history, exampleRun(1));
        save(history, run);
    }
    History history = must(History::open(path));
    const results::Run loaded = must(history.load(2));
    EXPECT_EQ(toJson(loaded), toJson(run));
    EXPECT_EQ(results::toCsv({&loaded, 1}), results::toCsv({&run, 1}));
    EXPECT_EQ(loaded.trials[1].shapes.at(0).levels.at(1).at(0).nodes, 9);
    EXPECT_EQ(must(history.list()).size(), 2U);
    EXPECT_THAT(errorOf(history.load(3)), HasSubstr("has no run 3"));
}

TEST(History, ARunThatNeverEndedReadsAsInterruptedWithItsSamples) {
    const TempFolder folder;
    History history = must(History::open(folder / "history"));
    results::Run run = exampleRun();
    run.summary.state = run.trials[1].summary.state = State::Running;
    save(history, run);
    const results::Run loaded = must(history.load(1));
    EXPECT_EQ(loaded.summary.state, State::Interrupted);
    EXPECT_EQ(loaded.trials[0].summary.state, State::Finished);
    EXPECT_EQ(loaded.trials[1].summary.state, State::Interrupted);
    EXPECT_EQ(loaded.trials[1].samples.size(), 100U);
}

TEST(History, AFileThatItCannotUseIsLeftUntouched) {
    const TempFolder folder;
    folder.write("text", std::string(2000, 'x'));
    must(must(results::Sqlite::open(folder / "foreign")).run("CREATE TABLE mine (a)"));
    must(History::open(folder / "newer"));
    must(must(results::Sqlite::open(folder / "newer")).run("PRAGMA user_version = 99"));
    for (const auto& [name, error] : TextPairs{{"text", "not a database"},
                                               {"foreign", "not a Fernbench history"},
                                               {"newer", "format version 99"}}) {
        const std::string before = contentsOf(folder / name);
        EXPECT_THAT(errorOf(History::open(folder / name)),
                    AllOf(HasSubstr(folder / name), HasSubstr(error)));
        EXPECT_EQ(contentsOf(folder / name), before);
    }
}

results::Run runWithEverything() {
    results::Run run = exampleRun(9);
    results::Trial& trial = run.trials[1];
    trial.spans[0].waited[2] = 0.25;
    trial.replay = {{1.5, results::packShapes(trial.shapes)}};
    trial.pins = {{results::Mark::Kind::Note, 2, "backup <began>"}};
    return run;
}

TEST(Bundle, ARunCrossesWholeIntoAnotherHistory) {
    const TempFolder folder;
    results::Run run = runWithEverything();
    History history = must(History::open(folder / "history"));
    EXPECT_THAT(must(history.adopt(must(
                    results::readBundle(folder.write("a.fernrun", results::toBundle({&run, 1})))))),
                ElementsAre(1));
    results::Run loaded = must(history.load(1));
    EXPECT_TRUE(std::exchange(loaded.summary.isImported, false));
    loaded.summary.id = 9;
    EXPECT_EQ(results::toBundle({&loaded, 1}), results::toBundle({&run, 1}));
    EXPECT_THAT(toJson(loaded),
                AllOf(HasSubstr("backup <began>"), HasSubstr("\"log write\": 0.25")));
    EXPECT_EQ(loaded.trials[1].phase(0)->latencies.maximum(), 10);
    EXPECT_EQ(must(results::unpackShapes(loaded.trials[1].replay.at(0).packed)).at(0).name,
              "t.PRIMARY");
}

TEST(Bundle, DamageIsNamedAndNeverReadAsFigures) {
    const TempFolder folder;
    results::Run run = runWithEverything();
    const std::string whole = results::toBundle({&run, 1});
    const auto read = [&](const std::string& bytes) {
        return results::readBundle(folder.write("a.fernrun", bytes));
    };
    for (std::size_t i = 0; i < whole.size(); i += 7) {
        std::string changed = whole;
        changed[i] ^= 4;
        const auto runs = read(changed);
        EXPECT_TRUE(!runs || results::toBundle(*runs) == whole) << i;
        EXPECT_THAT(errorOf(read(whole.substr(0, i))), HasSubstr("a.fernrun: it is")) << i;
    }
    EXPECT_THAT(errorOf(read("fernrun\n\x07")), HasSubstr("format version 7"));
    run.trials[0].samples[3].phase = 5;
    EXPECT_THAT(errorOf(read(results::toBundle({&run, 1}))),
                HasSubstr("the samples of trial 1 do not fit its phases"));
}

} // namespace
} // namespace fernbench::test
