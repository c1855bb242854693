// Transactions under a lock holder, and the operations that serve MySQL's statements.
#include "tests/support/database_test.h"

#include <array>

namespace fernbench::test {
namespace {

using schema::Row;
using table::TableLock;

class HeldLocks : public DatabaseTest {
protected:
    HeldLocks() {
        first.setTimeout({});
        second.setTimeout({});
    }

    Status add(table::Transaction& changes, int id, int number) const {
        Row row{Int128{id}, Int128{number}};
        return changes.insert(*t, row);
    }

    std::string keyOf(int id) const {
        Row row{Int128{id}, schema::Null{}};
        std::string key;
        must(t->codec().appendPrimaryKey(key, row));
        return key;
    }

    table::TablePtr t = create("CREATE TABLE t (id INT PRIMARY KEY, u INT, UNIQUE (u))");
    table::LockHolder first{*database};
    table::LockHolder second{*database};
};

TEST_F(HeldLocks, ATimeOutFailsOnlyItsOperation) {
    table::Transaction early(first);
    table::Transaction late(second);
    must(add(early, 1, 1));
    must(add(late, 2, 2));
    EXPECT_EQ(add(late, 1, 3).error().code, ErrorCode::LockTimeout);
    EXPECT_FALSE(must(late.tryLockAt(*t, keyOf(1))));
    EXPECT_TRUE(must(late.tryLockAt(*t, keyOf(2))));
    must(std::move(late).commit());
    EXPECT_THAT(rows("t"), ElementsAre("2 2"));
}

TEST_F(HeldLocks, AWaitEndsWithTheHoldersError) {
    table::Transaction early(first);
    must(add(early, 1, 1));
    table::LockHolder impatient(*database,
                                [] { return Status(fail(ErrorCode::Cancelled, "stop")); });
    table::Transaction late(impatient);
    EXPECT_EQ(errorOf(add(late, 1, 2)), "stop");
    must(add(late, 2, 2));
}

TEST_F(HeldLocks, ReadLocksCoexistAndAWriteLockOutlastsCommits) {
    must(first.lockTable(*t, TableLock::Read));
    must(second.lockTable(*t, TableLock::Read));
    EXPECT_FALSE(second.lockTable(*t, TableLock::Write));
    first.unlockTables();
    must(first.awaitReadable(*t));
    must(second.lockTable(*t, TableLock::Write));

    table::Transaction own(second);
    must(add(own, 1, 1));
    must(std::move(own).commit());
    table::Transaction other(first);
    EXPECT_FALSE(add(other, 2, 2));
    EXPECT_FALSE(must(other.tryLockAt(*t, keyOf(2))));
    EXPECT_FALSE(first.awaitReadable(*t));
    second.unlockTable(*t);
    must(add(other, 2, 2));
}

TEST_F(HeldLocks, AConflictNamesTheKeyAndLocksARowWithoutAPrimaryKey) {
    const table::TablePtr heap = create("CREATE TABLE h (a INT, b INT, UNIQUE (a), UNIQUE (b))");
    must(insert("h", {Int128{1}, Int128{10}}));
    must(insert("h", {Int128{2}, Int128{20}}));
    table::Transaction changes(first);
    Row row{Int128{2}, Int128{10}};
    Row existing;
    const auto conflict = must(changes.insertUnlessDuplicate(*heap, row, existing));
    ASSERT_TRUE(conflict);
    EXPECT_TRUE(existing == (Row{Int128{2}, Int128{20}}));
    EXPECT_EQ(heap->describeDuplicate(conflict->tree, conflict->key),
              "duplicate entry '2' for index 'a' of table 'h'");
    EXPECT_FALSE(must(table::Transaction(second).tryLockAt(*heap, conflict->rowKey)));
}

TEST_F(HeldLocks, NoRowGivesWayForAnIndexThatIsStillBeingBuilt) {
    const table::TablePtr plain = create("CREATE TABLE p (id INT PRIMARY KEY, v INT)");
    must(insert("p", {Int128{1}, Int128{10}}));
    const auto insertTwin = [&](const table::Table& known) {
        Row row{Int128{2}, Int128{10}};
        Row existing;
        return table::Transaction(first).insertUnlessDuplicate(known, row, existing);
    };
    Result<std::optional<table::Conflict>> meanwhile;
    const table::TablePtr indexed = must(database->addIndex(*plain, {"v", {1}, true}, [&](double) {
        meanwhile = insertTwin(*plain);
        return true;
    }));
    ASSERT_FALSE(meanwhile);
    EXPECT_EQ(meanwhile.error().code, ErrorCode::DuplicateKey);
    const auto afterwards = insertTwin(*plain);
    ASSERT_FALSE(afterwards);
    EXPECT_EQ(afterwards.error().kind, ErrorKind::NoSuchTable);
    EXPECT_TRUE(must(insertTwin(*indexed)));
}

TEST_F(HeldLocks, InsertChecksChangeFromOneInsertToTheNext) {
    must(insert("t", {Int128{5}, Int128{5}}));
    table::Transaction changes(first);
    EXPECT_FALSE(add(changes, 1, 5));
    EXPECT_FALSE(add(changes, 5, 6));
    changes.setUniqueChecks(false);
    must(add(changes, 1, 5));
    must(add(changes, 5, 6));
}

TEST_F(HeldLocks, AnUpsertIsBlindOnlyWithoutAnIndex) {
    const table::TablePtr plain = create("CREATE TABLE p (id INT PRIMARY KEY, n INT)");
    const std::array sum{schema::Assignment{1, schema::Change::Add}};
    const table::Transaction changes(first);
    EXPECT_TRUE(changes.upsertsBlindly(*plain, sum));
    EXPECT_FALSE(changes.upsertsBlindly(*t, sum));
}

TEST_F(HeldLocks, ASavepointTakesBackARangeDeleteAndKeepsAnEarlierOne) {
    must(insert("t", {Int128{1}, Int128{1}}));
    table::Transaction changes(first);
    must(changes.eraseRange(*t));
    must(add(changes, 2, 2));
    const table::Savepoint early = changes.setSavepoint();
    must(changes.eraseRange(*t));
    const table::Savepoint late = changes.setSavepoint();
    must(changes.rollbackTo(early));
    EXPECT_EQ(errorOf(changes.rollbackTo(late)), "the savepoint has ended");
    must(std::move(changes).commit());
    EXPECT_THAT(rows("t"), ElementsAre("2 2"));
    EXPECT_EQ(problems(), Lines());
}

TEST_F(HeldLocks, AnOldRowAndAnOwnOneShareAUniqueKeyUntilEitherLeaves) {
    for (const int leaver : {1, 2}) {
        sql("DELETE FROM t");
        must(insert("t", {Int128{1}, Int128{5}}));
        table::Transaction changes(first);
        changes.pin(database->store().snapshot());
        const auto ownersOfFive = [&] {
            const table::Bound five{{Int128{5}}};
            auto cursor =
                must(table::RowCursor::open(must(changes.pinnedSnapshot()), *t, {0, five, five}));
            std::vector<int> ids;
            while (must(cursor.next())) {
                ids.push_back(static_cast<int>(std::get<Int128>(cursor.row()[0])));
            }
            return ids;
        };
        sql("UPDATE t SET u = 6");
        must(add(changes, 2, 5));
        EXPECT_THAT(ownersOfFive(), ElementsAre(1, 2));
        must(changes.eraseAt(*t, keyOf(leaver)));
        EXPECT_THAT(ownersOfFive(), ElementsAre(3 - leaver));
        must(changes.eraseAt(*t, keyOf(3 - leaver)));
        EXPECT_THAT(ownersOfFive(), ElementsAre());
    }
}

TEST_F(HeldLocks, ReplacingARowThatAnOutdatedTableReadKeepsTheColumnsAddedSince) {
    must(database->addColumn(*t,
                             {.name = "n", .type = t->schema().columns[1].type, .nullable = true}));
    must(insert("t", {Int128{1}, Int128{1}, Int128{7}}));
    table::Transaction changes(first);
    Row row{Int128{1}, Int128{2}};
    Row existing;
    const auto conflict = must(changes.insertUnlessDuplicate(*t, row, existing));
    existing[1] = Int128{3};
    must(changes.replaceAt(*t, conflict.value().rowKey, existing));
    must(std::move(changes).commit());
    EXPECT_THAT(rows("t"), ElementsAre("1 3 7"));
}

} // namespace
} // namespace fernbench::test
