// Changes of a table's definition.
#include "tests/support/database_test.h"

namespace fernbench::test {
namespace {

using schema::Null;
using schema::Row;
using schema::TypeKind;

class Alteration : public DatabaseTest {
protected:
    Alteration() : original(create("CREATE TABLE t (id INT PRIMARY KEY, n INT, s VARCHAR(9))")) {
        sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900) INSERT "
            "INTO t SELECT i, i, 'row' FROM n");
    }

    /// Without the spare catalog.
    std::size_t treeCount() const { return database->store().snapshot().trees().size() - 1; }

    table::TablePtr original;
};

TEST_F(Alteration, AColumnIsAddedWithoutRewritingARow) {
    const auto upsert = [&](const table::Table& table, Row row, std::size_t column) {
        table::Transaction changes(*database);
        must(changes.upsert(table, row,
                            std::array{schema::Assignment{column, schema::Change::Add}}));
        must(std::move(changes).commit());
    };
    upsert(*original, {Int128{1000}, Int128{1}, "early"}, 1);
    const ft::Statistics before = database->store().statistics();
    must(database->addColumn(*original, {"note", {TypeKind::Varchar, 5}}));
    const auto wider = must(database->addColumn(*original, {"stock", {}, false, false, Int128{7}}));
    EXPECT_LT(database->store().statistics().writtenBytes, before.writtenBytes + 1000);
    EXPECT_EQ(database->store().statistics().readBytes, before.readBytes);

    upsert(*wider, {Int128{1}, Null{}, Null{}, Null{}, Int128{3}}, 4);
    upsert(*original, {Int128{1}, Int128{10}, Null{}}, 1);
    upsert(*original, {Int128{1001}, Int128{2}, "old"}, 1);
    sql("UPDATE t SET note = '' WHERE id = 2");
    must(database->addIndex(*original, {"", {4}}));
    killAndReopen();
    EXPECT_THAT(sql("SELECT * FROM t WHERE id NOT BETWEEN 4 AND 900"),
                ElementsAre("1 11 row NULL 10", "2 2 row  7", "3 3 row NULL 7",
                            "1000 1 early NULL 7", "1001 2 old NULL 7"));
    EXPECT_THAT(problems(), ElementsAre());
}

TEST_F(Alteration, AWriterWithTheOldDefinitionLeavesAnAddedColumnAlone) {
    must(database->addColumn(*original, {"added"}));
    sql("UPDATE t SET added = 111 * id WHERE id < 3");
    table::Transaction changes(*database);
    Row row;
    auto cursor = must(
        table::RowCursor::open(database->store().snapshot(), *original, {.to = {{Int128{2}}}}));
    while (must(cursor.next())) {
        ASSERT_TRUE(must(changes.readAt(*original, cursor.rowKey(), row)));
        EXPECT_EQ(row.size(), 3U);
        row[2] = "new";
        must(changes.replaceAt(*original, cursor.rowKey(), row));
    }
    row[0] = Int128{0};
    must(changes.insert(*original, row));
    must(std::move(changes).commit());
    EXPECT_THAT(sql("SELECT s, added FROM t WHERE id < 3"),
                ElementsAre("new NULL", "new 111", "new 222"));
}

TEST_F(Alteration, CancellingABuildDoesNotWaitForAnOpenTransaction) {
    const std::size_t trees = treeCount();
    table::Transaction open(*database);
    Row row{Int128{1}, Null{}, Null{}};
    EXPECT_EQ(errorOf(database->addIndex(*original, {"i", {1}},
                                         [&](double) { return !open.erase(*original, row); })),
              "it was cancelled");
    must(std::move(open).commit());
    must(database->addColumn(*original, {"added"}));
    EXPECT_EQ(treeCount(), trees);
}

