// Backups and salvages of tables.
#include "engine/base/text.h"
#include "engine/ft/storage/superblock.h"
#include "engine/schema/create_table.h"
#include "engine/table/backup.h"
#include "engine/table/check.h"
#include "engine/table/inner/catalog_entries.h"
#include "engine/table/redefinition.h"
#include "engine/table/salvage.h"
#include "tests/support/database_test.h"
#include "tests/support/temp_folder.h"
#include "tests/support/two_disks.h"

#include <algorithm>
#include <filesystem>
#include <thread>

namespace fernbench::test {
namespace {

Lines sortedRowsOf(table::Database& database, const std::string& name) {
    Lines lines = must(linesOf(database, "SELECT * FROM " + name));
    std::ranges::sort(lines);
    return lines;
}

class StoreCare : public DatabaseTest {
protected:
    StoreCare() {
        sim.options.fileSystem = &disks;
        sim.options.compression.codec = ft::Codec::None;
        reopen();
    }
    ~StoreCare() override {
        copy.reset();
        database.reset();
    }

    void openCopy() {
        ft::Options options = sim.options;
        options.scheduler = &copyScheduler;
        options.create = false;
        copy = must(table::Database::open("copy", options));
        EXPECT_THAT(must(table::check(*copy)).problems, ElementsAre());
    }

    /// Also checks that the original stays as it is, and opens and checks the copy.
    table::SalvageReport salvage() {
        database.reset();
        copy.reset();
        disks.clearCopy();
        const auto before = disks.originalFiles();
        table::SalvageReport saved = must(table::salvage("store", "copy", {sim.options}));
        EXPECT_TRUE(disks.originalFiles() == before);
        openCopy();
        return saved;
    }

    void kill() {
        sim.disk.plan(SimulatedDisk::Fault{});
        database.reset();
        sim.disk.plan({});
    }

    void fillShop() const {
        create("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, u INT, s VARCHAR(20), UNIQUE "
               "(u), CLUSTERING KEY (s))");
        sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60) "
            "INSERT INTO t SELECT i, i * 37 % 61, 'name ' || (i % 7) FROM n");
    }

    std::string& dataBytes() { return sim.disk.inode("store/data").current; }

    TwoDisks disks{sim.disk};
    ManualScheduler copyScheduler;
    std::unique_ptr<table::Database> copy;
};

TEST_F(StoreCare, BothCopiesKeepDatabasesAddedColumnsIndexesAndNumbers) {
    fillShop();
    must(database->addColumn(*find("t"), {"added", {}, false, false, Int128{7}}));
    create("CREATE TABLE heap (v INT, KEY (v))");
    sql("INSERT INTO heap VALUES (5), (NULL), (5)");
    sql("DELETE FROM t WHERE id > 50");
    table::Redefinition redefinition(*database);
    must(redefinition.createDatabase("empty"));
    must(redefinition.createDatabase("other"));
    must(redefinition.create({"other", find("heap")->schema()}));
    must(std::move(redefinition).commit());
    reopen();
    const Lines numbered = sortedRowsOf(*database, "t");
    const Lines heap = sortedRowsOf(*database, "heap");
    const auto expectAll = [&] {
        EXPECT_EQ(sortedRowsOf(*copy, "t"), numbered);
        EXPECT_EQ(sortedRowsOf(*copy, "heap"), heap);
        EXPECT_EQ(copy->nextNumber(*must(copy->table("t"))), 61U);
        EXPECT_THAT(copy->databases(), ElementsAre("empty", "main", "other"));
        EXPECT_TRUE(copy->findTable("other", "heap"));
        must(linesOf(*copy, "INSERT INTO heap VALUES (6)"));
        EXPECT_EQ(sortedRowsOf(*copy, "heap").size(), 4U);
        EXPECT_THAT(errorOf(linesOf(*copy, "INSERT INTO t (u) VALUES (37)")),
                    HasSubstr("duplicate"));
    };
    must(table::backup(*database, "copy"));
    openCopy();
    expectAll();
    EXPECT_TRUE(salvage().isWhole());
    expectAll();
}

