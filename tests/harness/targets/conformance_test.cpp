// What every target that stores rows must do. InnoDB and ft-sql run on real servers.
#include "engine/base/text.h"
#include "engine/schema/create_table.h"
#include "harness/targets/target_list.h"
#include "tests/support/database_test.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

#include <deque>
#include <future>

namespace fernbench::test {
namespace {

using results::Metric;
using schema::Change;
using workload::Action;

class TargetTest : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        const Status usable = must(targets::findTarget(GetParam())).check({});
        if (GetParam() == "rocksdb" && !usable && std::getenv("FERNBENCH_ALL_ENGINES") == nullptr) {
            GTEST_SKIP() << usable.error().message;
        }
    }

    void start(const std::string& sql) {
        targets::TargetSetup setup{.scratch = folder.path(), .program = FERNBENCH_PROGRAM};
        must(setup.settings.set("innodb.redo_size", "32MiB"));
        const targets::TargetInfo info = must(targets::findTarget(GetParam()));
        must(info.check(setup));
        target = must(info.start(setup));
        table = must(schema::readCreateTables(sql))[0];
        must(target->createTables({{table}}));
        client = must(target->connect());
    }

    /// Each line is a row's values between bars.
    workload::Statement statement(const workload::Step& step, const Lines& lines) {
        workload::Statement made{&steps.emplace_back(step)};
        for (const std::string& line : lines) {
            schema::Row& row = made.rows.emplace_back();
            for (const std::string& text : split(line, '|')) {
                row.push_back(text == "NULL"
                                  ? schema::Value()
                                  : must(parseValue(table.columns[row.size()].type, text)));
            }
            row.resize(table.columns.size());
        }
        return made;
    }

    Result<std::uint64_t> execute(const workload::Step& step, const Lines& lines) {
        workload::Transaction transaction{{statement(step, lines)}};
        return client->execute(transaction);
    }

    Lines rows() {
        Lines lines;
        must(client->scan(0, [&](const schema::Row& row) {
            Lines cells;
            for (const schema::Value& value : row) {
                cells.push_back(formatValue(table.columns[cells.size()].type, value));
            }
            lines.push_back(join(cells, "|"));
            return true;
        }));
        std::ranges::sort(lines);
        return lines;
    }

    TempFolder folder;
    schema::TableSchema table;
    std::deque<workload::Step> steps;
    std::unique_ptr<targets::Target> target;
    std::unique_ptr<targets::Client> client;
};

TEST_P(TargetTest, EveryTypeComesBackAsItWasGiven) {
    start("CREATE TABLE `odd ``name?` (a TINYINT, b BIGINT UNSIGNED, c BIGINT, d DECIMAL(38,10), e "
          "FLOAT, f DOUBLE,"
          " g DATE, h DATETIME(6), `i'?` CHAR(3), j VARCHAR(40), k TEXT, l BINARY(2), m BLOB)");
    const Lines given{
        "-128|0|-9223372036854775808|-9999999999999999999999999999.9999999999|-123456.79|-1."
        "7976931348623157e+308|0001-01-01|0001-01-01 00:00:00.000000|||||",
        "127|18446744073709551615|9223372036854775807|0.0000000001|1e-30|0.30000000000000004|9999-12-31|9999-12-31 23:59:59.999999|é😀|'); DROP TABLE t; -- \\|NULL?|\xff\0|\0\xfe'"s,
        "NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL"};
    must(execute({Action::Insert}, given));
    EXPECT_THAT(rows(), ElementsAre(given[0].substr(0, given[0].size() - 1) + "\0\0|"s, given[1],
                                    given[2]));
}

