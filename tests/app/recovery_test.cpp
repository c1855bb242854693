// The timed recovery, with the real program and real kills.
#include "tests/app/command_line.h"

namespace fernbench::test {
namespace {

class KilledTarget : public CommandLine, public testing::WithParamInterface<std::string> {};

TEST_P(KilledTarget, ComesBackWithTheRowsOfEveryKindOfWrite) {
    box.write("writes.toml", R"toml(
schema = "CREATE TABLE t (id INT PRIMARY KEY, n BIGINT NOT NULL, note VARCHAR(30), KEY (note))"
settings = { threads = 3, batch = 5 }
columns.t = { id = "sequential()", n = "uniform(1, 100)", note = "text('####-####')" }
operations.add = { type = "insert" }
operations.bump = { type = "upsert", pick = "uniform", add = ["n"] }
operations.rename = { type = "update", set = ["note"] }
operations.drop = { type = "delete" }
[[phases]]
name = "fill"
times = 2000
mix = { add = 1 }
[[phases]]
name = "work"
main = true
rows = 2000
mix = { bump = 3, rename = 3, drop = 1 }
)toml");
    const Json trial = json({"run", "writes.toml", "--target=ft," + GetParam(), "--recovery",
                             "--set=ft.checkpoint_interval=200ms", smallRedoLog})["trials"]
                           .back();
    if (trial["status"] == "skipped" && std::getenv("FERNBENCH_ALL_ENGINES") == nullptr) {
        GTEST_SKIP() << trial["message"];
    }
    ASSERT_EQ(trial["status"], "finished") << trial["message"];
    EXPECT_GT(trial["recovery_seconds"].get<double>(), 0);
    EXPECT_GT(trial["recovery"]["rows_checked"].get<double>(), 0);
    EXPECT_TRUE(box.isClean());
}

INSTANTIATE_TEST_SUITE_P(Each, KilledTarget,
                         testing::Values("ft-sql", "rocksdb", "innodb", "myrocks"));

// At a fixed rate the log is a clock: a paced checkpoint ends half an interval after it begins.
TEST_F(CommandLine, OurEngineIsKilledWithMoreThanAWholeIntervalOfLog) {
    const Json run = json({"run", "checkpoints", "--target=ft,ft-sql", "--recovery",
                           "--duration=3s", "--set=rate=10K", "--set=ft.checkpoint_interval=1s"});
    for (const Json& trial : run["trials"]) {
        EXPECT_THAT(trial["notes"].dump(), Not(HasSubstr("before the end of a checkpoint cycle")));
        EXPECT_GT(trial["recovery"]["share_of_peak"].get<double>(), 0.9);
    }
}

// The extra writing is slower than the main phase, and so needs longer for as much log.
TEST_F(CommandLine, ALogThatOnlyGrowsIsGivenTimeToReachItsPeak) {
    const Json trial = json({"run", "checkpoints", "--target=rocksdb,null", "--recovery",
                             "--duration=1500ms", "--set=rate=1K", "--set=batch=10",
                             "--set=durability=none", "--at=1s:rate=600"})["trials"][0];
    if (trial["status"] == "skipped" && std::getenv("FERNBENCH_ALL_ENGINES") == nullptr) {
        GTEST_SKIP() << trial["message"];
    }
    EXPECT_GT(trial["recovery"]["share_of_peak"].get<double>(), 0.8);
}

// Once all rows are deleted, more deletes write no log.
TEST_F(CommandLine, AServerWhoseLogCannotComeBackIsKilledInASecondGo) {
    box.write("purge.toml", R"toml(
schema = "CREATE TABLE t (id INT PRIMARY KEY, note VARCHAR(30))"
columns.t = { id = "sequential()", note = "text('####-####')" }
operations.add = { type = "insert" }
operations.drop = { type = "delete", pick = "sequential" }
[[phases]]
name = "fill"
times = 20000
mix = { add = 1 }
[[phases]]
name = "purge"
main = true
rows = 20000
mix = { drop = 1 }
)toml");
    const Json trial =
        json({"run", "purge.toml", "--target=innodb", "--recovery", smallRedoLog})["trials"][0];
    EXPECT_GT(trial["recovery"]["share_of_peak"].get<double>(), 0.5) << trial["notes"];
}

TEST_F(CommandLine, AKillBeforeTheEndOfACycleIsNoted) {
    const Json trial = json({"run", "checkpoints", "--target=ft", "--recovery", "--rows=1K",
                             "--set=rate=10K", "--set=ft.checkpoint_interval=1h"})["trials"][0];
    EXPECT_THAT(trial["notes"].dump(), HasSubstr("before the end of a checkpoint cycle"));
    EXPECT_GT(trial["recovery"]["rows_checked"].get<double>(), 1000);
}

} // namespace
} // namespace fernbench::test
