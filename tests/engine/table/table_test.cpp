#include "engine/table/bulk_load.h"
#include "tests/support/database_test.h"

namespace fernbench::test {
namespace {

using schema::Change;
using schema::Null;
using schema::Row;

using TableTest = DatabaseTest;

TEST_F(TableTest, IndexesFollowEveryChange) {
    const table::Table& people =
        *create("CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9), KEY (name))");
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
    EXPECT_THAT(rows("t", {0, {{"b"}}}), ElementsAre("3 z"));
}

TEST_F(TableTest, BoundsHoldAtTheEndsOfATypeInEitherDirection) {
    create("CREATE TABLE t (a TINYINT, b INT, PRIMARY KEY (a, b))");
    sql("INSERT INTO t VALUES (-128, 1), (0, 1), (0, 2), (127, 1)");
    const table::Bound zero{{Int128{0}}};
    EXPECT_THAT(rows("t", {{}, zero, zero, ft::Direction::Backward}), ElementsAre("0 2", "0 1"));
    EXPECT_THAT(rows("t", {{}, {{Int128{0}, Int128{1}}, false}, {{Int128{127}}}}),
                ElementsAre("0 2", "127 1"));
    EXPECT_THAT(rows("t", {{}, {{Int128{127}}, false}}), ElementsAre());
    EXPECT_THAT(rows("t", {.to = {{Int128{-128}}, false}}), ElementsAre());

    table::Transaction changes(*database);
    must(changes.eraseRange(*find("t"), zero, {{Int128{127}}, false}));
    Row again{Int128{0}, Int128{2}};
    must(changes.insert(*find("t"), again));
    must(std::move(changes).commit());
    EXPECT_THAT(rows("t"), ElementsAre("-128 1", "0 2", "127 1"));
}

TEST_F(TableTest, AUniqueIndexAllowsNullsAndAClusteringOneHoldsTheRow) {
    create("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, note TEXT, UNIQUE CLUSTERING KEY u "
           "(a, b))");
    sql("INSERT INTO t VALUES (1, 5, NULL, 'x'), (2, 5, NULL, 'y'), (3, 4, 4, 'z')");
    EXPECT_EQ(errorOf(insert("t", {Int128{4}, Int128{4}, Int128{4}, ""})),
              "duplicate entry '4-4' for index 'u' of table 't'");
    sql("UPDATE t SET note = 'new', id = 9 WHERE id = 3");
    EXPECT_THAT(rows("t", {0}), ElementsAre("9 4 4 new", "1 5 NULL x", "2 5 NULL y"));
}

TEST_F(TableTest, AnUpsertOnAnIndexedTableReadsAndSaysSo) {
    const auto indexed = create("CREATE TABLE t (id INT PRIMARY KEY, n INT, KEY (n))");
    Row row{Int128{1}, Int128{2}};
    must(table::Transaction(*database).upsert(*indexed, row, std::array{schema::Assignment{1}}));
    EXPECT_EQ(database->statistics().upsertsThatRead, 1U);
    EXPECT_EQ(database->statistics().blindUpserts, 0U);
}

TEST_F(TableTest, AKeyThatIsCutShortIsNamedAsFarAsItGoes) {
    const auto named = create("CREATE TABLE t (name VARCHAR(9), n INT, PRIMARY KEY (name, n))");
    std::string key;
    Row row{std::string("abc"), Int128{258}};
    must(named->codec().appendPrimaryKey(key, row));
    const auto cutTo = [&](std::size_t bytes) {
        return named->describeKey(named->rowTree(), key.substr(0, bytes));
    };
    EXPECT_EQ(cutTo(key.size()), "abc-258");
    EXPECT_EQ(cutTo(key.size() - 1), "abc-...");
    EXPECT_EQ(cutTo(2), "ab-...");
}

TEST_F(TableTest, AStoreOfPlainTreesIsNotTakenOver) {
    Simulation other;
    must(other.open());
    other.createTrees(2);
    other.store.reset();
    EXPECT_THAT(errorOf(table::Database::open("store", other.options)), HasSubstr("plain trees"));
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
    const table::Table& numbers = *create("CREATE TABLE t (id INT PRIMARY KEY)");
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

TEST_F(TableTest, ARefusedRowUsesUpNoAutomaticNumbers) {
    create("CREATE TABLE t (id TINYINT AUTO_INCREMENT PRIMARY KEY, v INT NOT NULL UNIQUE)");
    must(insert("t", {Null{}, Int128{5}}));
    EXPECT_FALSE(insert("t", {Int128{127}, Null{}}) || insert("t", {Int128{127}, Int128{5}}));
    must(insert("t", {Null{}, Int128{6}}));
    EXPECT_THAT(rows("t"), ElementsAre("1 5", "2 6"));
}

TEST_F(TableTest, ARowOverTheLimitIsRefusedAloneOnEveryPath) {
    const auto blobs = create("CREATE TABLE t (id INT PRIMARY KEY, b LONGBLOB)");
    Row tooLarge{Int128{1}, std::string(ft::valueLimitBytes, 'x')};
    Row large{Int128{2}, std::string(ft::valueLimitBytes / 2, 'x')};
    auto load = must(table::BulkLoad::begin(*database, *blobs));
    EXPECT_THAT(errorOf(load.add(tooLarge)), HasSubstr("over the limit"));
    must(std::move(load).commit());
    table::Transaction changes(*database);
    const std::array set{schema::Assignment{1}};
    EXPECT_THAT(errorOf(changes.upsert(*blobs, tooLarge, set)), HasSubstr("over the limit"));
    must(changes.upsert(*blobs, large, set));
    must(std::move(changes).commit());
    EXPECT_THAT(sql("SELECT id FROM t"), ElementsAre("2"));
}

TEST_F(TableTest, BlindUpsertsGiveWhatReadingOnesDo) {
    const std::string columns =
        " (id INT PRIMARY KEY, a TINYINT, b DECIMAL(3,1) NOT NULL, c FLOAT, s VARCHAR(9))";
    const table::Table& blind = *create("CREATE TABLE blind" + columns);
    const table::Table& reading = *create("CREATE TABLE reading" + columns);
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
    EXPECT_EQ(database->statistics().blindUpserts, 3000U);
}

} // namespace
} // namespace fernbench::test