TEST_F(StoreCare, WithAnyPageSpoiltNoTableIsLostAndEachRowIsRightOrNamed) {
    fillShop();
    must(database->store().optimize());
    sql("UPDATE t SET u = u + 100, s = 'changed' WHERE id % 9 = 0");
    sql("DELETE FROM t WHERE id % 11 = 0");
    must(database->store().drain());
    sql("UPDATE t SET u = 9 * 37 % 61 WHERE id = 50");
    const Lines right = sortedRowsOf(*database, "t");
    kill();
    const std::string whole = dataBytes();
    int withLosses = 0;
    int withNone = 0;
    for (std::size_t at = 0; at < whole.size(); at += ft::pageBytes) {
        if (whole.find_first_not_of('\0', at) >= at + ft::pageBytes) {
            continue;
        }
        SCOPED_TRACE(at);
        dataBytes() = whole;
        dataBytes().replace(at, 512, 512, 'x');
        const table::SalvageReport saved = salvage();
        ASSERT_THAT(saved.problems, ElementsAre());
        const Lines kept = sortedRowsOf(*copy, "t");
        ASSERT_TRUE(std::ranges::includes(right, kept));
        ASSERT_EQ(saved.tables.at(0).rows, kept.size());
        for (const std::string& row : right) {
            const auto holdsIt = [id = std::stoi(row)](const table::LostRows& lost) {
                return (!lost.after || id > std::stoi(lost.after->at(0))) &&
                       (!lost.before || id < std::stoi(lost.before->at(0)));
            };
            ASSERT_TRUE(std::ranges::binary_search(kept, row) ||
                        std::ranges::any_of(saved.tables[0].lost, holdsIt))
                << row;
        }
        ASSERT_GT(copy->nextNumber(*must(copy->table("t"))), 60U);
        ++(saved.isWhole() ? withNone : withLosses);
    }
    EXPECT_GT(withLosses, 2);
    EXPECT_GT(withNone, withLosses);
}

TEST_F(StoreCare, ALostRangeIsNamedByTheValuesOfItsKeys) {
    create("CREATE TABLE t (day DATE, b VARBINARY(4), s TEXT, PRIMARY KEY (day, b))");
    const std::string filler(200, '.');
    sql(fmt::format("INSERT INTO t VALUES ('2020-01-01', x'ff00', 'a{0}'), ('2020-01-02', 'b', "
                    "'needle{0}'), ('2020-01-03', 'c', 'c{0}')",
                    filler));
    must(database->store().optimize());
    database.reset();
    dataBytes()[dataBytes().find("needle")] = 'N';
    const table::SalvageReport saved = salvage();
    EXPECT_FALSE(saved.isWhole());
    EXPECT_THAT(saved.lines(),
                ElementsAre("Saved 2 rows of table t.",
                            HasSubstr("table t, after (day = '2020-01-01', b = '0xFF00') and "
                                      "before (day = '2020-01-03', b = 'c'): the data file")));
}

TEST_F(StoreCare, TheSpareCatalogStandsInForADamagedOneAndLosingBothIsSaid) {
    fillShop();
    const Lines right = sortedRowsOf(*database, "t");
    must(database->store().optimize());
    database.reset();
    const std::string whole = dataBytes();
    const std::size_t first = whole.find("CREATE TABLE");
    const std::size_t second = whole.find("CREATE TABLE", first + 1);
    for (const std::size_t at : {first, second}) {
        SimulatedDisk original;
        original.copyFrom(sim.disk);
        dataBytes()[at] = 'c';
        reopen();
        EXPECT_EQ(sortedRowsOf(*database, "t"), right);
        EXPECT_THAT(problems(), ElementsAre(HasSubstr("the list of tables")));
        EXPECT_TRUE(salvage().isWhole());
        EXPECT_EQ(sortedRowsOf(*copy, "t"), right);
        sim.disk.copyFrom(original);
    }
    dataBytes()[first] = dataBytes()[second] = 'c';
    EXPECT_THAT(salvage().problems, ElementsAre(HasSubstr("The list of tables cannot be read"),
                                                HasSubstr("were left out: 3")));
    EXPECT_TRUE(copy->allTables().empty());
}

TEST_F(StoreCare, AUniqueIndexWhoseValuesRepeatAfterALostCommitKeepsBothRows) {
    create("CREATE TABLE t (id INT PRIMARY KEY, u INT, s TEXT, UNIQUE k (u))");
    sql("INSERT INTO t VALUES (1, 5, '')");
    sql("UPDATE t SET u = 6, s = 'needle'");
    sql("INSERT INTO t VALUES (2, 5, '')");
    kill();
    std::string& log = sim.disk.inode("store/" + must(sim.disk.list("store")).back()).current;
    log[log.find("needle")] = 'N';
    EXPECT_THAT(salvage().problems,
                ElementsAre(HasSubstr("One commit of the log"),
                            HasSubstr("duplicate entry '5' for index 'k' of table 't'")));
    EXPECT_EQ(sortedRowsOf(*copy, "t").size(), 2U);
    EXPECT_FALSE(must(copy->table("t"))->schema().indexes[0].unique);
}

