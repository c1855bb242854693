#include "engine/schema/create_table.h"
#include "engine/table/check.h"
#include "engine/table/redefinition.h"
#include "tests/support/database_test.h"

#include <random>
#include <set>

namespace fernbench::test {
namespace {

class Redefining : public DatabaseTest {
protected:
    using Steps = std::function<Status(table::Redefinition&)>;

    Redefining() {
        sim.options.durability = ft::Durability::Commit;
        reopen();
    }

    static table::Definition definitionOf(const std::string& sql, std::string place = "main") {
        return {std::move(place), must(schema::readCreateTables(sql))[0], {}};
    }

    /// Takes the steps with these tables locked and claimed, and commits.
    Status redefine(const std::vector<table::TablePtr>& claimed, const Steps& steps) const {
        table::Transaction locks(*database);
        table::Redefinition redefinition(*database);
        for (const table::TablePtr& one : claimed) {
            FB_TRY(locks.lock(*one));
            EXPECT_TRUE(redefinition.claim(*one));
        }
        FB_TRY(steps(redefinition));
        FB_TRY(std::move(redefinition).commit());
        return {};
    }

    void fill(int count) const {
        const auto made = create("CREATE TABLE t (id INT PRIMARY KEY, v INT, KEY k (v))");
        table::Transaction changes(*database);
        for (int id = 0; id < count; ++id) {
            schema::Row row{Int128{id}, Int128{id % 7}};
            must(changes.insert(*made, row));
        }
        must(std::move(changes).commit());
    }

    /// Makes `v` a text, and adds an index.
    Status rebuild(const Progress& progress = {}) const {
        const auto convert = [](const schema::Row& old, schema::Row& made) {
            made = {old[0], fmt::format("v{}", std::get<Int128>(old[1]))};
            return Status();
        };
        const table::TablePtr old = find("t");
        return redefine({old}, [&](table::Redefinition& redefinition) -> Status {
            return redefinition.alter(
                *old,
                {definitionOf("CREATE TABLE t (id INT PRIMARY KEY, v CHAR(2), KEY (v), KEY (id))"),
                 convert,
                 {},
                 progress});
        });
    }

    Status swapNames() const {
        const table::TablePtr a = find("a");
        const table::TablePtr b = find("b");
        return redefine({a, b}, [&](table::Redefinition& redefinition) -> Status {
            FB_TRY(redefinition.alter(*a, {definitionOf("CREATE TABLE b (v INT)")}));
            return redefinition.alter(*b, {definitionOf("CREATE TABLE a (v INT)")});
        });
    }

    /// The power goes after so many operations of the disk, or after the work. True if that was
    /// done.
    bool crashAfter(std::uint64_t operations, const std::function<Status()>& work) {
        sim.disk.plan(SimulatedDisk::Fault{.after = operations});
        const bool wasDone = work().has_value();
        sim.disk.plan(SimulatedDisk::Fault{});
        database.reset();
        sim.disk.plan({});
        std::mt19937_64 random(operations);
        sim.disk.losePower(random);
        reopen();
        return wasDone;
    }

