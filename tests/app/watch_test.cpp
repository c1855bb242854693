// Watches real servers under a load that the test makes.
#include "harness/results/storage/history.h"
#include "tests/app/each_server.h"
#include "tests/support/users_server.h"

#include <algorithm>
#include <csignal>
#include <future>

namespace fernbench::test {
namespace {

/// `fernbench watch`, with a home of its own.
class RunningWatch {
public:
    explicit RunningWatch(const std::string& url)
        : history_(must(results::History::open(home_ / "history"))),
          process_(home_.start({program, "watch", "--server", url, "--name=Night", "--json",
                                "--history=history"})) {}

    /// Whether the history came to hold a trial of which that is true.
    bool awaits(const std::function<bool(const results::Trial&)>& condition) {
        bool holds = false;
        eventually([&] {
            const Result<results::Run> run = history_.load(1);
            holds = run && !run->trials.empty() && condition(run->trials[0]);
            return holds || process_->waitFor(0s);
        });
        EXPECT_TRUE(holds) << contentsOf(home_ / "errors");
        return holds;
    }
    bool awaitsStart() {
        return awaits([](const results::Trial&) { return true; });
    }
    bool awaitsMarks(const std::string& text, std::ptrdiff_t count = 1) {
        return awaits([&](const results::Trial& trial) {
            return std::ranges::count(trial.summary.marks, text, &results::Mark::text) >= count;
        });
    }
    std::vector<results::Sample> samples() { return must(history_.load(1)).trials[0].samples; }

