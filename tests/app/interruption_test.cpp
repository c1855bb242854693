// However a run ends, what was measured stays and nothing else does.
#include "engine/base/bytes.h"
#include "harness/results/storage/history.h"
#include "harness/workspace/disk_room.h"
#include "tests/app/command_line.h"

#include <fcntl.h>

#include <csignal>

namespace fernbench::test {
namespace {

class Interruption : public CommandLine {
protected:
    /// Returns once some rows of an endless run are in the history.
    void begin(const std::string& targets, const std::string& option = "--seed=1") {
        auto history = must(results::History::open(box / "history"));
        parent = box.start({program, "run", "rollup", "--duration=1h", "--target=" + targets,
                            "--history=history", smallRedoLog, option});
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

    void expectFault(const std::string& text) const {
        const results::Trial trial =
            must(must(results::History::open(box / "history")).load(1)).trials.at(0);
        const auto fault = std::ranges::find(trial.summary.marks, results::Mark::Kind::Fault,
                                             &results::Mark::kind);
        ASSERT_NE(fault, trial.summary.marks.end());
        EXPECT_EQ(fault->text, text);
        EXPECT_GT(fault->seconds, 0);
        EXPECT_LE(fault->seconds, trial.samples.back().seconds);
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

TEST_F(Interruption, AKilledWorkerLeavesItsTrialInterrupted) {
    begin("innodb");
    box.kill("--worker");
    const Outcome outcome = box.finish(*parent);
    EXPECT_EQ(outcome.end, status(1));
    EXPECT_THAT(outcome.errors, HasSubstr("the worker was ended by signal 9"));
    expectKept("interrupted");
    expectFault("worker died");
}

TEST_F(Interruption, AKilledServerFailsItsTrial) {
    begin("innodb");
    box.kill("--datadir");
    const Outcome outcome = box.finish(*parent);
    EXPECT_EQ(outcome.end, status(1));
    EXPECT_THAT(outcome.errors, HasSubstr("InnoDB: failed: phase rollup"));
    expectKept("failed");
    expectFault("server lost");
}

TEST_F(Interruption, AServerThatHangsIsMarkedAndItsTrialEnds) {
    begin("innodb", "--set=patience=2s");
    box.kill("--datadir", SIGSTOP);
    const Outcome outcome = box.finish(*parent);
    EXPECT_EQ(outcome.end, status(1));
    EXPECT_THAT(outcome.errors, HasSubstr("the server gave no answer for 2s"));
    expectKept("failed");
    expectFault("server hangs");
}

TEST_F(Interruption, OurServerEndsWithAKilledWorker) {
    begin("ft-sql");
    ASSERT_EQ(box.processes().size(), 3U);
    box.kill("--worker");
    EXPECT_EQ(box.finish(*parent).end, status(1));
    expectKept("interrupted");
}

TEST_F(Interruption, OurKilledServerFailsItsTrialAndTellsHowItEnded) {
    begin("ft-sql");
    box.kill("--private-serve");
    const Outcome outcome = box.finish(*parent);
    EXPECT_EQ(outcome.end, status(1));
    EXPECT_THAT(outcome.errors, HasSubstr("the private server was ended by signal 9"));
    expectKept("failed");
    expectFault("server lost");
}

TEST_F(Interruption, OurServerThatHangsIsMarkedAndItsTrialEnds) {
    begin("ft-sql", "--set=patience=2s");
    box.kill("--private-serve", SIGSTOP);
    EXPECT_THAT(box.finish(*parent).errors, HasSubstr("the server gave no answer for 2s"));
    expectKept("failed");
    expectFault("server hangs");
}

TEST_F(Interruption, StopDoesNotWaitForAServerThatHangs) {
    begin("innodb", "--set=patience=24h");
    box.kill("--datadir", SIGSTOP);
    ::kill(parent->id(), SIGINT);
    EXPECT_EQ(box.finish(*parent).end, status(130));
    expectKept("stopped");
}

TEST_F(Interruption, ATrialStopsBeforeTheDiskIsFull) {
    const auto room =
        static_cast<std::uint64_t>(run::DiskRoom::of(box.path()).freeBytes) / mebibyte;
    ASSERT_GT(room, 5000U) << "This test needs 5 GB on the disk of its folder.";
    begin("ft", fmt::format("--set=disk_reserve={}MiB", room - 1500));
    const targets::Descriptor filler(
        ::open((box / "filler").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    ASSERT_EQ(::posix_fallocate(filler.number(), 0, 3000 * mebibyte), 0);
    const Outcome outcome = box.finish(*parent);
    EXPECT_EQ(outcome.end, status(1));
    EXPECT_THAT(outcome.errors, HasSubstr("'disk_reserve'"));
    expectKept("stopped");
    expectFault("disk nearly full");

    const Outcome refused =
        fernbench({"run", "rollup", fmt::format("--set=disk_reserve={}MiB", room + 9000)});
    EXPECT_EQ(refused.end, status(2));
    EXPECT_THAT(refused.errors, HasSubstr("make room"));
}

TEST_F(Interruption, WhatACrashLeavesIsFoundAndRemovedOnlyOnRequest) {
    begin("ft");
    EXPECT_THAT(fernbench({"clean", "--yes"}).output, HasSubstr("Nothing is left"));
    // As when the machine dies, neither gets to see the other go.
    box.kill("fernbench", SIGSTOP);
    box.kill("fernbench");
    ASSERT_TRUE(eventually([&] { return box.processes().empty(); }));
    std::filesystem::create_directory(box.scratch() + "/mine");

    EXPECT_THAT(fernbench({"run", "rollup", "--rows=9", "--target=ft"}).errors,
                HasSubstr("have left 1 folder"));
    EXPECT_THAT(fernbench({"clean"}).output, HasSubstr("Nothing was removed"));
    EXPECT_THAT(fernbench({"clean", "--yes"}).output,
                HasSubstr("Removed the folder " + box.scratch()));
    EXPECT_TRUE(std::filesystem::remove(box.scratch() + "/mine"));
    expectKept("interrupted");
}

TEST_F(Interruption, OtherCommandsShareTheHistoryOfARunUnderWay) {
    begin("ft");
    const Outcome other = fernbench(
        {"run", "rollup", "--rows=9", "--target=ft", "--history=history", "--name=beside"});
    EXPECT_EQ(other.end, status(0));
    EXPECT_THAT(other.errors, HasSubstr("Run 1 is under way"));
    EXPECT_THAT(fernbench({"delete", "1", "2", "--history=history"}).errors,
                HasSubstr("under way"));
    EXPECT_EQ(fernbench({"rename", "1", "All night", "--history=history"}).end, status(0));
    ::kill(parent->id(), SIGTERM);
    box.finish(*parent);
    expectKept("stopped");

    EXPECT_EQ(json({"history", "NIGHT", "--history=history"}).at(0)["name"], "All night");
    EXPECT_EQ(json({"history", "night", "beside", "--history=history"}).size(), 0U);
    EXPECT_EQ(fernbench({"delete", "last", "--history=history"}).end, status(0));
    EXPECT_EQ(json({"history", "--history=history"}).size(), 1U);
}

} // namespace
} // namespace fernbench::test