TEST_P(TargetTest, ChangesAndReadsHaveOneMeaning) {
    start("CREATE TABLE t (k VARCHAR(3), n INT, sum DECIMAL(20,2), low INT, name VARCHAR(5), "
          "PRIMARY KEY (k, n), KEY (name))");
    must(execute({Action::Insert}, {"a|1|1.25|5|x", "A|1|2|5|y", "b|1|3|NULL|NULL", "c|1|4|5|z"}));
    must(execute({.action = Action::Upsert, .assignments = {{2, Change::Add}, {3, Change::Min}}},
                 {"a|1|0.5|9|no", "a|1|0.25|2|no", "b|1|1|1|no", "d|1|7|7|new"}));
    must(execute({.action = Action::Update, .assignments = {{2, Change::Add}, {4, Change::Set}}},
                 {"A|1|100000000000000000.01|0|w", "zz|1|1|1|none"}));
    must(execute({Action::Delete}, {"c|1", "c|2"}));
    EXPECT_THAT(rows(), ElementsAre("A|1|100000000000000002.01|5|w", "a|1|2.00|2|x",
                                    "b|1|4.00|NULL|NULL", "d|1|7.00|7|new"));
    EXPECT_EQ(must(execute({Action::Get}, {"a|1", "c|1", "d|1"})), 2U);
    EXPECT_EQ(must(execute({.action = Action::Range, .limit = 2}, {"a"})), 2U);
    EXPECT_EQ(must(execute({.action = Action::Range, .index = 0}, {"a|0|0|0|o"})), 2U);
    EXPECT_EQ(must(execute({.action = Action::Range, .index = 0}, {"a|0|0|0|NULL"})), 4U);
}

TEST_P(TargetTest, ABulkLoadKeepsEveryByte) {
    start("CREATE TABLE t (a TEXT, b VARBINARY(9), c ENUM('2','1','a\\\\b'), d TIMESTAMP(3) NULL, "
          "e FLOAT, f INT AUTO_INCREMENT PRIMARY KEY)");
    const Lines given{"\\N\t\n\r\0\\|\xff\0\t\n\\|1|2019-03-31 02:30:00.125|0.1|0"s,
                      "a||a\\b|NULL|NULL|1"};
    workload::Transaction transaction{{statement({Action::Insert}, given)}};
    const targets::Clients loaders = must(target->connectForLoad(0, 1));
    must(loaders[0]->execute(transaction));
    must(loaders[0]->finish());
    EXPECT_EQ(rows(), given);
}

TEST_P(TargetTest, ASpanIsSummedSortedOrMadeDistinct) {
    using workload::Reduction;
    start("CREATE TABLE t (id TINYINT PRIMARY KEY, v INT)");
    must(execute({Action::Insert}, {"1|5", "2|5", "3|7", "5|9", "127|1"}));
    for (const auto& [reduction, count] : {std::pair(Reduction::None, 3U),
                                           {Reduction::Sum, 1},
                                           {Reduction::Sort, 3},
                                           {Reduction::Distinct, 2}}) {
        EXPECT_EQ(must(execute(
                      {.action = Action::Range, .span = 4, .selected = 1, .reduction = reduction},
                      {"1"})),
                  count);
    }
    EXPECT_EQ(must(execute({.action = Action::Range, .span = 100}, {"100"})), 1U);
}

TEST_P(TargetTest, AStatementGoesOnBesideALongOneWhichCanBeCancelled) {
    start("CREATE TABLE t (id INT PRIMARY KEY, v BIGINT)");
    Lines lines(300);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        lines[i] = fmt::format("{}|0", i);
    }
    must(execute({Action::Insert}, lines));
    if (GetParam() == "rocksdb") {
        EXPECT_THAT(errorOf(client->runSql("SELECT 1", false)), HasSubstr("has no SQL"));
        return;
    }
    const auto other = must(target->connect());
    auto endless = std::async(std::launch::async, [&] {
        return other->runSql(
            "SELECT sum(a.id + b.id + c.id + d.id + e.id) FROM t a, t b, t c, t d, t e", false);
    });
    EXPECT_EQ(must(client->runSql("UPDATE t SET v = 0 WHERE id < 10", true)).rowCount, 10U);
    EXPECT_EQ(endless.wait_for(0s), std::future_status::timeout);
    while (endless.wait_for(20ms) != std::future_status::ready) {
        other->cancel();
    }
    EXPECT_FALSE(endless.get());
}

