// `fernbench replay`, on what a real server has logged and on logs that are written for a purpose.
#include "engine/base/text.h"
#include "tests/app/command_line.h"
#include "tests/app/server_dump.h"
#include "tests/support/users_server.h"
#include "tests/support/written_log.h"

#include <filesystem>

namespace fernbench::test {
namespace {

constexpr auto accountsDump = R"(
    CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL, owner VARCHAR(40));
    INSERT INTO accounts VALUES (1, 100, 'a'), (2, 100, 'b'), (3, 100, 'c');)";

class Replaying : public CommandLine {
protected:
    Replaying() { box.write("shop.sql", accountsDump); }

    /// Of `log` on `shop.sql`.
    Words replayWith(const Words& more) const {
        Words words{"replay", box.write("slow.log", log.text), "--schema", "shop.sql",
                    smallRedoLog};
        words.insert(words.end(), more.begin(), more.end());
        return words;
    }

    std::string keptRows(const std::string& query) const {
        const Outcome outcome = fernbench({"sql", "kept", query, "--dialect=mysql"});
        EXPECT_EQ(outcome.end, status(0)) << outcome.errors;
        return outcome.output.substr(outcome.output.find('\n') + 1);
    }

    static int sumOf(const Json& trial, const char* figure) {
        int sum = 0;
        for (const Json& one : trial["classes"]) {
            sum += one[figure].get<int>();
        }
        return sum;
    }

    static Json classOf(const Json& trial, std::string_view start) {
        for (const Json& one : trial["classes"]) {
            if (one["fingerprint"].get<std::string>().starts_with(start)) {
                return one;
            }
        }
        return {};
    }

    WrittenLog log;
};

constexpr std::array loggedShop{
    "CREATE DATABASE shop CHARACTER SET utf8mb4",
    "USE shop",
    "CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(40), photo BLOB, credit "
    "DECIMAL(12, 2) NOT NULL DEFAULT 0)",
    "CREATE TABLE orders (id BIGINT AUTO_INCREMENT PRIMARY KEY, customer INT NOT NULL, note TEXT, "
    "placed DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP, FOREIGN KEY (customer) REFERENCES "
    "customers (id))",
    "CREATE VIEW rich AS SELECT id FROM customers WHERE credit > 10",
    "CREATE TRIGGER idle BEFORE DELETE ON customers FOR EACH ROW BEGIN SET @a = 1; SET @b = ';'; "
    "END",
    R"(INSERT INTO customers VALUES (0, 'Zoë 😀', x'00ff5c273b0a', 5), (1, 'a;\n#b', NULL, 7))"};

void shopTraffic(targets::Connection first, targets::Connection second) {
    // A server logs a statement after its reply, so only the next reply shows that it has.
    const auto awaitLog = [](targets::Connection& one) { must(one.query("SELECT 1")); };
    must(first.execute("USE shop"));
    must(second.execute("USE shop"));
    must(second.execute("SET autocommit = 0"));
    for (int i = 2; i < 40; ++i) {
        must(first.execute(fmt::format("INSERT INTO shop.customers (id, name) VALUES ({0}, "
                                       "'né {0};\n# not a comment')",
                                       i)));
        awaitLog(first);
        must(second.execute(
            fmt::format("INSERT INTO orders (customer, note) VALUES ({}, NOW())", i - 1)));
        must(second.execute("UPDATE customers SET credit = credit * 1.5 + LAST_INSERT_ID()"
                            " WHERE id < 2"));
        must(second.execute(i % 5 == 0 ? "ROLLBACK" : "COMMIT"));
        awaitLog(second);
        must(first.query("SELECT customer, count(*) FROM orders GROUP BY customer"));
    }
    must(first.execute("DELETE FROM orders WHERE id % 7 = 0"));
    awaitLog(first);
    must(second.execute("DELETE FROM orders")); // It is never committed.
    awaitLog(second);
}

