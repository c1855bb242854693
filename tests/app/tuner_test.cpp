// Whole tuning runs. Their goals are sizes, which no noise of the machine decides.
#include "harness/results/storage/history.h"
#include "tests/app/command_line.h"

#include <csignal>
#include <fstream>

namespace fernbench::test {
namespace {

class Tuner : public CommandLine {
protected:
    /// Only the codec bears on the size. Its load is a prepared state, one for each codec.
    static Words smallest(Words more = {}) {
        more.insert(more.begin(), {"tune", "upsert-counters", "--rows=20K", "--minimize=size",
                                   "--set=ft.compression=none", "--vary=ft.compression=none,zstd:1",
                                   "--vary=ft.checkpoint_pacing=paced,eager", "--trials=5",
                                   "--budget=10m", "--history=history"});
        return more;
    }

    static std::vector<Json> withRole(const Json& run, const std::string& role) {
        std::vector<Json> found;
        std::ranges::copy_if(run["trials"], std::back_inserter(found),
                             [&](const Json& trial) { return trial["role"] == role; });
        return found;
    }

    /// Ends a search with that signal once three trials have finished, and returns the run.
    Json cutOff(int signal) {
        auto history = must(results::History::open(box / "history"));
        const std::size_t earlier = must(history.list()).size();
        Words words = smallest();
        words.insert(words.begin(), program);
        const auto process = box.start(words);
        EXPECT_TRUE(eventually([&] {
            const auto runs = must(history.list());
            return runs.size() > earlier && runs.back().trials.size() > 3;
        }));
        ::kill(process->id(), signal);
        box.finish(*process);
        return json({"history", "--history=history"}).back();
    }
};

TEST_F(Tuner, FindsTheOneChangeThatMattersAndItsGainHoldsByHand) {
    const Json run = json(smallest({"--out=tuned.toml"}));
    const Json& tuning = run["tuning"];
    EXPECT_EQ(tuning["verdict"], "improved");
    EXPECT_EQ(tuning["settings"], Json({{"ft.compression", "zstd:1"}}));
    EXPECT_EQ(run["trials"][0]["role"], "baseline");
    EXPECT_GE(withRole(run, "confirming").size(), 6);
    EXPECT_TRUE(box.isClean());

    const auto sizeOf = [&](Words words) {
        words.emplace_back("--target=ft");
        return json(words)["trials"][0]["disk_bytes"].get<double>();
    };
    const double gain =
        sizeOf({"run", "upsert-counters", "--rows=20K", "--set=ft.compression=none"}) /
        sizeOf({"run", "tuned.toml", "--trust"});
    EXPECT_GT(gain, tuning["gain"]["least"].get<double>());
    EXPECT_LT(gain, tuning["gain"]["most"].get<double>());
}

TEST_F(Tuner, TheAnswerForOurServerIsACommandThatServesAStore) {
    const Json tuned = json(smallest(
        {"--target=ft-sql", "--set=memory=64MiB", "--out=tuned.toml"}))["tuning"]["targets"][0];
    EXPECT_EQ(tuned["verdict"], "improved");
    const std::string command = "fernbench serve STORE --socket PATH --set memory=64MiB";
    EXPECT_THAT(tuned["commands"]["serve"].get<std::string>(), testing::StartsWith(command));
    // The baseline has no codec, and the answer has the default one.
    EXPECT_THAT(tuned["commands"]["serve"].get<std::string>(), Not(HasSubstr("ft.compression")));
    EXPECT_THAT(contentsOf(box / "tuned.toml"), HasSubstr(command));
    EXPECT_TRUE(box.isClean());
}

TEST_F(Tuner, NamesTheNearestMissWhenNothingMeetsTheLimits) {
    const Json tuning = json(smallest({"--require=size<1KiB"}))["tuning"];
    EXPECT_EQ(tuning["verdict"], "infeasible");
    EXPECT_EQ(tuning["settings"], Json::object());
    EXPECT_EQ(tuning["nearest_miss"]["settings"]["ft.compression"], "zstd:1");
}

TEST_F(Tuner, LeavesTheBestBaselineAsItIs) {
    const Json tuning = json(smallest({"--set=ft.compression=zstd:1"}))["tuning"];
    EXPECT_EQ(tuning["verdict"], "no_better");
    EXPECT_EQ(tuning["settings"], Json::object());
}

TEST_F(Tuner, GoesOnAfterAStopOrAKillWithEachFinishedTrial) {
    for (const int signal : {SIGINT, SIGKILL}) {
        const Json before = cutOff(signal);
        EXPECT_EQ(before["status"], signal == SIGINT ? "stopped" : "interrupted");
        EXPECT_TRUE(before["tuning"]["verdict"].is_null());

        const Json after = json({"tune", "--resume=last", "--history=history"});
        EXPECT_EQ(after["run"], before["run"]);
        EXPECT_EQ(after["tuning"]["verdict"], "improved");
        for (std::size_t i = 0; i < 3; ++i) {
            EXPECT_EQ(after["trials"][i]["status"], "finished");
            EXPECT_EQ(after["trials"][i]["seconds"], before["trials"][i]["seconds"]);
        }
        EXPECT_EQ(withRole(after, "baseline").size(), 1);
    }
    const Outcome again = fernbench({"tune", "--resume=last", "--history=history"});
    EXPECT_EQ(again.end, status(2));
    EXPECT_THAT(again.errors, HasSubstr("give it more time"));
}

TEST_F(Tuner, TunesEachTargetOnTheSameWorkAndConfirmsThemInTurn) {
    const Json run = json(smallest({"--target=ft,rocksdb", "--vary=rocksdb.block_size=1KiB,16KiB",
                                    "--set=rocksdb.block_size=1KiB"}));
    EXPECT_EQ(run["tuning"]["targets"][0]["verdict"], "improved");
    EXPECT_EQ(run["tuning"]["targets"][1]["verdict"], "improved");
    const std::vector<Json> rounds = withRole(run, "confirming");
    ASSERT_GE(rounds.size(), 8);
    for (std::size_t i = 0; i < 8; ++i) {
        EXPECT_EQ(rounds[i]["target"], i / 2 % 2 == 0 ? "ft" : "rocksdb");
        EXPECT_EQ(rounds[i]["rows"], 20'000);
    }
}

TEST_F(Tuner, AServerThatFailsIsADataPoint) {
    std::ofstream(box / "my.cnf") << "[mysqld]\ninnodb_redo_log_capacity = 16M\n";
    const Json run = json({"tune", "iibench", "--rows=5K", "--target=innodb", "--my-cnf=my.cnf",
                           "--minimize=written", "--vary=server.innodb_read_only=0,1", "--trials=2",
                           "--budget=10m", "--out=tuned.cnf"});
    EXPECT_EQ(run["status"], "finished");
    EXPECT_EQ(run["trials"][1]["status"], "failed");
    EXPECT_EQ(run["tuning"]["verdict"], "no_better");
    EXPECT_TRUE(box.isClean());
    const Json again =
        json({"run", "iibench", "--rows=1K", "--target=innodb", "--my-cnf=tuned.cnf"});
    EXPECT_EQ(again["trials"][0]["settings"]["innodb.redo_size"], "16MiB");
}

} // namespace
} // namespace fernbench::test