TEST_F(StoreCare, PlainTreesAreSavedThoughAllOfTreeZeroIsLost) {
    constexpr ft::TreeId healthy{7};
    std::vector<ft::WriteBatch> batches(3);
    batches[0].dropTree(table::spareCatalogTree);
    batches[0].eraseRange(table::catalogTree, {});
    batches[0].createTree(healthy);
    batches[1].put(table::catalogTree, "key", "needle");
    batches[2].put(healthy, "key", "value");
    for (const ft::WriteBatch& batch : batches) {
        must(database->store().commit(batch));
    }
    kill();
    std::string& log = sim.disk.inode("store/" + must(sim.disk.list("store")).back()).current;
    log.at(log.find("needle")) = 'N';
    const table::SalvageReport saved = must(table::salvage("store", "copy", {sim.options}));
    EXPECT_FALSE(saved.isWhole());
    EXPECT_TRUE(saved.hasPlainTrees);
    ASSERT_EQ(saved.tables.size(), 2U);
    EXPECT_EQ(saved.tables[0].rows + saved.tables[1].rows, 1U);
}

TEST_F(StoreCare, LosingAnyCommitOfAYoungStoreIsSaidAndLeavesASoundCopy) {
    fillShop();
    create("CREATE TABLE other (id INT PRIMARY KEY)");
    sql("INSERT INTO other VALUES (1)");
    must(database->dropIndex(*find("t"), "s"));
    sql("DELETE FROM t WHERE id < 5");
    kill();
    std::string& log = sim.disk.inode("store/" + must(sim.disk.list("store")).back()).current;
    log.resize(log.rfind("FLog")); // The kill has cut this record short.
    int commits = 0;
    for (std::size_t at = 0; (at = log.find("FLog", at)) != std::string::npos; ++at, ++commits) {
        log[at] = 'f';
        EXPECT_FALSE(salvage().problems.empty()) << at;
        log[at] = 'F';
    }
    EXPECT_GT(commits, 5);
}

TEST_F(StoreCare, ARowThatDoesNotFitItsTableIsLeftOutAndNamed) {
    const auto table = create("CREATE TABLE t (v INT)");
    sql("INSERT INTO t VALUES (1), (2), (3)");
    ft::WriteBatch batch;
    batch.put(table->rowTree(), "\0\0\0\0\0\2"s, "");
    must(database->store().commit(batch));
    EXPECT_THAT(salvage().lines(),
                ElementsAre("Saved 2 rows of table t.", HasSubstr("after row 1 and before row 3")));
}

TEST_F(StoreCare, IndexesLargerThanTheMemoryAreSortedAndASalvageCanBeCancelled) {
    create("CREATE TABLE t (id INT PRIMARY KEY, u INT, UNIQUE (u))");
    sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000) "
        "INSERT INTO t SELECT i, i * 7919 % 99991 FROM n");
    EXPECT_EQ(salvage().tables.at(0).rows, 3000U);
    copy.reset();
    for (const double limit : {0.05, 0.5, 0.8, 0.999}) {
        disks.clearCopy();
        EXPECT_EQ(errorOf(table::salvage("store", "copy", {sim.options},
                                         [&](double share) { return share < limit; })),
                  "it was cancelled");
        EXPECT_THAT(must(disks.list("copy")), ElementsAre());
    }
}