TEST_F(Replaying, ASerialReplayOfARealServersLogsEndsWithThatServersRows) {
    const UsersServer server;
    targets::Connection admin = server.admin();
    for (const char* statement : loggedShop) {
        must(admin.execute(statement));
    }
    box.write("shop.sql", dumpOf(server, box, {"--databases", "shop"}));
    targets::Connection first = server.admin();
    targets::Connection second = server.admin();
    for (targets::Connection* one : {&first, &second}) {
        // With a clock that stands, no statement ends in a later second than it began.
        must(one->execute("SET long_query_time = 0, slow_query_log = ON, timestamp = 1600000000"));
    }
    must(
        admin.execute(fmt::format("SET GLOBAL slow_query_log_file = '{}', general_log_file = '{}', "
                                  "slow_query_log = ON, general_log = ON",
                                  box / "slow.log", box / "general.log")));
    shopTraffic(std::move(first), std::move(second));
    must(admin.execute("SET GLOBAL slow_query_log = OFF, general_log = OFF"));

    // The general log does not tell a session's clock.
    for (const auto& [file, columns] : {std::pair("slow.log", "id, customer, note, placed"),
                                        std::pair("general.log", "id, customer")}) {
        const Json run = json({"replay", file, "--schema=shop.sql", "--speed=serial", "--keep=kept",
                               "--target=ft,innodb", smallRedoLog});
        EXPECT_EQ(run["equal_contents"], true) << run.dump(1);
        EXPECT_EQ(run["equal_answers"], true) << run.dump(1);
        for (const Json& trial : run["trials"]) {
            EXPECT_EQ(sumOf(trial, "errors"), 0) << trial["classes"];
            EXPECT_EQ(classOf(trial, "update customers")["count"], 38);
            EXPECT_THAT(classOf(trial, "update customers")["plan"].dump(), HasSubstr("PRIMARY"));
        }
        EXPECT_THAT(run.dump(), AllOf(HasSubstr("views were left out: rich"),
                                      HasSubstr("triggers were left out: idle"),
                                      HasSubstr("It changed the definition of orders")));
        for (const std::string& query :
             {fmt::format("SELECT md5(concat_ws(',', {})) FROM orders ORDER BY id", columns),
              "SELECT md5(concat_ws(',', id, hex(name), hex(photo), credit)) FROM customers "
              "ORDER BY id"s}) {
            std::string theirs;
            for (const auto& row : must(admin.query(query))) {
                theirs += row.at(0).value_or("") + "\n";
            }
            EXPECT_EQ(keptRows(query), theirs) << file << ": " << query;
        }
        std::filesystem::remove_all(box / "kept");
    }
    const Json served =
        json({"replay", "slow.log", "--schema=shop.sql", "--speed=serial", "--target=ft,ft-sql"});
    EXPECT_EQ(served["equal_contents"], true) << served.dump(1);
}

TEST_F(Replaying, HostileStatementsStayInsideTheRunsSchema) {
    const UsersServer server;
    targets::Connection admin = server.admin();
    must(admin.execute("CREATE DATABASE victim"));
    must(admin.execute("CREATE TABLE victim.t (n INT) SELECT 1 AS n"));
    must(admin.execute("GRANT ALL ON *.* TO dba WITH GRANT OPTION"));
    const auto state = [&] {
        return must(admin.query("SELECT (SELECT group_concat(n) FROM victim.t), @@max_connections, "
                                "(SELECT count(*) FROM mysql.user), "
                                "(SELECT count(*) FROM information_schema.schemata), "
                                "(SELECT count(*) FROM information_schema.tables)"));
    };
    const auto before = state();
    const Words hostile{
        "DROP DATABASE victim",
        "CREATE DATABASE more",
        "DELETE FROM `victim` . t",
        "/*!50000 UPDATE victim.t SET n = 2 */",
        "UPDATE accounts, victim.t SET n = 3",
        "SELECT 1; DROP TABLE victim.t",
        "RENAME TABLE accounts TO victim.moved",
        "PREPARE p FROM 'DROP TABLE victim.t'",
        "EXECUTE p",
        "CREATE USER thief",
        "SET GLOBAL max_connections = 11",
        fmt::format("SELECT 1 INTO OUTFILE '{}'", box / "leak"),
        fmt::format("UPDATE accounts SET owner = LOAD_FILE('{}')", box / "shop.sql"),
        "SHUTDOWN"};
    for (const std::string& statement : hostile) {
        log.add(1, statement);
    }
    log.add(1, "UPDATE shop.accounts SET balance = 1");
    log.schema = "victim";
    log.add(2, "DELETE FROM t");
    box.write("shop.sql", accountsDump + "DROP TABLE victim.t; USE victim; DROP TABLE t;"s);

    const Json trial = json(replayWith({"--target=innodb", "--database=shop", "--server",
                                        server.url("dba:top%20secret")}))["trials"][0];
    EXPECT_EQ(sumOf(trial, "left_out"), std::ssize(hostile) + 1) << trial["classes"];
    EXPECT_EQ(sumOf(trial, "succeeded"), 1);
    EXPECT_EQ(state(), before);
    EXPECT_FALSE(std::filesystem::exists(box / "leak"));
}