TEST_P(TargetTest, AFailedTransactionLeavesNothing) {
    start("CREATE TABLE t (id INT PRIMARY KEY)");
    must(execute({Action::Insert}, {"1"}));
    workload::Transaction both{
        {statement({Action::Insert}, {"2"}), statement({Action::Insert}, {"1"})}};
    const auto outcome = client->execute(both);
    ASSERT_FALSE(outcome);
    EXPECT_EQ(outcome.error().code, ErrorCode::DuplicateKey);
    EXPECT_THAT(rows(), ElementsAre("1"));
}

TEST_P(TargetTest, ADuplicateIsFoundWithinATransactionAndInAUniqueIndex) {
    start("CREATE TABLE t (id INT PRIMARY KEY, u INT, UNIQUE KEY (u))");
    must(execute({Action::Insert}, {"5|1", "6|NULL", "7|NULL"}));
    for (const Lines& lines : {Lines{"1|2", "1|3"}, Lines{"8|4", "9|4"}, Lines{"8|1"}}) {
        const auto outcome = execute({Action::Insert}, lines);
        ASSERT_FALSE(outcome);
        EXPECT_EQ(outcome.error().code, ErrorCode::DuplicateKey);
    }
    must(execute({.action = Action::Update, .assignments = {{1, Change::Set}}}, {"5|2", "6|1"}));
    EXPECT_THAT(rows(), ElementsAre("5|2", "6|1", "7|NULL"));
}

TEST_P(TargetTest, ReportsItsSizeAndTheShapeOfEachIndex) {
    start("CREATE TABLE `my-täble` (id INT PRIMARY KEY, v BIGINT, KEY `by v` (v))");
    const double empty = target->observe().readings[Metric::DiskBytes];
    Lines lines(70'000); // More values than one statement can take.
    for (std::size_t i = 0; i < lines.size(); ++i) {
        lines[i] = fmt::format("{}|{}", i, workload::scramble(i) >> 1);
    }
    must(execute({Action::Insert}, lines));
    must(target->drain());
    const std::vector<results::PartSize> parts = target->inspect();
    ASSERT_EQ(parts.size(), 2U);
    EXPECT_EQ(parts[1].index, "by v");
    EXPECT_GT(parts[1].bytes, 8 * 70'000);
    EXPECT_GT(target->observe().readings[Metric::DiskBytes], empty + 16 * 70'000);
    const auto shapes = target->shapes(1000);
    ASSERT_EQ(shapes.size(), GetParam() == "rocksdb" ? 0U : 2U);
    if (shapes.empty()) {
        return;
    }
    EXPECT_EQ(shapes[1].name, "my-täble.by v");
    EXPECT_EQ(shapes[1].levels.size(), 2U);
    EXPECT_FALSE(shapes[1].estimated);
    if (GetParam() == "innodb") {
        // An entry has a header of 6 bytes, a key of 8, and the primary key; the directory adds a
        // little.
        const results::ShapeCell leaves = results::totalOf(shapes[1].levels[1]);
        EXPECT_EQ(shapes[1].levels[1].size(), leaves.nodes);
        const auto [emptiest, fullest] =
            std::ranges::minmax(shapes[1].levels[1], {}, &results::ShapeCell::bytes);
        EXPECT_LT(emptiest.bytes, fullest.bytes);
        EXPECT_LE(fullest.bytes, fullest.capacity);
        EXPECT_THAT(leaves.bytes / 70'000, AllOf(testing::Gt(17), testing::Lt(24)));
        EXPECT_THAT(leaves.bytes / leaves.capacity, AllOf(testing::Gt(0.5), testing::Lt(0.95)));
        EXPECT_LE(leaves.diskBytes, parts[1].bytes);
    }
}

INSTANTIATE_TEST_SUITE_P(Each, TargetTest, testing::Values("ft", "ft-sql", "innodb", "rocksdb"),
                         [](const auto& each) { return join(split(each.param, '-'), "_"); });

} // namespace
} // namespace fernbench::test