    /// Without the spare catalog.
    std::size_t treeCount() const { return database->store().snapshot().trees().size() - 1; }
    Int128 insertNumbered() const {
        schema::Row row{schema::Null()};
        table::Transaction changes(*database);
        must(changes.insert(*find("n"), row));
        must(std::move(changes).commit());
        return std::get<Int128>(row[0]);
    }
    char storedVersionOf(const std::string& name) const {
        return must(database->store().snapshot().get(ft::TreeId{0}, name)).value().front();
    }
};

TEST_F(Redefining, DatabasesKeepTheirOwnTablesAndOnlyMainsAreListedAsBefore) {
    create("CREATE TABLE t (a INT)");
    must(redefine({}, [](table::Redefinition& redefinition) -> Status {
        FB_TRY(redefinition.createDatabase("Shop"));
        return redefinition.create(definitionOf("CREATE TABLE t (b INT, c INT)", "Shop"));
    }));
    killAndReopen();
    EXPECT_THAT(database->databases(), ElementsAre("main", "Shop"));
    EXPECT_EQ(database->findTable("SHOP", "T")->schema().columns.size(), 2U);
    EXPECT_THAT(database->tables(), ElementsAre(find("t")));
    EXPECT_EQ(must(table::check(*database)).tables.at(1).name, "Shop.t");
}

TEST_F(Redefining, NoTableIsLeftWithoutItsDatabase) {
    const auto createInShop = [](table::Redefinition& redefinition) -> Status {
        return redefinition.create(definitionOf("CREATE TABLE t (a INT)", "shop"));
    };
    EXPECT_EQ(redefine({}, createInShop).error().kind, ErrorKind::NoSuchDatabase);
    must(redefine({}, [](auto& redefinition) { return redefinition.createDatabase("shop"); }));
    must(redefine({}, createInShop));
    const Status dropped = redefine({}, [](table::Redefinition& redefinition) -> Status {
        redefinition.dropDatabase("shop");
        return Status();
    });
    EXPECT_EQ(dropped.error().kind, ErrorKind::NotEmpty);
    EXPECT_EQ(treeCount(), 2U);
}

TEST_F(Redefining, OnlyATableWithSomethingNewHasAnEntryOfVersionTwo) {
    table::Definition marked = definitionOf("CREATE TABLE marked (at DATETIME)");
    marked.traits = {{{.updatesToNow = true, .comment = "when"}}, "all of it"};
    table::Definition plain = definitionOf("CREATE TABLE plain (at DATETIME)");
    plain.traits.columns.resize(1);
    must(redefine({}, [&](table::Redefinition& redefinition) -> Status {
        FB_TRY(redefinition.create(plain));
        return redefinition.create(marked);
    }));
    must(database->addColumn(*find("marked"), {"more"}));
    reopen();
    EXPECT_EQ(storedVersionOf("plain"), 1);
    EXPECT_EQ(storedVersionOf("marked"), 2);
    EXPECT_EQ(find("marked")->traits().columns, marked.traits.columns);
    EXPECT_EQ(find("marked")->traits().comment, "all of it");
}

TEST_F(Redefining, ARebuildLeavesOldReadersTheOldRowsAndRefusesOldWriters) {
    fill(3);
    const table::TablePtr old = find("t");
    const ft::Snapshot before = database->store().snapshot();
    std::optional<ft::Snapshot> during;
    must(rebuild([&](double) { return during.emplace(database->store().snapshot()), true; }));
    EXPECT_THAT(rows("t", {0}), ElementsAre("0 v0", "1 v1", "2 v2"));
    EXPECT_EQ(find("t")->id(), old->id());
    schema::Row row{Int128{2}, schema::Null()};
    EXPECT_TRUE(must(readRow(before, *old, row)));
    EXPECT_EQ(readRow(*during, *find("t"), row).error().kind, ErrorKind::NotInSnapshot);
    EXPECT_EQ(table::Transaction(*database).insert(*old, row).error().kind, ErrorKind::NoSuchTable);
    EXPECT_EQ(treeCount(), 4U);
}

TEST_F(Redefining, ACancelledRebuildLeavesNothingBehind) {
    fill(2000);
    EXPECT_EQ(rebuild([](double share) { return share < 0.3; }).error().code, ErrorCode::Cancelled);
    EXPECT_EQ(rows("t").back(), "1999 4");
    EXPECT_EQ(treeCount(), 3U);
}

TEST_F(Redefining, ACrashInARebuildLeavesTheOldTableOrTheNew) {
    constexpr std::size_t count = 120;
    bool wasDone = false;
    std::set<std::string> outcomes;
    fill(count);
    for (std::uint64_t operations = 0; !wasDone; ++operations) {
        wasDone = crashAfter(operations, [&] { return rebuild(); });
        const Lines found = rows("t");
        ASSERT_EQ(found.size(), count) << operations;
        const bool isNew = found.back() == "119 v0";
        ASSERT_TRUE(isNew || (!wasDone && found.back() == "119 0")) << operations;
        ASSERT_THAT(problems(), ElementsAre()) << operations;
        ASSERT_EQ(treeCount(), isNew ? 4U : 3U) << operations;
        outcomes.insert(found.back());
        if (isNew && !wasDone) {
            must(database->dropTable(*find("t")));
            fill(count);
        }
    }
    EXPECT_EQ(outcomes.size(), 2U);
}

TEST_F(Redefining, ACrashInARenamingSwapsBothNamesOrNeither) {
    create("CREATE TABLE a (v INT)");
    create("CREATE TABLE b (v INT)");
    must(insert("a", {Int128{1}}));
    must(insert("b", {Int128{2}}));
    bool wasDone = false;
    for (std::uint64_t operations = 0; !wasDone; ++operations) {
        const Lines before = rows("a");
        wasDone = crashAfter(operations, [&] { return swapNames(); });
        EXPECT_THAT((Lines{rows("a").at(0), rows("b").at(0)}),
                    testing::UnorderedElementsAre("1", "2"));
        EXPECT_TRUE(!wasDone || rows("a") != before);
    }
}

TEST_F(Redefining, AnOutdatedDefinitionCannotBeClaimedNorWrittenUnderItsOldName) {
    const table::TablePtr a = create("CREATE TABLE a (v INT)");
    const table::TablePtr b = create("CREATE TABLE b (v INT)");
    const std::uint64_t version = database->definitionsVersion();
    must(swapNames());
    EXPECT_GT(database->definitionsVersion(), version);
    schema::Row row{Int128{1}};
    EXPECT_FALSE(table::Transaction(*database).insert(*a, row));
    must(swapNames());
    EXPECT_FALSE(table::Redefinition(*database).claim(*b));
}

TEST_F(Redefining, NumbersGoOnExactlyAfterACloseAndAfterAGapAfterAKill) {
    create("CREATE TABLE n (id INT AUTO_INCREMENT PRIMARY KEY)");
    const auto eraseAll = [&] {
        sql("DELETE FROM n");
        must(database->store().optimize());
    };
    must(insert("n", {Int128{1000}}));
    EXPECT_EQ(insertNumbered(), 1001);
    eraseAll();
    reopen();
    EXPECT_EQ(insertNumbered(), 1002);
    sql("UPDATE n SET id = 5000");
    eraseAll();
    killAndReopen();
    const Int128 afterKill = insertNumbered();
    EXPECT_TRUE(afterKill > 5000 && afterKill < 5200);
}

TEST_F(Redefining, ANumberOfAnOpenTransactionIsNotGivenAgainAfterAPowerLoss) {
    create("CREATE TABLE n (id BIGINT AUTO_INCREMENT PRIMARY KEY)");
    schema::Row row;
    const auto takeMany = [&]() -> Status {
        table::Transaction changes(*database);
        for (int i = 0; i < 100; ++i) {
            FB_TRY(changes.insert(*find("n"), row = {schema::Null()}));
        }
        return {};
    };
    ASSERT_TRUE(crashAfter(UINT64_MAX, takeMany));
    EXPECT_GT(insertNumbered(), std::get<Int128>(row[0]));
}

TEST_F(Redefining, RowsWithSparseNumbersOfTheirOwnStoreOneNumberForTheirCommit) {
    const table::TablePtr numbered =
        create("CREATE TABLE n (id BIGINT AUTO_INCREMENT PRIMARY KEY)");
    const auto commits = [&] {
        return static_cast<std::uint64_t>(database->store().snapshot().lastCommit());
    };
    const std::uint64_t before = commits();
    {
        table::Transaction changes(*database);
        for (Int128 million = 1; million <= 100; ++million) {
            schema::Row row{million * 1'000'000};
            must(changes.insert(*numbered, row));
        }
        must(std::move(changes).commit());
    }
    EXPECT_EQ(commits(), before + 2);
    killAndReopen();
    EXPECT_GT(insertNumbered(), 100'000'000);
}

TEST_F(Redefining, KillsUseUpNoneOfANarrowTypesNumbers) {
    create("CREATE TABLE n (id TINYINT AUTO_INCREMENT PRIMARY KEY)");
    for (int expected = 1; expected < 4; ++expected) {
        EXPECT_EQ(insertNumbered(), expected);
        killAndReopen();
    }
}

TEST_F(Redefining, ATableWithoutAStoredNumberGetsOneBeforeItsRowsCanGo) {
    create("CREATE TABLE n (id INT AUTO_INCREMENT PRIMARY KEY)");
    must(insert("n", {Int128{70}}));
    database.reset();
    must(sim.open());
    ft::WriteBatch asReleased;
    asReleased.eraseRange(ft::TreeId{0}, ft::keysWithPrefix("\377n"));
    must(sim.store->commit(asReleased));
    sim.store.reset();
    reopen();
    sql("DELETE FROM n");
    must(database->store().optimize());
    reopen();
    EXPECT_EQ(insertNumbered(), 71);
}

} // namespace
} // namespace fernbench::test
