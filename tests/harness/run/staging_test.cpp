#include "engine/base/text.h"
#include "harness/plan/plan.h"
#include "harness/results/storage/user_folders.h"
#include "harness/worker/supervisor.h"
#include "tests/support/expect.h"
#include "tests/support/sandbox.h"

#include <thread>

namespace fernbench::test {
namespace {

using End = run::Staging::End;
using results::State;

/// A keyed table whose index is built late, and one without a key. The main phase adds to both,
/// changes random rows and deletes the oldest.
constexpr const char* shopProfile = R"toml(
format = 1
title = "A shop"
schema = """
CREATE TABLE items (id BIGINT UNSIGNED NOT NULL, sold INT NOT NULL, name VARCHAR(40) NOT NULL,
                    PRIMARY KEY (id), KEY by_name (name));
CREATE TABLE visits (at BIGINT NOT NULL);
"""
[settings]
memory = "32MiB"
batch = 20
indexes = "after"
innodb.redo_size = "64MiB"
[columns.items]
id = "hash(row)"
sold = "0"
name = "text('????????????????')"
[columns.visits]
at = "sequential()"
[operations]
add = { type = "insert", table = "items" }
visit = { type = "insert", table = "visits" }
sell = { type = "update", table = "items", add = ["sold"], by = 1 }
retire = { type = "delete", table = "items", pick = "oldest" }
look = { type = "get", table = "items" }
[[phases]]
name = "fill"
rows = 2000
mix = { add = 1, visit = 1 }
[[phases]]
name = "browse"
rows = 50
mix = { look = 1 }
[[phases]]
name = "trade"
main = true
rows = 400
mix = { add = 1, visit = 1, sell = 1, retire = 1 }
[[phases]]
name = "after"
rows = 50
mix = { look = 1 }
)toml";
constexpr std::size_t shopMain = 3;

/// A hash of each file under a folder.
std::map<std::string, std::uint64_t> filesUnder(const std::string& folder) {
    std::map<std::string, std::uint64_t> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        files[entry.path()] = entry.is_regular_file() ? checksum(contentsOf(entry.path())) : 0;
    }
    return files;
}

class Staged : public testing::Test {
protected:
    Staged() {
        request.experiment.profile =
            must(workload::findProfile(box.write("shop.toml", shopProfile)));
        request.scratchRoot = box.scratch();
        request.targets = {"ft"};
    }
    void TearDown() override { EXPECT_TRUE(box.isClean()); }

    run::TrialPlan planWith(const run::Staging& staging) {
        run::TrialPlan plan = must(run::makePlan(request, control)).trials.front();
        plan.staging = staging;
        return plan;
    }
    results::Trial runPlan(const run::TrialPlan& plan, const run::TrialListener& listener = {}) {
        results::Trial trial;
        run::runInWorker(FERNBENCH_PROGRAM, plan, control, [&](const results::TrialUpdate& news) {
            trial.summary = news.summary;
            trial.add(news);
            if (listener) {
                listener(news);
            }
        });
        return trial;
    }
    results::TrialSummary attempt(const run::Staging& staging) {
        return runPlan(planWith(staging)).summary;
    }
    results::TrialSummary finished(const run::Staging& staging) {
        results::TrialSummary trial = attempt(staging);
        if (trial.state != State::Finished) {
            throw std::runtime_error("the trial did not finish: " + trial.message);
        }
        return trial;
    }
    std::string emptyFolder(const std::string& name) const {
        std::filesystem::create_directory(box / name);
        return box / name;
    }
    std::string preparedState() {
        finished({.end = End::BeforeMain, .to = emptyFolder("state")});
        return box / "state";
    }

    Sandbox box;
    run::Request request;
    run::Control control;
};

/// "mysql" is InnoDB on the MySQL that `FERNBENCH_TEST_MYSQLD` names.
class StagedTarget : public Staged, public testing::WithParamInterface<std::string> {
protected:
    void SetUp() override {
        const bool isMySql = GetParam() == "mysql";
        request.targets = {isMySql ? "innodb" : GetParam()};
        const char* mySql = std::getenv("FERNBENCH_TEST_MYSQLD");
        if (isMySql && mySql != nullptr) {
            ::setenv("FERNBENCH_MYSQLD", mySql, 1);
        } else if (isMySql || !run::makePlan(request, control)) {
            skipForWantOfIt();
        }
    }
    void TearDown() override {
        !chosen_.empty() ? ::setenv("FERNBENCH_MYSQLD", chosen_.c_str(), 1)
                         : ::unsetenv("FERNBENCH_MYSQLD");
        Staged::TearDown();
    }
    static void skipForWantOfIt() {
        ASSERT_EQ(std::getenv("FERNBENCH_ALL_ENGINES"), nullptr) << GetParam() << " is missing";
        GTEST_SKIP() << GetParam() << " is missing";
    }

private:
    std::string chosen_ = results::environmentVariable("FERNBENCH_MYSQLD");
};