TEST_F(Replaying, NoLiteralOfTheLogIsInAnyOutputOrStoredFile) {
    for (const char* statement :
         {"UPDATE accounts SET owner = 'Zq7Zq7' /* Zq7Zq7 */ WHERE id = 1 OR balance = 86753091",
          "INSERT INTO accounts VALUES (86753091, 1, 'a'), (86753091, 1, \"Zq7Zq7\")",
          "INSERT INTO accounts VALUES (9, 'Zq7Zq7', 'a')", "SELECT 'Zq7Zq7' FROM FROM",
          "SELECT * FROM (SELECT 'Zq7Zq7' FROM accounts) d WHERE 86753091",
          "SELECT json_extract(owner, '$.Zq7Zq7') FROM accounts", "SET time_zone = 'Zq7Zq7'",
          "CREATE USER u IDENTIFIED BY 'Zq7Zq7'"}) {
        log.add(1, statement);
    }
    const Outcome outcome =
        fernbench(replayWith({"--target=ft,innodb", "--speed=serial", "--history=h.sqlite"}));
    ASSERT_EQ(outcome.end, status(0)) << outcome.errors;
    EXPECT_THAT(outcome.errors, HasSubstr("InnoDB can run 87.5% of the log's 8 statements"));
    std::string all = outcome.output + outcome.errors + contentsOf(box / "h.sqlite");
    for (const std::string name : {"r.json", "r.html", "r.csv", "r.fernrun"}) {
        ASSERT_EQ(fernbench({"export", "last", "--out", name, "--history=h.sqlite"}).end,
                  status(0));
        all += contentsOf(box / name);
    }
    EXPECT_THAT(contentsOf(box / "r.json"), HasSubstr("update accounts set owner = ?"));
    EXPECT_EQ(lowered(all).find("zq7zq7"), std::string::npos);
    EXPECT_EQ(all.find("86753091"), std::string::npos);
    EXPECT_TRUE(box.isClean());
}

TEST_F(Replaying, ASerialReplayPutsABlockedStatementAsideAndEndsADeadlock) {
    for (int i = 0; i < 100; ++i) { // In a general log's order, where a waiter comes first.
        log.add(1, "BEGIN").add(1, "UPDATE accounts SET balance = balance + 1 WHERE id = 1");
        log.add(2, "UPDATE accounts SET balance = balance * 2 % 1000 WHERE id = 1");
        log.add(1, "UPDATE accounts SET balance = balance + 2 WHERE id = 1").add(1, "COMMIT");
    }
    log.add(1, "BEGIN").add(1, "UPDATE accounts SET balance = 1 WHERE id = 2");
    log.add(2, "BEGIN").add(2, "UPDATE accounts SET balance = 2 WHERE id = 3");
    log.add(1, "UPDATE accounts SET balance = 1 WHERE id = 3");
    log.add(2, "UPDATE accounts SET balance = 2 WHERE id = 2");
    log.add(2, "ROLLBACK").add(1, "COMMIT");
    const Json run = json(replayWith({"--target=ft,innodb", "--speed=serial", "--keep=kept"}));
    EXPECT_EQ(run["equal_contents"], true);
    for (const Json& trial : run["trials"]) {
        EXPECT_EQ(sumOf(trial, "errors"), 1);
        EXPECT_EQ(sumOf(trial, "count"), 508);
    }
    int balance = 100;
    for (int i = 0; i < 100; ++i) {
        balance = (balance + 3) * 2 % 1000;
    }
    EXPECT_EQ(keptRows("SELECT balance FROM accounts ORDER BY id"),
              fmt::format("{}\n1\n1\n", balance));
}

TEST_F(Replaying, AConnectionThatEndsBlockedDoesNotDelayTheNext) {
    log.add(1, "BEGIN").add(1, "UPDATE accounts SET balance = 1 WHERE id = 1");
    log.add(2, "UPDATE accounts SET balance = balance + 2 WHERE id = 1");
    log.add(3, "UPDATE accounts SET balance = 5 WHERE id = 2");
    log.add(1, "UPDATE accounts SET balance = balance * 2 WHERE id = 2").add(1, "COMMIT");
    const Json trial =
        json(replayWith({"--target=ft", "--speed=serial", "--keep=kept"}))["trials"][0];
    EXPECT_EQ(keptRows("SELECT balance FROM accounts ORDER BY id"), "3\n10\n100\n");
    EXPECT_THAT(trial.dump(), HasSubstr(R"("attempts":3,"commits":3,"failures":0,)"));
    EXPECT_EQ(trial["logical_bytes"], 3 * (4 + 4 + 1));
    EXPECT_TRUE(trial["settings"].contains("memory"));
    EXPECT_FALSE(trial["settings"].contains("threads"));

    // With no session to spare, it waits.
    const Json few = json(replayWith({"--target=ft", "--speed=serial", "--set=connections=2"}));
    EXPECT_EQ(sumOf(few["trials"][0], "succeeded"), 6);
}

