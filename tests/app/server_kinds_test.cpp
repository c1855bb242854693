// What must hold on the installed server and on Oracle's MySQL alike, however they are set up.
#include "engine/schema/create_table.h"
#include "harness/targets/mysql/my_cnf.h"
#include "harness/targets/target_list.h"
#include "tests/app/each_server.h"
#include "tests/app/relay.h"
#include "tests/support/users_server.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>

namespace fernbench::test {
namespace {

class ServerKind : public OnEachServer {
protected:
    Outcome asDba(Words words) const {
        words.insert(words.begin(), {"MYSQL_PWD=top secret", program});
        return box.run(words);
    }

    /// InnoDB's trial, of a run that must succeed.
    Json trialOn(const std::string& url, Words words) const {
        words.insert(words.end(), {"--server", url, "--target=innodb", "--trust", "--json"});
        const Outcome outcome = asDba(words);
        EXPECT_EQ(outcome.end, status(0)) << outcome.errors;
        return Json::parse(outcome.output)["trials"][0];
    }
};

TEST_P(ServerKind, APrivateOneHoldsOurEnginesRowsAndTellsItsFigures) {
    const Json run = json({"run", "iibench", "--rows=5000", smallRedoLog, "--history=history"});
    const Json& trial = run["trials"][1];
    EXPECT_EQ(run["equal_contents"], true);
    EXPECT_THAT(trial["version"].get<std::string>(),
                testing::StartsWith(GetParam() == "MySQL" ? "MySQL " : "M"));
    EXPECT_THAT(trial["notes"].dump(),
                AllOf(Not(HasSubstr("cannot be read")), Not(HasSubstr("Its flush method"))));
    EXPECT_GT(trial["phases"][0]["disk_bytes"], 5000 * 30);
    EXPECT_TRUE(trial["server_variables"].contains("innodb_max_dirty_pages_pct"));
}

TEST_P(ServerKind, ASyncedCommitCountsAsItsRedoAndNotAsAPageOfTheKernelsCache) {
    const Json trial = json({"run", "iibench", "--target=innodb", "--rows=1000", "--set=batch=1",
                             "--set=durability=commit", smallRedoLog})["trials"][0];
    EXPECT_GT(trial["written_bytes"], 1000 * 100);
    EXPECT_LT(trial["written_bytes"], 1000 * 16'384);
}

TEST_P(ServerKind, AnEngineWithoutTuningTellsTheLimitThatItWasGiven) {
    const Json trial = json({"run", "rollup", "--target=engine:MEMORY", "--rows=99",
                             "--set=memory=80MiB"})["trials"][0];
    EXPECT_EQ(trial["server_variables"]["max_heap_table_size"], "83886080");
}

TEST_P(ServerKind, APrivateOnesIsolationLevelHoldsInItsSessions) {
    targets::TargetSetup setup{.scratch = box.scratch()};
    must(setup.settings.set("innodb.redo_size", "64MiB"));
    must(setup.settings.set("server.tx_isolation", "READ-COMMITTED"));
    must(setup.settings.set("server.div_precision_increment", "2"));
    const auto target = must(must(targets::findTarget("innodb")).start(setup));
    must(target->createTables({{must(schema::readCreateTables("CREATE TABLE t (id INT)"))[0]}}));
    const auto reader = must(target->connect());
    const auto rowsSeen = [&] { return must(reader->runSql("SELECT id FROM t", false)).rowCount; };
    must(reader->runSql("BEGIN", true));
    EXPECT_EQ(rowsSeen(), 0U);
    must(must(target->connect())->runSql("INSERT INTO t VALUES (1)", true));
    EXPECT_EQ(rowsSeen(), 1U);

    results::TrialSummary trial;
    target->describe(trial);
    EXPECT_EQ(trial.settingsInEffect.at("server.transaction_isolation"),
              "transaction_isolation=READ-COMMITTED");
    EXPECT_EQ(trial.settingsInEffect.at("server.div_precision_increment"), "");
    EXPECT_THAT(trial.notes, testing::Contains(HasSubstr("is READ-COMMITTED, which differs")));
}

TEST_P(ServerKind, AUniqueKeyThatHoldsTheRowsCountsAsTheData) {
    targets::TargetSetup setup{.scratch = box.scratch()};
    must(setup.settings.set("innodb.redo_size", "64MiB"));
    const auto target = must(must(targets::findTarget("innodb")).start(setup));
    must(target->createTables({{must(schema::readCreateTables(
        "CREATE TABLE a (id INT NOT NULL, n INT, UNIQUE KEY un (n), UNIQUE KEY uid (id))"))[0]}}));
    must(must(target->connect())->runSql("INSERT INTO a VALUES (1, 1)", true));
    must(target->drain());
    const auto part = [](const char* index) {
        return testing::Field(&results::PartSize::index, index);
    };
    EXPECT_THAT(target->inspect(), ElementsAre(part(""), part("un")));
    const std::vector<results::IndexShape> shapes = target->shapes(10);
    ASSERT_EQ(shapes.size(), 2U);
    EXPECT_EQ(shapes[0].name, "a.PRIMARY");
    EXPECT_GT(shapes[0].levels.at(0).at(0).bytes, 0);
    results::TrialSummary trial;
    target->describe(trial);
    EXPECT_THAT(trial.notes, testing::Contains(HasSubstr("unique key uid for the primary key")));
}

TEST_P(ServerKind, AnIndexHasNoShapeWhileItsStatisticsAreFarBehind) {
    targets::TargetSetup setup{.scratch = box.scratch()};
    must(setup.settings.set("innodb.redo_size", "64MiB"));
    must(setup.settings.set("server.innodb_stats_auto_recalc", "OFF"));
    const auto target = must(must(targets::findTarget("innodb")).start(setup));
    must(target->createTables(
        {{must(schema::readCreateTables("CREATE TABLE t (id INT PRIMARY KEY, v BIGINT)"))[0]}}));
    const auto client = must(target->connect());
    const auto levels = [&] { return target->shapes(10).at(0).levels.size(); };
    EXPECT_EQ(levels(), 0U);
    must(client->runSql("INSERT INTO t VALUES (0, 0)", true));
    must(target->drain());
    target->inspect();
    EXPECT_EQ(levels(), 1U);
    for (int rows = 1; rows < 50'000; rows *= 2) {
        must(client->runSql(fmt::format("INSERT INTO t SELECT id + {}, v FROM t", rows), true));
    }
    EXPECT_EQ(levels(), 0U);

    // Writers wait when four fifths of the log are in use, or a little more.
    const results::Readings readings = target->observe().readings;
    EXPECT_NEAR(100 * readings[results::Metric::LogBytes] /
                    readings[results::Metric::CheckpointAge] / (64 << 20),
                0.82, 0.03);

    must(target->drain());
    target->inspect();
    EXPECT_EQ(levels(), 2U);
}

/// Writes about 40 MB of redo, and syncs at each commit.
void writeHeavily(targets::Target& target) {
    must(target.createTables({{must(
        schema::readCreateTables("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(2000))"))[0]}}));
    const auto client = must(target.connect());
    must(client->runSql("INSERT INTO t VALUES (0, REPEAT('a', 2000))", true));
    for (int rows = 1; rows < 8000; rows *= 2) {
        must(client->runSql(fmt::format("INSERT INTO t SELECT id + {}, v FROM t", rows), true));
    }
    must(client->runSql("UPDATE t SET v = REPEAT('b', 2000) WHERE id < 4000", true));
}

TEST_P(ServerKind, APrivateOneCountsItsFlushingAndHasItsOwnFlushPoints) {
    using results::Metric;
    targets::TargetSetup setup{.scratch = box.scratch()};
    must(setup.settings.set("innodb.redo_size", "16MiB"));
    const auto target = must(must(targets::findTarget("innodb")).start(setup));
    writeHeavily(*target);
    const targets::Observation seen = target->observe();
    for (const Metric metric : {Metric::PagesFlushed, Metric::Syncs, Metric::Ios}) {
        EXPECT_GT(seen.totals[metric], 10) << results::infoOf(metric).name;
    }
    EXPECT_GT(seen.totals[Metric::FlushedAdaptive] + seen.totals[Metric::FlushedSync] +
                  seen.totals[Metric::FlushedBackground] + seen.totals[Metric::FlushedLru],
              100);
    EXPECT_GT(seen.totals[Metric::LogWriteRate], 30e6);
    EXPECT_GT(seen.totals[Metric::IoPerOperation], seen.totals[Metric::LogWriteRate]);
    EXPECT_EQ(seen.totals[Metric::LockWaits], 0);
    EXPECT_GE(seen.readings[Metric::HistoryLength], 0);

    const auto client = must(target->connect());
    must(client->runSql("SET GLOBAL innodb_monitor_enable = 'log_max_modified_age_async'", true));
    results::TrialSummary trial;
    target->describe(trial);
    const auto async =
        std::ranges::find(trial.thresholds, "async flush", &results::Threshold::name);
    ASSERT_NE(async, trial.thresholds.end());
    const double asyncBytes =
        async->level * seen.readings[Metric::LogBytes] / seen.readings[Metric::CheckpointAge];
    EXPECT_EQ(must(client->runSql(
                       fmt::format("SELECT 1 FROM information_schema.INNODB_METRICS WHERE NAME = "
                                   "'log_max_modified_age_async' AND ABS(COUNT - {}) < 10000",
                                   asyncBytes),
                       false))
                  .rowCount,
              1U)
        << asyncBytes;
}

TEST_P(ServerKind, APrivateOneTakesItsKnobsAtTheStartAndInMidRun) {
    targets::TargetSetup setup{.scratch = box.scratch()};
    for (const auto& [name, value] : TextPairs{{"innodb.redo_size", "16MiB"},
                                               {"innodb.io_capacity", "500"},
                                               {"innodb.dirty_limit", "40.5"},
                                               {"innodb.doublewrite", "off"},
                                               {"innodb.flush_method", "fsync"}}) {
        must(setup.settings.set(name, value));
    }
    const auto target = must(must(targets::findTarget("innodb")).start(setup));
    must(target->createTables({{must(schema::readCreateTables("CREATE TABLE t (id INT)"))[0]}}));
    const auto change = [&](const char* name, const char* value) {
        workload::Settings next = setup.settings;
        must(next.set(name, value));
        return target->change(next, *workload::findSetting(name));
    };
    must(change("innodb.dirty_limit", "60"));
    must(change("innodb.adaptive_flushing", "off"));
    must(change("innodb.dirty_low_water", "auto"));
    EXPECT_THAT(errorOf(change("innodb.io_capacity", "30K")),
                HasSubstr("is above innodb.io_capacity_max"));
    EXPECT_EQ(
        must(must(target->connect())
                 ->runSql("SELECT 1 FROM (SELECT 1) one WHERE @@innodb_max_dirty_pages_pct = 60 "
                          "AND NOT @@innodb_adaptive_flushing AND @@innodb_io_capacity = 500",
                          false))
            .rowCount,
        1U);

    results::TrialSummary trial{.target = "innodb"};
    target->describe(trial);
    EXPECT_EQ(trial.settingsInEffect.at("innodb.io_capacity"), "innodb_io_capacity=500");
    EXPECT_THAT(trial.notes, testing::IsSupersetOf(
                                 {HasSubstr("doublewrite buffer is off"),
                                  HasSubstr("flush method is fsync, where direct I/O is on")}));
    const auto dirty = [](const char* name, double level) {
        return testing::FieldsAre(results::Metric::DirtyPages, name, level);
    };
    EXPECT_THAT(trial.thresholds, AllOf(testing::Contains(dirty("dirty limit", 40.5)),
                                        testing::Contains(dirty("dirty limit, changed", 60))));
    EXPECT_THAT(must(targets::myCnfLines(trial)),
                AllOf(testing::IsSupersetOf({"innodb_doublewrite = OFF", "innodb_io_capacity = 500",
                                             "innodb_max_dirty_pages_pct = 40.5",
                                             "innodb_autoinc_lock_mode = 2"}),
                      testing::Each(Not(HasSubstr("monitor")))));
}

TEST_P(ServerKind, AUsersOneKeepsItsKnobsAndItsDisabledCountersAreAbsent) {
    using results::Metric;
    const UsersServer server;
    must(server.admin().execute("GRANT PROCESS ON *.* TO dba"));
    targets::TargetSetup setup{.server = must(targets::ServerAddress::parse(server.url()))};
    setup.server->password = "top secret";
    must(setup.settings.set("innodb.io_capacity", "777"));
    const auto target = must(must(targets::findTarget("innodb")).start(setup));
    writeHeavily(*target);
    const targets::Observation seen = target->observe();
    EXPECT_GT(seen.totals[Metric::PagesFlushed], 10);
    EXPECT_GT(seen.totals[Metric::WriteRate], seen.totals[Metric::LogWriteRate]);
    EXPECT_GE(seen.readings[Metric::HistoryLength], 0);
    EXPECT_FALSE(results::isKnown(seen.totals[Metric::FlushedAdaptive]));
    results::TrialSummary trial;
    target->describe(trial);
    EXPECT_THAT(trial.notes, testing::IsSupersetOf({HasSubstr("INNODB_METRICS are disabled"),
                                                    HasSubstr("where innodb.io_capacity is 777")}));
    EXPECT_THAT(
        asDba({"run", "iibench", "--server", server.url(), "--vary=innodb.doublewrite=on,off"})
            .errors,
        HasSubstr("innodb.doublewrite cannot be varied"));
}

TEST_P(ServerKind, ItsGlobalSettingsDoNotReachOurSessions) {
    const UsersServer server;
    targets::Connection admin = server.admin();
    must(admin.execute("SET GLOBAL TRANSACTION ISOLATION LEVEL SERIALIZABLE, READ ONLY"));
    must(admin.execute(
        "SET GLOBAL sql_select_limit = 1, GLOBAL max_join_size = 2, GLOBAL sql_safe_updates = 1, "
        "GLOBAL autocommit = 0, GLOBAL sql_mode = 'ANSI', GLOBAL completion_type = 'RELEASE', "
        "GLOBAL group_concat_max_len = 4, GLOBAL auto_increment_increment = 7, GLOBAL "
        "max_error_count = 0 /*!50708 , GLOBAL max_execution_time = 50 */ "
        "/*M! , GLOBAL max_statement_time = 0.05 */"));

    targets::ServerAddress address = must(targets::ServerAddress::parse(server.url()));
    address.password = "top secret";
    auto session = must(targets::Connection::open(address));
    EXPECT_THAT(must(session.query("SELECT SLEEP(0.2), @@auto_increment_increment"))[0],
                ElementsAre("0", "1"));
    EXPECT_EQ(must(session.query("SHOW VARIABLES LIKE 't%\\_isolation'")).at(0)[1],
              "REPEATABLE-READ");
    EXPECT_FALSE(session.stream("SELECT a * 9000000000000000000 FROM (SELECT 0 a UNION SELECT 2) t",
                                [](const auto&) { return true; }));

    box.write("all.toml", R"(format = 1
schema = 'CREATE TABLE t (id INT PRIMARY KEY, v INT NOT NULL)'
[operations]
fill = { type = 'insert' }
[[phases]]
name = 'load'
main = true
times = 300
mix = { fill = 1 }
[[phases]]
name = 'change'
sql = 'UPDATE t SET v = 12345'
[[phases]]
name = 'ask'
sql = 'SELECT length(group_concat(v)) FROM t GROUP BY id % 2'
)");
    const Outcome outcome =
        asDba({"run", "all.toml", "--trust", "--json", "--server", server.url()});
    ASSERT_EQ(outcome.end, status(0)) << outcome.errors;
    const Json run = Json::parse(outcome.output);
    EXPECT_EQ(run["equal_contents"], true);
    EXPECT_EQ(run["equal_answers"], true);
    EXPECT_THAT(run["trials"][1]["notes"].dump(),
                HasSubstr("is SERIALIZABLE, but Fernbench's sessions use REPEATABLE-READ"));
}

TEST_P(ServerKind, ItsNotesAreTrueAndItNeedsNoNamedLocksOrScansOfManyTablespaces) {
    const UsersServer server;
    targets::Connection admin = server.admin();
    must(admin.execute("GRANT PROCESS, RELOAD, SELECT ON *.* TO dba"));
    const bool isMySql =
        !must(admin.query("SELECT 1 FROM DUAL WHERE @@version NOT LIKE '%Maria%'")).empty();
    // Its files are of 32 MiB, and MySQL has two.
    EXPECT_THAT(asDba({"servers", server.url()}).output,
                AllOf(HasSubstr(isMySql ? "Its redo log is 64.0 MiB" : "Its redo log is 32.0 MiB"),
                      Not(HasSubstr("Without")), Not(HasSubstr("method is ,"))));

    must(admin.execute("SET GLOBAL innodb_flush_log_at_trx_commit = 0"));
    must(
        admin.execute("CREATE TABLE fernbench_mine.t (a INT) PARTITION BY HASH(a) PARTITIONS 201"));
    Relay cluster({server.port()}, "_LOCK");
    const Json trial = trialOn(cluster.url(), {"run", "rollup", "--duration=3s"});
    EXPECT_EQ(cluster.timesSent("GET_LOCK"), 1U);
    EXPECT_EQ(cluster.timesSent("TABLESPACES"), 1 + trial["phases"].size());
    EXPECT_GT(trial["phases"].back()["disk_bytes"], 0);
    EXPECT_THAT(trial["notes"].dump(), HasSubstr("read only after each phase"));
    EXPECT_THAT(server.schemas(), ElementsAre("fernbench_mine"));

    must(admin.execute("CREATE DATABASE fernbench_0123456789abcdef"));
    const Words clean{"clean", "--server", cluster.url(), "--yes"};
    must(admin.execute("USE fernbench_0123456789abcdef"));
    EXPECT_THAT(asDba(clean).output, HasSubstr("Nothing is left"));
    must(admin.execute("USE fernbench_mine"));
    EXPECT_THAT(asDba(clean).output, HasSubstr("Removed the schema"));
}

TEST_P(ServerKind, EachTlsModeChecksWhatItSays) {
    // MySQL makes a certificate for itself, which names no host.
    const bool isOwn = GetParam() == "MySQL";
    const UsersServer server(isOwn ? "" : "DNS:elsewhere.invalid");
    const std::string authority = isOwn ? server.ownAuthority() : server.authority();
    must(server.admin().execute("SET GLOBAL require_secure_transport = ON"));
    const auto told = [&](const std::string& options) {
        const Outcome outcome = asDba({"servers", server.url() + options});
        return outcome.output + outcome.errors;
    };
    EXPECT_THAT(told("?tls=off"), HasSubstr("cannot connect"));
    EXPECT_THAT(told("?ssl-mode=REQUIRED"), HasSubstr("with a certificate that was not checked"));
    EXPECT_THAT(told("?ssl-mode=VERIFY_CA&ssl-ca=" + authority),
                HasSubstr("with a certificate from the named authority"));
    EXPECT_THAT(told("?ssl-mode=VERIFY_CA"), HasSubstr("needs the file of an authority"));
    ASSERT_EQ(box.run({"openssl", "req", "-x509", "-nodes", "-newkey", "rsa:2048", "-keyout",
                       "other.key", "-out", "other.pem", "-subj", "/CN=other"})
                  .end,
              status(0));
    EXPECT_THAT(told("?ssl-mode=VERIFY_CA&ssl-ca=other.pem"), HasSubstr("does not pass"));
    EXPECT_THAT(told("?ssl-mode=VERIFY_IDENTITY&ssl-ca=" + authority),
                AllOf(HasSubstr("cannot connect"), HasSubstr("VERIFY_CA, which checks no name")));

    box.write("tls.cnf", fmt::format("[client]\nuser=dba\nhost=127.0.0.1\nport={}\nssl-mode = "
                                     "verify_ca\nssl-ca={}\n",
                                     server.port(), authority));
    EXPECT_THAT(asDba({"servers", "tls.cnf", "--save=prod"}).output, HasSubstr("Saved as prod"));
    EXPECT_EQ(trialOn("prod", {"run", "rollup", "--rows=99"})["status"], "finished");
}

INSTANTIATE_TEST_SUITE_P(Each, ServerKind, testing::Values("Installed", "MySQL"),
                         [](const auto& each) { return each.param; });

TEST_F(CommandLine, NoTlsModeSendsItsLoginToAServerWithoutTls) {
    const UsersServer first("IP:127.0.0.1");
    const UsersServer second("IP:127.0.0.1");
    const auto tried = [&](const std::string& url) {
        return box.run({"MYSQL_PWD=top secret", program, "servers", url});
    };
    const Relay both({first.port(), second.port()});
    EXPECT_THAT(tried(both.url() + "?ssl-mode=REQUIRED").output, HasSubstr("over TLS"));

    const UsersServer plain;
    if (std::filesystem::exists(plain.ownAuthority())) {
        GTEST_SKIP() << "this server always offers TLS";
    }
    for (const std::string mode : {"REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY"}) {
        // In the second, the look at the certificate meets one server, and the login the other.
        for (const std::vector<int>& ports :
             {std::vector{plain.port()}, std::vector{first.port(), plain.port()}}) {
            Relay relay(ports);
            const Outcome outcome = tried(
                fmt::format("{}?ssl-mode={}&ssl-ca={}", relay.url(), mode, first.authority()));
            EXPECT_EQ(relay.timesSent({"dba\0", 4}), 0U) << mode;
            EXPECT_TRUE(ports.size() > 1 || outcome.end != status(0)) << mode;
        }
    }
}

TEST_F(CommandLine, ARowThatChangedAfterTheSnapshotIsAConflictToTryAgain) {
    const Json trial = json({"run", "oltp-read-write", "--target=innodb", "--rows=400",
                             "--set=threads=8", "--set=server.loose_innodb_snapshot_isolation=ON",
                             "--trust", smallRedoLog})["trials"][0];
    EXPECT_EQ(trial["status"], "finished");
    if (trial["server_variables"].contains("innodb_snapshot_isolation")) {
        EXPECT_GT(trial["phases"].back()["transactions"]["failures"], 0);
    }
}

} // namespace
} // namespace fernbench::test
