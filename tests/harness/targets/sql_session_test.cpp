// Raw sessions, on real servers and in the process.
#include "engine/schema/create_table.h"
#include "harness/targets/ft/statement_judge.h"
#include "tests/harness/targets/sql_target_test.h"
#include "tests/support/sandbox.h"

#include <future>

namespace fernbench::test {
namespace {

using targets::SqlReply;
using testing::IsEmpty;

/// As MySQL 8 dumps it, but for a collation that only MariaDB has in the second table.
const Lines shopDump{
    "/*!40014 SET FOREIGN_KEY_CHECKS=0 */", "DROP TABLE IF EXISTS `orders`",
    // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): long statements span lines.
    "CREATE TABLE `orders` (`id` int NOT NULL AUTO_INCREMENT, `customer` int, `price` "
    "decimal(8,2), `weight` double, `day` date, `note` varchar(20), `seal` blob, PRIMARY KEY "
    "(`id`), KEY `by_customer` (`customer`)) ENGINE=MyISAM AUTO_INCREMENT=3 DEFAULT "
    "CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=FIXED",
    "CREATE TABLE `tägs` (`name` varchar(9) COLLATE utf8mb4_uca1400_ai_ci)",
    "INSERT INTO `orders` VALUES (1,7,10.50,0.1,'2024-02-29','it\\'s é',_binary 'a\0\xff\\\\'),"
    "(2,8,NULL,0.2,NULL,'',NULL)"s,
    "/*!40014 SET FOREIGN_KEY_CHECKS=1 */"};

void expectUsualDialectAndUnharmedBytes(const SqlTarget& on) {
    EXPECT_THAT(on.ask("SELECT \"a\\tb\", 1 || 0, 1 / 3"), ElementsAre("a\tb|1|0.3333"));
    EXPECT_THAT(on.ask("SELECT seal, note FROM orders WHERE id = 1"),
                ElementsAre("a\0\xff\\|it's é"s));
    on.run({"INSERT INTO orders (id, customer) VALUES (0, 9)"});
    EXPECT_THAT(on.ask("SELECT ROW_COUNT(), LAST_INSERT_ID()"), ElementsAre("1|3"));
    EXPECT_EQ(must(on.session->send("UPDATE orders SET customer = 8 WHERE id > 1")).rows, 1U);
    on.run({"SET NAMES latin1"});
    EXPECT_THAT(on.ask("SELECT note FROM orders WHERE note = 'it''s \xe9'"),
                ElementsAre("it's \xe9"));
    on.run({"SET NAMES utf8mb4"});
}

void expectRefusalsWithoutLiterals(const SqlTarget& on) {
    const SqlReply twice = must(on.session->send("INSERT INTO orders (id) VALUES (2)"));
    EXPECT_EQ(twice.reason(), "duplicate key (1062)");
    EXPECT_EQ(must(on.session->send("SELECT 1; SELECT 2")).errorNumber, 1064);
    // The first row is sent before the second fails.
    EXPECT_EQ(must(on.session->send("SELECT 9223372036854775806 + id FROM orders ORDER BY id"))
                  .errorNumber,
              1690);
    EXPECT_EQ(must(on.session->send("SELECT id FROM orders")).rows, 3U);
    if (!on.isServer) {
        EXPECT_EQ(must(on.session->send("SET time_zone = 'Secret/Place'")).reason(),
                  "Fernbench does not support the time zone ?; all times are in UTC (error 1235)");
    }
}

void expectAnswersAndRowsLikeThoseOfFt(const SqlTarget& on) {
    const SqlTarget ours("ft");
    ours.run(shopDump);
    const auto digestOf = [](const SqlTarget& target, const std::string& query) {
        return must(target.session->send(query)).digest;
    };
    const std::uint64_t all = digestOf(on, "SELECT * FROM orders ORDER BY id DESC");
    EXPECT_EQ(all, digestOf(ours, "SELECT * FROM orders"));
    EXPECT_EQ(digestOf(on, "SELECT SUM(weight) FROM orders"), digestOf(ours, "SELECT 0.3e0"));
    const auto [tables, logicalBytes] = must(on.session->readTables());
    // The first row, the second with its two NULLs, and their entries in the index.
    const auto widthOf = [](const char* type) {
        const auto made = schema::readCreateTables(fmt::format("CREATE TABLE t (c {})", type));
        return made->front().columns.front().type.width();
    };
    EXPECT_EQ(logicalBytes,
              (4 + 4 + widthOf("DECIMAL(8,2)") + 8 + widthOf("DATE") + 7 + 4) + 16 + 2 * 8);
    ASSERT_EQ(tables.size(), 2U);
    EXPECT_EQ(tables[0].rows, 2U);
    EXPECT_EQ(tables[1].table, "tägs");
    EXPECT_EQ(tables, must(ours.session->readTables()).tables);
    ours.run({"UPDATE orders SET price = price + 0.01"});
    EXPECT_NE(all, digestOf(ours, "SELECT * FROM orders"));
    EXPECT_NE(tables, must(ours.session->readTables()).tables);
}

void expectPlans(const SqlTarget& on) {
    EXPECT_EQ(must(on.session->plan("/* app */ SELECT note FROM orders FORCE INDEX (by_customer) "
                                    "WHERE customer = 7 AND note <> 'secret' ORDER BY day")),
              "orders: ref by by_customer, filesort");
    EXPECT_EQ(must(on.session->plan("SELECT 'secret'")), "no table is read");
    EXPECT_EQ(must(on.session->plan("DELETE FROM orders WHERE note = ''")), "orders: ALL");
    EXPECT_EQ(must(on.session->plan("UPDATE orders SET note = '' WHERE day > 0")), "orders: ALL");
    EXPECT_EQ(must(on.session->plan("DELETE FROM orders WHERE note = 'order by'")), "orders: ALL");
    EXPECT_EQ(must(on.session->plan("DELETE FROM orders ORDER BY id LIMIT 1")),
              "orders: index by PRIMARY");
    EXPECT_EQ(must(on.session->plan("UPDATE orders SET note = '' WHERE id = 1")),
              "orders: range by PRIMARY");
    EXPECT_EQ(must(on.session->plan("UPDATE orders FORCE INDEX (by_customer) SET note = '' "
                                    "WHERE customer = 7")),
              "orders: range by by_customer");
    EXPECT_EQ(must(on.session->plan("ANALYZE DELETE FROM orders")), "");
    EXPECT_EQ(must(on.session->plan("SELECT * FROM absent")), "");
    EXPECT_THAT(on.ask("SELECT COUNT(*) FROM orders"), ElementsAre("3"));
}

void expectLockWaitsToEnd(const SqlTarget& on) {
    on.run({"BEGIN", "UPDATE orders SET customer = 1 WHERE id = 1"});
    const auto hasty = on.open(0);
    EXPECT_EQ(must(hasty->send("TRUNCATE orders")).errorNumber, 1205);
    must(hasty->send("BEGIN"));
    must(hasty->send("UPDATE orders SET customer = 22 WHERE id = 2"));
    EXPECT_EQ(must(hasty->send("UPDATE orders SET customer = 2 WHERE id = 1")).errorNumber, 1205);
    must(hasty->send("COMMIT"));
    EXPECT_THAT(on.ask("SELECT customer FROM orders WHERE id = 2"), ElementsAre("22"));

    const auto patient = on.open();
    auto waiting = std::async(std::launch::async,
                              [&] { return patient->send("DELETE FROM orders WHERE id = 1"); });
    const auto isDeleting = [&] {
        return join(on.ask("SHOW PROCESSLIST"), "").find("DELETE") != std::string::npos;
    };
    EXPECT_TRUE(eventually(isDeleting));
    patient->cancel();
    EXPECT_EQ(errorOf(waiting.get()), "the session was cancelled");
    EXPECT_EQ(errorOf(patient->send("SELECT 1")), "the session was cancelled");
    EXPECT_TRUE(eventually([&] { return !isDeleting(); }));
    on.run({"ROLLBACK"});
}

void expectServersTablesAndRights(const SqlTarget& on) {
    on.run({"ALTER TABLE orders ENGINE = MEMORY"});
    EXPECT_THAT(on.ask("SELECT DISTINCT ENGINE, ROW_FORMAT FROM information_schema.TABLES WHERE "
                       "TABLE_SCHEMA = DATABASE()"),
                ElementsAre("InnoDB|Dynamic"));
    EXPECT_THAT(on.ask("SELECT id FROM orders WHERE note = 'IT''S E'"), ElementsAre("1"));
    results::TrialSummary summary;
    on.target->describe(summary);
    EXPECT_THAT(summary.notes, testing::Contains(HasSubstr("It has no collation utf8mb4_")));
    for (const char* outside :
         {"SELECT * FROM mysql.user", "CREATE DATABASE other", "SET GLOBAL max_connections = 10"}) {
        EXPECT_THAT(must(on.session->send(outside)).errorNumber, testing::AnyOf(1044, 1142, 1227));
    }
}

void expectSizesAndShapesOfTheirTables(const SqlTarget& on) {
    on.run({"DROP TABLE `tägs`", "CREATE TABLE later (id INT PRIMARY KEY)"});
    must(on.target->drain());
    Lines parts;
    for (const results::PartSize& part : on.target->inspect()) {
        parts.push_back(part.table + "." + part.index);
    }
    EXPECT_THAT(parts, testing::UnorderedElementsAre("later.", "orders.", "orders.by_customer"));
    EXPECT_EQ(on.target->shapes(10).size(), 3U);
    EXPECT_GT(on.target->observe().readings[results::Metric::DiskBytes], 0);
}

class RawSession : public OnSqlTarget {};

TEST_P(RawSession, RestoresADumpAndServesAsForAnApplication) {
    const SqlTarget on(GetParam());
    must(on.target->drain());
    EXPECT_THAT(on.target->inspect(), IsEmpty());
    on.run(shopDump);
    expectAnswersAndRowsLikeThoseOfFt(on);
    expectUsualDialectAndUnharmedBytes(on);
    expectRefusalsWithoutLiterals(on);
    expectPlans(on);
    expectLockWaitsToEnd(on);
    if (on.isServer) {
        expectServersTablesAndRights(on);
    }
    expectSizesAndShapesOfTheirTables(on);

    std::vector<std::unique_ptr<targets::SqlSession>> many;
    while (many.size() + 1 < targets::sessionLimit) {
        many.push_back(on.open());
    }
    EXPECT_EQ(must(many.back()->send("SELECT * FROM orders")).rows, 3U);
}

INSTANTIATE_TEST_SUITE_P(Each, RawSession, testing::Values("ft", "ft-sql", "innodb", "mysql"),
                         nameOfSqlTarget);

TEST(RawSessions, FailWhenTheirServerIsLost) {
    const SqlTarget on("ft-sql");
    must(on.target->killAndRecover());
    const Result<SqlReply> reply = on.session->send("SELECT 1");
    ASSERT_FALSE(reply);
    EXPECT_EQ(reply.error().kind, ErrorKind::ServerLost);
}

TEST(RawSessions, AreDroppedByTheNullTarget) {
    const SqlTarget on("null");
    on.run(shopDump);
    EXPECT_THAT(must(on.session->readTables()).tables, IsEmpty());
    EXPECT_EQ(must(on.session->plan("SELECT 1")), "");
}

TEST(StatementJudge, NamesWhatOurEngineLacksAndRunsNoQuery) {
    const TempFolder folder;
    const auto judge = must(targets::StatementJudge::open(folder.path()));
    const auto reasonFor = [&](std::string_view text) { return must(judge->judge(text)).reason(); };
    for (const std::string& statement : shopDump) {
        EXPECT_EQ(reasonFor(statement), "") << statement;
    }
    EXPECT_EQ(reasonFor("INSERT INTO orders (id) VALUES (1), (1)"), "");
    EXPECT_EQ(reasonFor("SELECT SLEEP(100000)"), "");
    EXPECT_EQ(reasonFor("SELECT * FROM absent"), "no such table (1146)");
    EXPECT_THAT(reasonFor("SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE"),
                HasSubstr("the isolation level"));
    EXPECT_EQ(reasonFor("SELECT FORMAT(4711, 2, 'de_DE') FROM orders"),
              "Fernbench does not support a locale in ? (error 1235)");
}

} // namespace
} // namespace fernbench::test