TEST_F(Replaying, FlatOutEachTransactionCommitsWholeThoughTheyDeadlock) {
    for (int i = 0; i < 60; ++i) {
        for (const int from : {1, 2}) {
            log.add(from, "BEGIN");
            log.add(from, fmt::format("UPDATE accounts SET balance = balance - {0} WHERE id = {0}",
                                      from));
            log.add(from, fmt::format("UPDATE accounts SET balance = balance + {} WHERE id = {}",
                                      from, 3 - from));
            log.add(from, "COMMIT");
        }
    }
    log.add(3, "BEGIN").add(3, "UPDATE accounts SET balance = 0"); // Its connection just ends.
    log.add(4, "UPDATE accounts SET balance = 7 WHERE id = 3");
    const Json run =
        json(replayWith({"--target=ft,innodb", "--keep=kept", "--set=durability=none"}));
    EXPECT_TRUE(run["equal_contents"].is_null());
    for (const Json& trial : run["trials"]) {
        EXPECT_EQ(sumOf(trial, "succeeded"), 483) << trial["classes"];
    }
    EXPECT_EQ(keptRows("SELECT balance FROM accounts ORDER BY id"), "160\n40\n7\n");
}

TEST_F(Replaying, TheLogsClockAndIdsAreAppliedAndItsPaceIsKept) {
    box.write("shop.sql", "CREATE TABLE visits (id INT AUTO_INCREMENT PRIMARY KEY, at DATETIME)");
    log.add(1, "INSERT INTO visits (at) VALUES (NOW())", "insert_id=41,");
    log.second += 10;
    log.add(2, "INSERT INTO visits VALUES (LAST_INSERT_ID() + 1, NOW())", "last_insert_id=76,");
    const Json trial = json(replayWith({"--target=ft", "--speed=20", "--keep=kept"}))["trials"][0];
    EXPECT_GE(trial["seconds"], 0.5);
    EXPECT_EQ(trial["rows"], 2);
    EXPECT_EQ(keptRows("SELECT * FROM visits"), "41,2023-11-14 22:13:20\n77,2023-11-14 22:13:30\n");
}

TEST_F(Replaying, OtherAnswersAreAFindingAndNoFailure) {
    log.add(1, "SELECT id FROM accounts WHERE owner = 'A'").add(1, "SELECT RAND()");
    log.add(1, "UPDATE accounts a, accounts b SET a.balance = 0 WHERE a.id = b.id + 1");
    const Json run = json(replayWith({"--target=ft,innodb", "--speed=serial"}));
    EXPECT_EQ(run["equal_answers"], false);
    EXPECT_EQ(run["equal_contents"], false);
    EXPECT_EQ(classOf(run["trials"][0], "update")["errors_by_number"]["1235"], 1);
    EXPECT_EQ(classOf(run["trials"][0], "select id")["answers_differ"], true);
    EXPECT_TRUE(classOf(run["trials"][0], "select rand")["answers_differ"].is_null());
    EXPECT_NEAR(run["replay"]["coverage"]["ft"].get<double>(), 2.0 / 3, 1e-9);
    EXPECT_EQ(run["replay"]["coverage"]["innodb"], 1);
}

TEST_F(Replaying, AWriteToAnotherTableDoesNotExcuseOtherRows) {
    box.write("shop.sql", accountsDump + "CREATE TABLE visits (id INT PRIMARY KEY);"s);
    log.add(1, "REPLACE INTO visits VALUES (1)");
    log.add(1, "UPDATE accounts SET balance = 0 WHERE owner = 'A'");
    const Outcome outcome = fernbench(replayWith({"--target=ft,innodb", "--speed=serial"}));
    EXPECT_EQ(outcome.end, status(1)) << outcome.errors;
    EXPECT_THAT(outcome.output + outcome.errors, Not(HasSubstr("AUTO_INCREMENT numbers")));
}

TEST_F(Replaying, TheShareThatCanBeRunNamesTheEntriesThatCouldNotBeRead) {
    log.add(1, "SELECT 1").add(1, "SELECT \x01").add(1, "SELECT 2");
    EXPECT_THAT(fernbench(replayWith({"--target=null"})).errors,
                HasSubstr("2 statements, apart from 1 entry that could not be read."));
}