TEST(StoreCareOnDisk, EachBackupBesideWritersHasWholeTransactions) {
    const TempFolder folder;
    ft::Options options{.memoryBytes = mebibyte,
                        .nodeBytes = 16 * kibibyte,
                        .leafBytes = 8 * kibibyte,
                        .blockBytes = 1024,
                        .checkpointInterval = 20ms};
    const auto database = must(table::Database::open(folder / "store", options));
    const auto definitions = must(schema::readCreateTables(R"(
        CREATE TABLE events (id INT AUTO_INCREMENT PRIMARY KEY, writer INT, KEY (writer));
        CREATE TABLE totals (writer INT PRIMARY KEY, n INT))"));
    const table::TablePtr events = must(database->createTable(definitions[0]));
    const table::TablePtr totals = must(database->createTable(definitions[1]));
    std::atomic<int> commits = 0;
    const auto write = [&](const std::stop_token& stop, int writer) {
        while (!stop.stop_requested()) {
            table::Transaction changes(*database);
            schema::Row event{schema::Null{}, Int128{writer}};
            schema::Row total{Int128{writer}, Int128{1}};
            must(changes.insert(*events, event));
            must(changes.upsert(*totals, total,
                                std::array{schema::Assignment{1, schema::Change::Add}}));
            must(std::move(changes).commit());
            ++commits;
        }
    };
    const auto awaitCommits = [&](double /*share*/) {
        for (const int goal = commits + 30; commits < goal;) {
            std::this_thread::yield();
        }
        return true;
    };
    std::vector<int> committedBefore;
    {
        const std::array writers{std::jthread(write, 1), std::jthread(write, 2)};
        for (const char* name : {"0", "1", "2"}) {
            awaitCommits(0);
            committedBefore.push_back(commits);
            must(table::backup(*database, folder / name, awaitCommits));
        }
    }
    for (std::size_t number = 0; number < committedBefore.size(); ++number) {
        const auto copy = must(table::Database::open(folder / std::to_string(number), options));
        const auto figure = [&](const std::string& query) {
            return std::stoi(must(linesOf(*copy, query)).at(0));
        };
        EXPECT_THAT(must(table::check(*copy)).problems, ElementsAre());
        EXPECT_EQ(must(linesOf(*copy, "SELECT writer, count(*) FROM events GROUP BY writer")),
                  must(linesOf(*copy, "SELECT * FROM totals")));
        EXPECT_GE(figure("SELECT count(*) FROM events"), committedBefore[number]);
        EXPECT_LT(figure("SELECT count(*) FROM events"), commits);
        EXPECT_GT(copy->nextNumber(*must(copy->table("events"))),
                  static_cast<std::uint64_t>(figure("SELECT max(id) FROM events")));
    }
}

TEST(StoreCareOnDisk, AStoreWithOneCopyOfItsStructureIsSalvagedAndGainsTheOthersWhenOpened) {
    const TempFolder folder;
    std::filesystem::copy(std::filesystem::path(FERNBENCH_SOURCE) / "tests/fixtures/store-1",
                          folder / "store");
    const auto rowsIn = [&](const std::string& name) {
        const auto database = must(table::Database::open(folder / name, {.create = false}));
        EXPECT_THAT(must(table::check(*database)).problems, ElementsAre());
        return std::array{sortedRowsOf(*database, "a"), sortedRowsOf(*database, "counts"),
                          sortedRowsOf(*database, "heap")};
    };
    EXPECT_TRUE(must(table::salvage(folder / "store", folder / "first")).isWhole());
    const auto right = rowsIn("store");
    EXPECT_EQ(rowsIn("first"), right);

    std::string data = contentsOf(folder / "store/data");
    const auto file = must(ft::posixFileSystem().open(folder / "store/data", {.readOnly = true}));
    data[must(ft::readSuperblock(*file)).newer.directory.offset] ^= 1;
    folder.write("store/data", data);
    EXPECT_TRUE(must(table::salvage(folder / "store", folder / "second")).isWhole());
    EXPECT_EQ(rowsIn("second"), right);
    EXPECT_TRUE(must(ft::Store::open(folder / "store"))
                    ->snapshot()
                    .hasTree(ft::TreeId{std::uint64_t{1} << 62}));
}

TEST(StoreCareOnDisk, PlainTreesAreSalvagedAsSuchButNotWhileTheyAreOpen) {
    const TempFolder folder;
    auto store = must(ft::Store::open(folder / "store"));
    ft::WriteBatch batch;
    batch.createTree(ft::TreeId{0});
    batch.put(ft::TreeId{0}, "key", "value");
    must(store->commit(batch));
    EXPECT_THAT(errorOf(table::salvage(folder / "store", folder / "copy")),
                HasSubstr("already open"));
    store.reset();
    EXPECT_THAT(must(table::salvage(folder / "store", folder / "copy")).lines(),
                ElementsAre("Saved 1 entry of tree 0."));
    EXPECT_EQ(must(must(ft::Store::open(folder / "copy"))->snapshot().get(ft::TreeId{0}, "key")),
              "value");
}

} // namespace
} // namespace fernbench::test