// One test, since each start of a server takes a while.
TEST_P(StagedTarget, GoesOnFromAPreparedStateAsIfItHadRunStraightThrough) {
    // A pilot that is cut short while its client waits for its turn.
    request.experiment.changes = {{"rate", "1000"}};
    request.experiment.mainRows = "1M";
    const std::string state = emptyFolder("state");
    const results::TrialSummary pilot =
        attempt({.end = End::AfterMain, .to = state, .mainLimit = 250ms});
    if (pilot.state == State::Skipped) {
        return skipForWantOfIt();
    }
    ASSERT_EQ(pilot.state, State::Finished) << pilot.message;
    const auto before = filesUnder(state);
    for (const auto& [path, hash] : before) {
        std::error_code isFolder;
        const std::uintmax_t bytes = std::filesystem::file_size(path, isFolder);
        EXPECT_TRUE(isFolder || bytes < 40 * mebibyte) << path << " has " << bytes;
    }

    request.experiment.changes = {{"innodb.redo_size", "48MiB"}, {"ft.checkpoint_interval", "7s"}};
    request.experiment.headStart = fmt::format("{}", pilot.phases.at(shopMain).rows);
    request.experiment.mainRows = "400";
    const results::TrialSummary copied = finished({.from = state});
    ASSERT_EQ(copied.phases.size(), 6U);
    for (std::size_t phase = 0; phase <= shopMain; ++phase) {
        EXPECT_THAT(copied.phases[phase].whySkipped, HasSubstr("prepared files"));
    }
    if (request.targets.front() == "innodb") {
        EXPECT_THAT(copied.settingsInEffect.at("innodb.redo_size"), HasSubstr("=50331648"));
    }

    request.steering.measuresRecovery = true;
    const results::TrialSummary killed = finished({.end = End::AfterMain, .from = state});
    EXPECT_GT(killed.recovery.seconds, 0);
    EXPECT_LT(killed.recovery.wroteSeconds, 2 * std::max(killed.phases.back().seconds, 1.0) + 5);
    EXPECT_THAT(killed.notes, Not(testing::Contains(HasSubstr("run again"))));
    EXPECT_EQ(filesUnder(state), before);

    request.steering.measuresRecovery = false;
    request.targets = {"ft"}; // Every target ends with the same rows, and this one soonest.
    const results::TrialSummary straight = finished({});
    EXPECT_EQ(copied.contents, straight.contents);
    EXPECT_GT(copied.contents.at(1).rows, 1100U);
}

INSTANTIATE_TEST_SUITE_P(Each, StagedTarget,
                         testing::Values("ft", "ft-sql", "rocksdb", "innodb", "myrocks", "mysql"),
                         [](const auto& one) { return join(split(one.param, '-'), "_"); });

TEST_F(Staged, ALimitEndsTheMainPhaseAndTheTrialFinishes) {
    request.experiment.mainRows = "1000M";
    bool wasLive = false;
    const results::TrialSummary trial =
        runPlan(planWith({.end = End::AfterMain, .mainLimit = 300ms}),
                [&](const results::TrialUpdate& news) {
                    wasLive = wasLive || !news.summary.liveSettings.empty();
                    control.change("memory", "64MiB");
                })
            .summary;
    ASSERT_EQ(trial.state, State::Finished) << trial.message;
    ASSERT_EQ(trial.phases.size(), shopMain + 1);
    const results::PhaseSummary& main = trial.phases.back();
    EXPECT_GE(main.seconds, 0.3);
    EXPECT_GT(main.rows, 0);
    EXPECT_EQ(main.rows, 20 * main.commits);
    EXPECT_GT(main.drainSeconds, 0);
    EXPECT_THAT(trial.contents, testing::IsEmpty());
    EXPECT_FALSE(wasLive);
    EXPECT_EQ(std::ranges::count(trial.marks, results::Mark::Kind::Change, &results::Mark::kind),
              0);
}

TEST_F(Staged, PreparingRunsOnlyThePhasesThatWrite) {
    request.steering.measuresRecovery = true;
    const results::TrialSummary trial = finished({.end = End::BeforeMain});
    ASSERT_EQ(trial.phases.size(), shopMain);
    EXPECT_EQ(trial.phases[0].rows, 2000);
    EXPECT_EQ(trial.phases[1].whySkipped, "");
    EXPECT_THAT(trial.phases[2].whySkipped, HasSubstr("writes nothing"));
    EXPECT_FALSE(results::isKnown(trial.recovery.seconds));
}

