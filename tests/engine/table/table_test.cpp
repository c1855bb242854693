#include "engine/schema/create_table.h"
#include "engine/table/reading.h"
#include "engine/table/transaction.h"
#include "tests/support/expect.h"
#include "tests/support/simulation.h"

namespace fernbench::test {
namespace {

using schema::Change;
using schema::Null;
using schema::Row;

class TableTest : public testing::Test {
protected:
    TableTest() { reopen(); }

    void reopen() {
        database.reset();
        database = must(table::Database::open("store", sim.options));
    }

    table::Table& create(const std::string& sql) {
        return *must(database->createTable(must(schema::readCreateTables(sql))[0]));
    }

    Status insert(const std::string& name, Row row) {
        table::Transaction changes(*database);
        FB_TRY(changes.insert(*database->findTable(name), row));
        return std::move(changes).commit();
    }

    std::vector<std::string> rows(const std::string& name, table::ScanStart start = {}) {
        const table::Table& found = *database->findTable(name);
        auto cursor =
            must(table::RowCursor::open(database->store().snapshot(), found, std::move(start)));
        std::vector<std::string> lines;
        while (must(cursor.next())) {
            std::string& line = lines.emplace_back();
            for (std::size_t i = 0; i < cursor.row().size(); ++i) {
                line += (i == 0 ? "" : " ") +
                        formatValue(found.schema().columns[i].type, cursor.row()[i]);
            }
        }
        return lines;
    }

    Simulation sim;
    std::unique_ptr<table::Database> database;
};

TEST_F(TableTest, IndexesFollowEveryChange) {
    table::Table& people =
        create("CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9), KEY (name))");
    const std::array rename{schema::Assignment{1, Change::Set}};
    std::vector<Row> given{{Int128{1}, "c"},     {Int128{2}, "b"},    {Int128{3}, Null{}},
                           {Int128{1}, "a"},     {Int128{2}, Null{}}, {Int128{3}, "z"},
                           {Int128{9}, "absent"}};
    table::Transaction changes(*database);
    for (std::size_t i = 0; i < 3; ++i) {
        must(changes.insert(people, given[i]));
    }
    must(changes.update(people, given[3], rename));
    must(changes.erase(people, given[4]));
    must(changes.upsert(people, given[5], rename));
    must(changes.update(people, given[6], rename));
    EXPECT_THAT(rows("t"), ElementsAre());
    must(std::move(changes).commit());
    EXPECT_THAT(rows("t", {0}), ElementsAre("1 a", "3 z"));
    EXPECT_THAT(rows("t", {0, 1, {Null{}, "b"}}), ElementsAre("3 z"));
}

TEST_F(TableTest, ADuplicateKeyIsRefusedAfterReopeningToo) {
    create("CREATE TABLE t (a INT, b CHAR(3), c INT, PRIMARY KEY (a, b))");
    must(insert("t", {Int128{1}, "x", Int128{5}}));
    reopen();
    EXPECT_EQ(errorOf(insert("t", {Int128{1}, "x ", Int128{6}})),
              "duplicate entry '1-x' for the primary key of table 't'");
    EXPECT_THAT(rows("t"), ElementsAre("1 x 5"));
}

TEST_F(TableTest, AutomaticAndHiddenKeysGoOnAfterReopening) {
    create("CREATE TABLE counted (id INT AUTO_INCREMENT PRIMARY KEY)");
    create("CREATE TABLE heap (v INT, KEY (v))");
    must(insert("counted", {Null{}}));
    must(insert("counted", {Int128{40}}));
    must(insert("heap", {Int128{7}}));
    must(insert("heap", {Int128{7}}));
    reopen();
    must(insert("counted", {Null{}}));
    must(insert("heap", {Int128{3}}));
    EXPECT_THAT(rows("counted"), ElementsAre("1", "40", "41"));
    EXPECT_THAT(rows("heap"), ElementsAre("7", "7", "3"));
    EXPECT_THAT(rows("heap", {0}), ElementsAre("3", "7", "7"));
}

TEST_F(TableTest, ATransactionThatIsDroppedLeavesNothing) {
    table::Table& numbers = create("CREATE TABLE t (id INT PRIMARY KEY)");
    Row row{Int128{1}};
    must(table::Transaction(*database).insert(numbers, row));
    EXPECT_FALSE(must(readRow(database->store().snapshot(), numbers, row)));
    must(insert("t", row));
    EXPECT_TRUE(must(readRow(database->store().snapshot(), numbers, row)));
}

TEST_F(TableTest, ARowThatDoesNotFitNamesItsColumn) {
    create("CREATE TABLE t (id INT PRIMARY KEY, v TINYINT NOT NULL)");
    EXPECT_EQ(errorOf(insert("t", {Int128{1}, Null{}})), "column 'v' cannot be NULL");
    EXPECT_EQ(errorOf(insert("t", {Int128{1}, Int128{200}})),
              "column 'v': 200 is out of range for TINYINT");
    EXPECT_THAT(errorOf(insert("t", {Int128{1}})), HasSubstr("has 2 columns"));
}

TEST_F(TableTest, BlindUpsertsGiveWhatReadingOnesDo) {
    const std::string columns =
        " (id INT PRIMARY KEY, a TINYINT, b DECIMAL(3,1) NOT NULL, c FLOAT, s VARCHAR(9))";
    table::Table& blind = create("CREATE TABLE blind" + columns);
    table::Table& reading = create("CREATE TABLE reading" + columns);
    std::mt19937_64 random(5);
    const auto around = [&](int reach) {
        return static_cast<Int128>(random() % (2 * reach)) - reach;
    };
    const auto orNull = [&](const schema::Value& value) {
        return random() % 8 == 0 ? Null{} : value;
    };
    for (int step = 1; step <= 3000; ++step) {
        Row row{around(40), orNull(around(120)), around(900),
                orNull(static_cast<double>(around(50)) / 3),
                orNull(std::string(random() % 9, 'x'))};
        const std::array assignments{
            schema::Assignment{1, static_cast<Change>(random() % 4)},
            schema::Assignment{2, static_cast<Change>(random() % 4)},
            schema::Assignment{3, random() % 2 == 0 ? Change::Set : Change::Max},
            schema::Assignment{4, Change::Set}};
        const auto chosen = std::span(assignments).first(1 + random() % 4);
        table::Transaction changes(*database);
        must(changes.upsert(blind, row, chosen));
        must(changes.upsert(reading, row, chosen, table::UpsertMode::Read));
        must(std::move(changes).commit());
        sim.scheduler.stepAny(random);
        if (step % 50 == 0) {
            ASSERT_EQ(rows("blind"), rows("reading")) << step;
        }
    }
    EXPECT_EQ(database->upsertCounts().blind, 3000U);
}

} // namespace
} // namespace fernbench::test
