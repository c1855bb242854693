// Indexes that are sorted from a snapshot while writers go on.
#include "engine/table/bulk_load.h"
#include "engine/table/inner/index_build.h"
#include "tests/support/database_test.h"
#include "tests/support/effort.h"

#include <random>

namespace fernbench::test {
namespace {

using schema::Row;

class IndexBuild : public DatabaseTest {
protected:
    static constexpr int loadedRows = 600;

    void load(const std::string& definition) {
        built = create(definition);
        table::Transaction changes(*database);
        for (int id = 1; id <= loadedRows; ++id) {
            Row row{Int128{id}, Int128{id}, std::to_string(id % 7)};
            must(changes.insert(*built, row));
        }
        must(std::move(changes).commit());
    }
    void load() { load("CREATE TABLE t (id INT PRIMARY KEY, n INT, s VARCHAR(9))"); }

    /// Whether writers have been told of the index, given that the table has no other.
    bool isKeptUp() const { return !table::Transaction(*database).upsertsBlindly(*built, {}); }

    /// Builds a unique index on `n`. The statements run once the snapshot is taken.
    Result<table::TablePtr> buildAround(const std::vector<std::string>& unseen,
                                        const std::function<void()>& beforeMending) {
        int stage = 0;
        auto outcome = database->addIndex(*built, {"u", {1}, true}, [&](double share) {
            if (stage == 0 && share > 0) {
                ++stage;
                EXPECT_FALSE(isKeptUp());
                std::ranges::for_each(unseen, [&](const std::string& one) { sql(one); });
            } else if (stage == 1 && isKeptUp()) {
                ++stage;
                beforeMending();
            }
            return true;
        });
        EXPECT_EQ(stage, 2);
        return outcome;
    }