    /// The run, after a Ctrl-C.
    Json stop() {
        ::kill(process_->id(), SIGINT);
        const Outcome outcome = home_.finish(*process_);
        EXPECT_EQ(outcome.end, status(0)) << outcome.errors;
        return Json::parse(outcome.output);
    }

private:
    Sandbox home_;
    results::History history_;
    std::unique_ptr<targets::ChildProcess> process_;
};

void sendAll(targets::Connection& connection, const Words& statements) {
    for (const std::string& statement : statements) {
        must(connection.execute(statement));
    }
}

/// With the table `shop.t`, of ten rows, and the account `watcher`.
targets::Connection openShop(const UsersServer& server) {
    targets::Connection admin = server.admin();
    sendAll(admin, {"CREATE USER watcher", "GRANT PROCESS ON *.* TO watcher",
                    "CREATE DATABASE shop", "CREATE TABLE shop.t (id INT PRIMARY KEY, n INT)",
                    "INSERT INTO shop.t VALUES (0, 0), (1, 0), (2, 0), (3, 0), (4, 0)",
                    "INSERT INTO shop.t VALUES (5, 0), (6, 0), (7, 0), (8, 0), (9, 0)"});
    return admin;
}

class WatchedServer : public OnEachServer {};

TEST_P(WatchedServer, ItsRowsAndStallsAreThoseOfItsLoadAndNothingIsChanged) {
    const UsersServer server;
    targets::Connection admin = openShop(server);
    const auto state = [&] {
        return std::pair(must(admin.query("SHOW GLOBAL VARIABLES LIKE 'innodb%'")),
                         must(admin.query("SHOW GLOBAL STATUS WHERE Variable_name REGEXP "
                                          "'^Com_(create|drop|alter|flush|kill|analyze)'")));
    };
    const auto before = state();
    RunningWatch watcher(server.url("watcher"));
    RunningWatch guest(server.url("guest"));
    ASSERT_TRUE(watcher.awaitsStart() && guest.awaitsStart());

    sendAll(admin, {"INSERT INTO shop.t SELECT 100 + 10 * a.id + b.id, 0 FROM shop.t a, shop.t b",
                    "DELETE FROM shop.t WHERE id >= 170", "BEGIN",
                    "UPDATE shop.t SET n = 1 WHERE id < 5"});
    must(admin.query("SELECT a.id + b.id AS s, COUNT(*) FROM shop.t a, shop.t b GROUP BY s"));
    auto blocked = std::async(std::launch::async, [&] {
        return server.admin().execute("UPDATE shop.t SET n = 2 WHERE id = 1");
    });
    EXPECT_TRUE(
        watcher.awaits([](const results::Trial& trial) { return trial.phase(0)->stalls > 0; }));
    must(admin.execute("COMMIT"));
    must(blocked.get());

    const Json run = watcher.stop();
    const Json& trial = run["trials"][0];
    EXPECT_EQ(run["status"], "finished");
    EXPECT_EQ(run["name"], "Night");
    EXPECT_EQ(trial["rows"], 100 + 30 + 5 + 1);
    EXPECT_EQ(trial["stall_list"].back()["cause"], "lock");
    EXPECT_TRUE(trial["latency_ms"]["p99"].is_null());
    EXPECT_THAT(trial["thresholds"].dump(), HasSubstr("async flush"));
    EXPECT_THAT(trial["notes"].dump(), Not(HasSubstr("PROCESS")));
    const results::Readings last = watcher.samples().back().readings;
    for (const results::Metric metric :
         {results::Metric::CheckpointAge, results::Metric::PagesFlushed,
          results::Metric::LogWriteRate, results::Metric::HistoryLength, results::Metric::LockWaits,
          results::Metric::Statements}) {
        EXPECT_GE(last[metric], 0) << infoOf(metric).name;
    }

    const Json unprivileged = guest.stop()["trials"][0];
    EXPECT_EQ(unprivileged["rows"], trial["rows"]);
    EXPECT_TRUE(unprivileged["stalls"].is_null());
    EXPECT_THAT(unprivileged["notes"].dump(),
                AllOf(HasSubstr("Without the privilege PROCESS"), HasSubstr("Stalls are not")));
    EXPECT_EQ(state(), before);
}

INSTANTIATE_TEST_SUITE_P(Each, WatchedServer, testing::Values("Installed", "MySQL"),
                         [](const auto& each) { return each.param; });

TEST_F(CommandLine, AWatchOutlivesItsServersRestartAndStopsWhileThatHangs) {
    UsersServer server;
    must(openShop(server).execute("UPDATE shop.t SET n = 1"));
    RunningWatch watcher(server.url("watcher"));
    ASSERT_TRUE(
        watcher.awaits([](const results::Trial& trial) { return trial.samples.size() >= 3; }));
    server.signal(SIGKILL);
    ASSERT_TRUE(watcher.awaitsMarks("no answer"));
    server.startAgain();
    must(server.admin().execute("UPDATE shop.t SET n = 2 WHERE id < 7"));
    ASSERT_TRUE(watcher.awaitsMarks("server restarted"));
    ASSERT_TRUE(
        watcher.awaits([](const results::Trial& trial) { return trial.phase(0)->rows > 6; }));
    server.signal(SIGSTOP);

    const Json trial = watcher.stop()["trials"][0];
    EXPECT_EQ(trial["status"], "finished");
    EXPECT_EQ(trial["rows"], 7);
    EXPECT_EQ(trial["stalls"], 0);
    EXPECT_THAT(trial["notes"].dump(), HasSubstr("did not answer"));
}

TEST_F(CommandLine, AWatchOfAnIdleSavedServerIsAnOrdinaryRunThatCannotBeRepeated) {
    const UsersServer server;
    EXPECT_THAT(fernbench({"servers", server.url("guest"), "--save=prod"}).output,
                AllOf(HasSubstr("only for watching"), HasSubstr("Saved as prod")));
    const Json run = json({"watch", "--server=prod", "--duration=1s", "--require=throughput>1"});
    EXPECT_EQ(run["trials"][0]["rows"], 0);
    EXPECT_EQ(run["trials"][0]["verdict"], "fail");
    EXPECT_THAT(run["command"].get<std::string>(),
                HasSubstr("fernbench watch --server " + server.url("guest") + " --duration 1s"));
    for (const std::string file : {"w.csv", "w.html", "w.fernrun"}) {
        EXPECT_EQ(fernbench({"export", "last", "--out", file}).end, status(0)) << file;
    }
    EXPECT_THAT(contentsOf(box / "w.csv"), HasSubstr("1,1,innodb,watch,"));
    EXPECT_EQ(fernbench({"import", "w.fernrun"}).end, status(0));

    const Outcome repeated = fernbench({"repeat", "last"});
    EXPECT_EQ(repeated.end, status(2));
    EXPECT_THAT(repeated.errors,
                AllOf(HasSubstr("someone else's load"), Not(HasSubstr("private"))));
    EXPECT_THAT(fernbench({"watch", "--server", server.url()}).errors, HasSubstr("Access denied"));
    EXPECT_THAT(fernbench({"watch", "--server=prod", "--duration=10ms"}).errors,
                HasSubstr("from a second to a year"));
    EXPECT_EQ(json({"history"}).size(), 2U);
}

} // namespace
} // namespace fernbench::test