TEST_F(Staged, ATrialPastItsDeadlineFailsAndLeavesNothing) {
    request.experiment.mainRows = "1000M";
    const std::string state = emptyFolder("state");
    const results::TrialSummary trial =
        attempt({.end = End::AfterMain, .to = state, .deadline = 400ms});
    EXPECT_EQ(trial.state, State::Failed);
    EXPECT_THAT(trial.message, testing::StartsWith("it took over 400"));
    EXPECT_TRUE(std::filesystem::is_empty(state));
}

TEST_F(Staged, TheDeadlineEndsAWorkerThatHangsAndItsServer) {
    request.targets = {"innodb"};
    const std::jthread freezer([&](const std::stop_token& done) {
        while (!done.stop_requested()) {
            box.kill("", SIGSTOP);
            std::this_thread::sleep_for(20ms);
        }
    });
    const results::TrialSummary trial = attempt({.end = End::AfterMain, .deadline = 1s});
    EXPECT_EQ(trial.state, State::Failed);
    EXPECT_THAT(trial.message, testing::StartsWith("it took over 1"));
    EXPECT_TRUE(eventually([&] { return box.isClean(); }));
}

TEST_F(Staged, FiguresFromAPreparedStateAreThoseOfTheMainPhase) {
    request.experiment.rows = "4000";
    const results::Trial straight = runPlan(planWith({.end = End::AfterMain}));
    const results::Trial copied =
        runPlan(planWith({.end = End::AfterMain, .from = preparedState()}));
    const results::PhaseSummary& wanted = straight.summary.phases.at(shopMain);
    const results::PhaseSummary& got = copied.summary.phases.at(shopMain);
    EXPECT_EQ(got.rows, 4000);
    EXPECT_EQ(got.logicalBytes, wanted.logicalBytes);
    EXPECT_NEAR(got.writtenBytes / wanted.writtenBytes, 1, 0.3);
    EXPECT_EQ(got.checkpoints, wanted.checkpoints);
    const auto amplification = [](const results::Trial& trial) {
        return trial.samples.back().readings[results::Metric::WriteAmplification];
    };
    EXPECT_NEAR(amplification(copied) / amplification(straight), 1, 0.3);
}

TEST_F(Staged, AnotherDrawPicksOtherRowsAndFindsThemAll) {
    std::string& text = request.experiment.profile.text;
    text.replace(text.rfind("rows = 50"), std::string::npos, "sql = 'SELECT SUM(sold) FROM items'");
    request.experiment.changes = {{"mix.retire", "0"}, {"mix.add", "0"}, {"mix.visit", "0"}};
    const std::string state = preparedState();
    const results::TrialSummary first = finished({.from = state, .draw = 1});
    const results::TrialSummary second = finished({.from = state, .draw = 2});
    EXPECT_NE(first.contents, second.contents);
    for (const results::TrialSummary& trial : {first, second}) {
        EXPECT_THAT(trial.phases.back().answer()->rows, ElementsAre(ElementsAre("400")));
    }
}

TEST_F(Staged, ATrialMayTakeAStateLeaveOneAndMeasureRecovery) {
    const std::string first = preparedState();
    const std::string second = emptyFolder("second");
    request.steering.measuresRecovery = true;
    EXPECT_GT(finished({.end = End::AfterMain, .from = first, .to = second}).recovery.seconds, 0);

    request.steering.measuresRecovery = false;
    request.experiment.headStart = "400";
    const results::TrialSummary copied = finished({.from = second});
    request.experiment.headStart = "";
    request.experiment.mainRows = "800";
    EXPECT_EQ(copied.contents, finished({}).contents);
}

TEST_F(Staged, TheGeneratorAloneCanBePrepared) {
    request.targets = {"null"};
    EXPECT_EQ(finished({.end = End::AfterMain, .from = preparedState()}).phases.back().rows, 400);
}

TEST_F(Staged, AStateThatDoesNotFitIsRefused) {
    const std::string state = preparedState();
    EXPECT_THAT(attempt({.from = emptyFolder("empty")}).message, HasSubstr("no prepared state"));
    EXPECT_THAT(attempt({.to = box / "empty"}).message, HasSubstr("must end at its main phase"));
    EXPECT_THAT(attempt({.end = End::BeforeMain, .to = state}).message,
                HasSubstr("needs an empty folder"));
    request.experiment.headStart = "100";
    EXPECT_THAT(attempt({.from = state}).message, HasSubstr("head start of 0 rows, and not 100"));
    request.experiment.seed = 2;
    EXPECT_THAT(attempt({.from = state}).message, HasSubstr("another target or workload"));
}

} // namespace
} // namespace fernbench::test