    table::TablePtr built;
};

TEST_F(IndexBuild, SeveralComeTogetherAndTheirEntriesAreNotLogged) {
    load();
    const std::uint64_t logged = database->store().statistics().loggedBytes;
    must(database->addIndexes(*built, {{"a", {2}}, {"b", {1}, true}, {"c", {2, 1}, false, true}}));
    EXPECT_LT(database->store().statistics().loggedBytes - logged, 3U * loadedRows);
    killAndReopen();
    EXPECT_EQ(find("t")->schema().indexes.size(), 3U);
    EXPECT_EQ(rows("t", {2}).front(), "7 7 0");
    EXPECT_THAT(problems(), ElementsAre());
}

TEST_F(IndexBuild, OneDuplicateFailsThemAll) {
    load();
    const std::size_t trees = database->store().snapshot().trees().size();
    EXPECT_THAT(errorOf(database->addIndexes(*built, {{"a", {1}}, {"b", {2}, true}})),
                HasSubstr("for index 'b' of table 't'"));
    EXPECT_TRUE(find("t")->schema().indexes.empty());
    EXPECT_EQ(database->store().snapshot().trees().size(), trees);
}

TEST_F(IndexBuild, ADuplicateThatComesAfterTheSnapshotFailsIt) {
    load();
    EXPECT_EQ(errorOf(buildAround({"UPDATE t SET n = 5 WHERE id = 500"}, [] {})),
              "duplicate entry '5' for index 'u' of table 't'");
    EXPECT_THAT(problems(), ElementsAre());
}

TEST_F(IndexBuild, AValueThatWasGivenUpAfterTheSnapshotIsFreeAtOnce) {
    load();
    must(buildAround({"UPDATE t SET n = -n WHERE id IN (1, 2)", "DELETE FROM t WHERE id = 3"}, [&] {
        must(insert("t", {Int128{1001}, Int128{1}, "new"}));
        must(insert("t", {Int128{1003}, Int128{3}, "new"}));
        table::Transaction changes(*database);
        Row row{Int128{1002}, Int128{2}, "new"};
        Row existing;
        EXPECT_FALSE(must(changes.insertUnlessDuplicate(*built, row, existing)));
        must(std::move(changes).commit());
        EXPECT_THAT(errorOf(insert("t", {Int128{1004}, Int128{4}, "new"})),
                    HasSubstr("duplicate entry '4'"));
    }));
    EXPECT_THAT(rows("t", {.index = 0, .to = {{Int128{4}}}}),
                ElementsAre("2 -2 NULL", "1 -1 NULL", "1001 1 NULL", "1002 2 NULL", "1003 3 NULL",
                            "4 4 NULL"));
    EXPECT_THAT(problems(), ElementsAre());
}

TEST_F(IndexBuild, ItTakesInBlindUpsertsAndRangeDeletes) {
    load();
    bool hasWritten = false;
    must(database->addIndex(*built, {"i", {1}}, [&](double share) {
        if (share > 0 && !std::exchange(hasWritten, true)) {
            table::Transaction changes(*database);
            Row row{Int128{1}, Int128{1000}, "new"};
            must(changes.upsert(*built, row,
                                std::array{schema::Assignment{1, schema::Change::Add}}));
            must(changes.eraseRange(*built, {{Int128{3}}}));
            must(std::move(changes).commit());
        }
        return true;
    }));
    EXPECT_EQ(database->statistics().blindUpserts, 1U);
    EXPECT_THAT(rows("t", {0}), ElementsAre("2 2 NULL", "1 1001 NULL"));
}

TEST_F(IndexBuild, OthersWriteWhileItWaitsForAnOpenTransaction) {
    load();
    std::optional<table::Transaction> open;
    bool hasCommitted = false;
    must(database->addIndex(*built, {"i", {1}}, [&](double) {
        if (!open) {
            Row row{Int128{0}, Int128{0}, "late"};
            must(open.emplace(*database).insert(*built, row));
        } else if (database->statistics().lockWaits > 0 && !std::exchange(hasCommitted, true)) {
            must(insert("t", {Int128{-1}, Int128{-1}, "other"}));
            must(std::move(*open).commit());
        }
        return true;
    }));
    EXPECT_EQ(rows("t", {0}).size(), loadedRows + 2U);
    EXPECT_THAT(problems(), ElementsAre());
}

TEST(IndexBuildWait, ItEndsOnACancelOrATimeOutAndLeavesNoLock) {
    constexpr ft::TreeId tree{1};
    table::LockTable locks;
    table::LockTable::Owner writer({}, false);
    table::LockTable::Owner builder({}, true);
    must(locks.lockTable(writer, tree, table::Access::Shared));
    // The callback cancels only in the midst of a wait, and needs the lock table's mutex.
    EXPECT_EQ(errorOf(table::takeTablePolitely(locks, builder, tree, table::defaultLockTimeout,
                                               [&](double) { return !locks.isWaitedFor(writer); })),
              "it was cancelled");
    const Status late =
        table::takeTablePolitely(locks, builder, tree, std::chrono::milliseconds(1), {});
    ASSERT_FALSE(late);
    EXPECT_EQ(late.error().code, ErrorCode::LockTimeout);
    EXPECT_TRUE(locks.tryLockTable(writer, tree, table::Access::Alone));
    locks.releaseAll(writer);
}

TEST_F(IndexBuild, ATableThatWasEmptiedMeanwhileTakesABulkLoad) {
    load();
    must(buildAround({"DELETE FROM t WHERE id > 0"}, [&] {
        auto bulk = must(table::BulkLoad::begin(*database, *built));
        Row row{Int128{1}, Int128{5}, "new"};
        must(bulk.add(row));
        must(std::move(bulk).commit());
    }));
    EXPECT_THAT(rows("t", {0}), ElementsAre("1 5 NULL"));
    EXPECT_THAT(problems(), ElementsAre());
}

TEST_F(IndexBuild, ItIsRightWhateverIsWrittenAtEachStep) {
    for (int seed = 0; seed < effort(6, 200); ++seed) {
        SCOPED_TRACE(seed);
        load(fmt::format("CREATE TABLE t (id INT {}, n INT, s VARCHAR(9))",
                         seed % 2 == 0 ? "PRIMARY KEY" : ""));
        std::mt19937_64 random(seed);
        int steps = 0;
        const auto write = [&](double) {
            // Few rows and values, so that they meet. No statement makes a duplicate.
            const std::string free =
                fmt::format("NOT EXISTS (SELECT 1 FROM t WHERE n = {0})", 1 + steps % 12);
            const std::uint64_t id = 1 + random() % 12;
            const std::array statements{
                fmt::format("DELETE FROM t WHERE id = {}", id),
                fmt::format("UPDATE t SET n = NULL, s = 's{}' WHERE id = {}", steps, id),
                fmt::format("UPDATE t SET n = {} WHERE id = {} AND {}", 1 + steps % 12, id, free),
                fmt::format("INSERT INTO t SELECT {0}, {1}, 'new' WHERE {2} AND NOT EXISTS "
                            "(SELECT 1 FROM t WHERE id = {0})",
                            id, 1 + steps % 12, free)};
            sql(statements[random() % 2]);
            sql(statements[2 + random() % 2]);
            ++steps;
            return true;
        };
        must(database->addIndexes(*built, {{"u", {1}, true, seed % 3 == 0}, {"s", {2}}}, write));
        EXPECT_THAT(problems(), ElementsAre());
        must(database->dropTable(*built));
    }
}

TEST_F(IndexBuild, ACrashAtAnyStepLeavesAllOfItOrNothing) {
    load();
    const std::size_t trees = database->store().snapshot().trees().size();
    for (int lastStep = 0; find("t")->schema().indexes.empty(); lastStep += 3) {
        EXPECT_EQ(database->store().snapshot().trees().size(), trees);
        int step = 0;
        static_cast<void>(database->addIndex(*find("t"), {"i", {1}}, [&](double) {
            if (step == 1) {
                sql("UPDATE t SET n = n + 1 WHERE id = 7");
            }
            if (step++ == lastStep + 1) {
                sim.disk.plan(SimulatedDisk::Fault{});
            }
            return true;
        }));
        killAndReopen();
        EXPECT_THAT(problems(), ElementsAre());
    }
}

} // namespace
} // namespace fernbench::test
