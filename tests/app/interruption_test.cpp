// However a run ends, what was measured stays and nothing else does.
#include "harness/results/storage/history.h"
#include "tests/app/command_line.h"

#include <csignal>

namespace fernbench::test {
namespace {

class Interruption : public CommandLine {
protected:
    /// Returns once some rows of an endless run are in the history.
    void begin(const std::string& targets) {
        auto history = must(results::History::open(box / "history"));
        parent = box.start({program, "run", "rollup", "--duration=1h", "--target=" + targets,
                            "--history=history", smallRedoLog});
        ASSERT_TRUE(eventually([&] {
            const auto runs = must(history.list());
            const auto* phase =
                runs.empty() || runs[0].trials.empty() ? nullptr : runs[0].trials[0].phase(0);
            return phase != nullptr && phase->rows > 0;
        }));
    }

    void expectKept(const std::string& state) const {
        EXPECT_TRUE(eventually([&] { return box.isClean(); }));
        const Json run = json({"history", "--history=history"}).at(0);
        EXPECT_EQ(run["status"], state);
        EXPECT_GT(run["trials"][0]["rows"].get<int>(), 0);
    }

    std::unique_ptr<targets::ChildProcess> parent;
};

TEST_F(Interruption, CtrlCStopsTheTrialAndThoseAfterIt) {
    for (const char* targets : {"innodb,ft", "ft,innodb"}) {
        begin(targets);
        ::kill(parent->id(), SIGINT);
        const Outcome outcome = box.finish(*parent);
        EXPECT_TRUE(box.isClean());
        EXPECT_EQ(outcome.end, status(130));
        EXPECT_THAT(outcome.output, HasSubstr("rollup, stopped"));
        expectKept("stopped");
        std::filesystem::remove(box / "history");
    }
}

TEST_F(Interruption, TheWorkerAndTheServerEndWithAKilledParent) {
    begin("innodb");
    ASSERT_EQ(box.processes().size(), 3U);
    EXPECT_EQ(json({"history", "--history=history"})[0]["status"], "running");
    parent.reset();
    expectKept("interrupted");
}

TEST_F(Interruption, AKilledWorkerFailsItsTrial) {
    begin("innodb");
    box.kill("--worker");
    const Outcome outcome = box.finish(*parent);
    EXPECT_EQ(outcome.end, status(1));
    EXPECT_THAT(outcome.errors, HasSubstr("the worker was ended by signal 9"));
    expectKept("failed");
}

TEST_F(Interruption, AKilledServerFailsItsTrial) {
    begin("innodb");
    box.kill("--datadir");
    const Outcome outcome = box.finish(*parent);
    EXPECT_EQ(outcome.end, status(1));
    EXPECT_THAT(outcome.errors, HasSubstr("InnoDB: failed: phase rollup"));
    expectKept("failed");
}

} // namespace
} // namespace fernbench::test