TEST_F(Alteration, AColumnThatOldRowsCannotHaveIsRefused) {
    EXPECT_THAT(errorOf(database->addColumn(*original, {"x", {}, false})),
                HasSubstr("nullable or have a default"));
    EXPECT_THAT(errorOf(database->addColumn(*original, {"x", {}, true, false, "text"})),
                HasSubstr("does not fit its type"));
    EXPECT_THAT(errorOf(database->addColumn(*original, {"x", {TypeKind::Integer, 5}})),
                HasSubstr("a length, a scale or values"));
    EXPECT_THAT(errorOf(database->addColumn(*original, {"S"})), HasSubstr("used twice"));
}

TEST_F(Alteration, AnIndexTakesInTheWritesThatComeWhileItIsBuilt) {
    const ft::Snapshot earlier = database->store().snapshot();
    int steps = 0;
    const auto indexed = must(database->addIndex(*original, {"by_n", {1}, true}, [&](double) {
        ++steps;
        sql(fmt::format("UPDATE t SET n = -n WHERE id IN ({0}, 900 - {0})", steps));
        sql(fmt::format("DELETE FROM t WHERE id IN (100 + {0}, 800 - {0})", steps));
        must(insert("t", {Int128{1000 + steps}, Int128{100 + steps}, "new"}));
        return find("t")->schema().indexes.size() <= 1;
    }));
    EXPECT_GT(steps, 3);
    EXPECT_THAT(problems(), ElementsAre());
    EXPECT_EQ(rows("t", {0}).front(), "899 -899 NULL");
    EXPECT_THAT(errorOf(table::RowCursor::open(earlier, *indexed, {0})),
                HasSubstr("made after it"));
}

TEST_F(Alteration, AUniqueIndexFailsOnADuplicateAndSucceedsIfThatGoesInTime) {
    const std::size_t trees = treeCount();
    sql("UPDATE t SET n = 1 WHERE id = 900");
    EXPECT_EQ(errorOf(database->addIndex(*original, {"u", {1}, true})),
              "duplicate entry '1' for index 'u' of table 't'");
    EXPECT_EQ(treeCount(), trees);
    // Row 1 has its entry by then, and deleting its twin must leave that alone.
    must(database->addIndex(*original, {"u", {1}, true}, [&](double share) {
        return share == 0 || linesOf(*database, "DELETE FROM t WHERE id = 900").has_value();
    }));
    EXPECT_THAT(problems(), ElementsAre());
}

TEST_F(Alteration, ACancelledOrCrashedBuildLeavesNoIndex) {
    const std::size_t trees = treeCount();
    EXPECT_EQ(errorOf(database->addIndex(*original, {"i", {1}},
                                         [](double share) { return share < 0.3; })),
              "it was cancelled");
    EXPECT_EQ(treeCount(), trees);
    EXPECT_FALSE(database->addIndex(*original, {"i", {1}}, [&](double share) {
        sim.disk.plan(share > 0.3 ? std::optional(SimulatedDisk::Fault{}) : std::nullopt);
        return true;
    }));
    killAndReopen();
    EXPECT_EQ(treeCount(), trees);
    EXPECT_TRUE(find("t")->schema().indexes.empty());
}

TEST_F(Alteration, WhatIsDroppedIsGoneAndItsNameIsFree) {
    const auto indexed = must(database->addIndex(*original, {"i", {1}}));
    EXPECT_THAT(errorOf(database->dropIndex(*original, "ii")), HasSubstr("did you mean 'i'?"));
    must(database->dropIndex(*original, "I"));
    EXPECT_THAT(errorOf(table::RowCursor::open(database->store().snapshot(), *indexed, {0})),
                HasSubstr("was dropped"));
    must(database->dropTable(*indexed));
    create("CREATE TABLE t (other INT)");
    Row row{Int128{1}, Null{}, Null{}};
    EXPECT_EQ(errorOf(table::Transaction(*database).insert(*original, row)),
              "table 't' has been dropped");
    killAndReopen();
    EXPECT_THAT(sql("SELECT count(other) FROM t"), ElementsAre("0"));
    EXPECT_EQ(treeCount(), 2U);
}

} // namespace
} // namespace fernbench::test