TEST_F(Replaying, ARollbackIsNoCommit) {
    log.add(1, "BEGIN").add(1, "DELETE FROM accounts").add(1, "ROLLBACK").add(1, "ROLLBACK");
    log.add(1, "BEGIN").add(1, "DELETE FROM accounts").add(1, "COMMIT");
    const Json trial = json(replayWith({"--target=ft", "--speed=serial"}))["trials"][0];
    EXPECT_THAT(trial.dump(), HasSubstr(R"("attempts":2,"commits":1,"failures":1,)"));
}

TEST_F(Replaying, ATableThatOnlyOurEngineLacksCountsOnlyAgainstIt) {
    box.write("shop.sql", accountsDump + "CREATE TABLE flags (n BIT(3));"s);
    log.add(1, "SELECT * FROM accounts").add(1, "SELECT * FROM flags").add(1, "SELECT * FROM gone");
    log.add(1, "CREATE TEMPORARY TABLE own (n INT)").add(1, "SELECT * FROM own");
    const Json run = json(replayWith({"--target=ft,null"}));
    EXPECT_EQ(run["replay"]["coverage"], (Json{{"ft", 0.2}, {"null", 0.8}}));
    EXPECT_THAT(run["trials"][0]["notes"].dump(), HasSubstr("CREATE TABLE at flags"));
}

TEST_F(Replaying, AReplayIsSweptAndRepeatedUntilItsLogChanges) {
    log.add(1, "SELECT 1");
    const Json swept = json(replayWith({"--target=ft", "--vary=speed=serial,max", "--repeat=1"}));
    EXPECT_EQ(swept["trials"].size(), 2U);
    EXPECT_EQ(json({"repeat", "last"})["trials"].size(), 2U);
    std::filesystem::rename(box / "slow.log", box / "moved.log");
    log.text.replace(log.text.find("SELECT 1"), 8, "SELECT 2");
    box.write("slow.log", log.text);
    const Outcome changed = fernbench({"repeat", "last"});
    EXPECT_EQ(changed.end, status(2));
    EXPECT_THAT(changed.errors, HasSubstr("slow.log has changed"));
    EXPECT_EQ(json({"repeat", "last", "--log=moved.log"})["trials"].size(), 2U);
}

TEST_F(Replaying, SomeoneElsesProfileOrBundleOpensNoFileWithoutConsent) {
    log.add(1, "SELECT 1");
    box.write("theirs.toml", fernbench(replayWith({"--print-profile"})).output);
    EXPECT_EQ(json({"run", "theirs.toml", "--target=ft", "--trust"})["trials"][0]["rows"], 1);
    ASSERT_EQ(fernbench({"export", "last", "--out", "theirs.fernrun"}).end, status(0));
    std::filesystem::remove(box / "shop.sql"); // An attempt to open it would be the error.
    for (const char* source : {"theirs.toml", "theirs.fernrun"}) {
        const Outcome refused = fernbench({"run", source, "--target=ft"});
        EXPECT_EQ(refused.end, status(2));
        EXPECT_THAT(refused.errors, AllOf(HasSubstr("reads and runs"), HasSubstr("add --trust")));
    }
}

TEST_F(Replaying, WrongInputIsRefusedBeforeAnyTrial) {
    log.add(1, "SELECT 1");
    for (const auto& [option, cause] :
         TextPairs{{"--speed=fast", "serial, max, or a factor"},
                   {"--speed=0", "serial, max, or a factor"},
                   {"--set=threads=4", "threads does not apply to a replay"},
                   {"--set=connections=0", "from 1 to"},
                   {"--database=nowhere", "no database 'nowhere'"}}) {
        const Outcome outcome = fernbench(replayWith({option}));
        EXPECT_EQ(outcome.end, status(2)) << option;
        EXPECT_THAT(outcome.errors, HasSubstr(cause));
    }
}

TEST_F(Replaying, AStopEndsALongStatementAndALongPause) {
    log.add(1, "SELECT 1");
    log.second += 1;
    log.add(1, "SELECT SLEEP(3000)");
    log.second += 5000;
    log.add(2, "SELECT 2");
    Words words = replayWith({"--target=ft", "--speed=10", "--json"});
    words.insert(words.begin(), program);
    const auto process = box.start(words);
    ASSERT_TRUE(eventually([&] {
        const Json run =
            Json::parse(fernbench({"export", "last", "--out", "r.json"}).end == status(0)
                            ? contentsOf(box / "r.json")
                            : "null");
        return !run.is_null() && run["trials"][0]["rows"] == 1;
    }));
    ::kill(process->id(), SIGINT);
    EXPECT_EQ(box.finish(*process).end, status(130));
    EXPECT_TRUE(box.isClean());
}

} // namespace
} // namespace fernbench::test
