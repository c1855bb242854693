// `fernbench profiles LOG --schema DUMP.sql`, on what a real server has logged.
#include "harness/workload/generators/random.h"
#include "tests/app/command_line.h"
#include "tests/app/server_dump.h"
#include "tests/support/users_server.h"
#include "tests/support/written_log.h"

namespace fernbench::test {
namespace {

class Inferring : public CommandLine {};

constexpr std::array loggedBank{
    "CREATE DATABASE bank",
    "USE bank",
    "CREATE TABLE holders (id INT PRIMARY KEY, login VARCHAR(30) NOT NULL UNIQUE, plan "
    "ENUM('basic', 'gold') NOT NULL, balance DECIMAL(12, 2) NOT NULL)",
    "CREATE TABLE payments (id BIGINT AUTO_INCREMENT PRIMARY KEY, holder INT NOT NULL, amount "
    "DECIMAL(8, 2) NOT NULL, memo VARCHAR(80) NOT NULL, made DATETIME NOT NULL DEFAULT "
    "CURRENT_TIMESTAMP, FOREIGN KEY (holder) REFERENCES holders (id))",
    "INSERT INTO holders WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < "
    "400) SELECT i, concat('private', i), IF(i % 4, 'basic', 'gold'), 1000 FROM n",
    "INSERT INTO payments (holder, amount, memo) SELECT id, id / 4, 'private memo' FROM holders"};

void bankTraffic(const UsersServer& server) {
    targets::Connection teller = server.admin();
    targets::Connection website = server.admin();
    must(teller.execute("USE bank"));
    must(website.execute("USE bank"));
    workload::Random random(1);
    for (int i = 0; i < 150; ++i) {
        const std::uint64_t holder = 1 + random.zipfian(400);
        const double amount = static_cast<double>(1 + random.uniform(9999)) / 100;
        must(teller.execute("START TRANSACTION"));
        must(teller.query(
            fmt::format("SELECT balance FROM holders WHERE id = {} FOR UPDATE", holder)));
        for (int visit = 0; visit < 3; ++visit) {
            must(website.query(fmt::format("SELECT id FROM bank.holders WHERE login = 'private{}'",
                                           1 + random.uniform(500))));
        }
        must(teller.execute(fmt::format(
            "UPDATE holders SET balance = balance - {:.2f} WHERE id = {}", amount, holder)));
        must(teller.execute(fmt::format(
            "INSERT INTO payments (holder, amount, memo) VALUES ({}, {:.2f}, 'private {}')", holder,
            amount, i)));
        must(teller.execute(i % 10 == 0 ? "ROLLBACK" : "COMMIT"));
        must(website.query(fmt::format(
            "SELECT h.id, sum(amount) FROM holders h JOIN payments p ON p.holder = h.id WHERE h.id "
            "IN "
            "({}, {}) AND plan = 'gold' AND made > '2001-01-01' GROUP BY h.id ORDER BY 1 LIMIT 5",
            1 + random.uniform(400), 1 + random.uniform(400))));
    }
}

TEST_F(Inferring, TheProfileOfRealTrafficRunsWithTheLogsSharesBesideTheReplay) {
    const UsersServer server;
    targets::Connection admin = server.admin();
    for (const char* statement : loggedBank) {
        must(admin.execute(statement));
    }
    box.write("bank.sql", dumpOf(server, box, {"bank"}));
    must(admin.execute(fmt::format("SET GLOBAL slow_query_log_file = '{}', long_query_time = 0, "
                                   "slow_query_log = ON",
                                   box / "slow.log")));
    bankTraffic(server);
    must(admin.execute("SET GLOBAL slow_query_log = OFF"));

    const Outcome inferred = fernbench({"profiles", "slow.log", "--schema", "bank.sql"});
    ASSERT_EQ(inferred.end, status(0)) << inferred.errors;
    EXPECT_THAT(inferred.output + inferred.errors, Not(HasSubstr("private")));
    box.write("bank.toml", inferred.output);
    json({"replay", "slow.log", "--schema=bank.sql", "--target=ft"});
    const Json run =
        json({"run", "bank.toml", "--set=scale=10", "--target=ft,innodb", smallRedoLog});

    const Json& likeness = run["likeness"];
    EXPECT_EQ(likeness["replay_run"], 1);
    EXPECT_LT(likeness["mix_distance"], 0.01) << likeness.dump(1) << inferred.output;
    ASSERT_GE(likeness["classes"].size(), 5);
    for (const Json& one : likeness["classes"]) {
        if (one["log_share"] < 0.1) {
            continue;
        }
        EXPECT_NEAR(one["share"].get<double>(), one["log_share"].get<double>(), 0.01) << one;
        for (const Json& median : one["p50_ms"]) {
            EXPECT_GT(median["here"], 0) << one;
            EXPECT_EQ(median["replay"].is_number(), median["target"] == "ft") << one;
        }
    }
}

TEST_F(Inferring, ALogNeedsItsDumpAndADumpItsLog) {
    box.write("slow.log", WrittenLog().add(1, "SELECT 1").text);
    box.write("t.sql", "CREATE TABLE t (n INT);");
    for (const auto& [words, cause] :
         {std::pair(Words{"profiles", "slow.log"}, "name a dump of its tables with --schema"),
          std::pair(Words{"profiles", "--schema=t.sql"}, "--schema requires NAME"),
          std::pair(Words{"profiles", "t.sql", "--schema=slow.log"}, "t.sql")}) {
        const Outcome outcome = fernbench(words);
        EXPECT_EQ(outcome.end, status(2));
        EXPECT_THAT(outcome.errors, HasSubstr(cause));
        EXPECT_EQ(outcome.output, "");
    }
}

} // namespace
} // namespace fernbench::test
