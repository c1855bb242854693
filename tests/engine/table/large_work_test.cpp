// Bulk loads, statements and churn that are many times the memory budget.
#include "engine/table/bulk_load.h"
#include "tests/support/database_test.h"

namespace fernbench::test {
namespace {

using schema::Null;
using schema::Row;

const std::string definition =
    " (id INT PRIMARY KEY, n INT, s VARCHAR(99), UNIQUE (n), CLUSTERING KEY (s))";

Row rowOf(int number) {
    const int id = number * 7919 % 99'991;
    return {Int128{id}, number % 9 == 0 ? Null{} : schema::Value(Int128{-number}),
            fmt::format("{:>80}", id % 101)};
}

class LargeWork : public DatabaseTest {
protected:
    Status load(int count, unsigned threads, const Progress& progress = {},
                std::optional<Row> extra = {}) {
        auto load = FB_TRY(table::BulkLoad::begin(*database, *find("t"), threads));
        for (int i = 0; i < count; ++i) {
            Row row = rowOf(i);
            FB_TRY(load.add(row));
            watchMemory();
        }
        FB_TRY(extra ? load.add(*extra) : Status());
        return std::move(load).commit(progress);
    }

    void watchMemory() {
        mostMemory = std::max(mostMemory, database->store().statistics().memoryBytes);
    }

    /// Work under way may hold a further quarter of the budget. With threads, a reading can also
    /// meet a run that another has just added, before the cache has given way to it.
    std::uint64_t allowedMemory() const { return sim.options.memoryBytes * 5 / 4; }

    std::uint64_t mostMemory = 0;
};

TEST_F(LargeWork, ABulkLoadFillsEveryIndexWithinTheBudgetOnAnyNumberOfThreads) {
    useThreads();
    sim.options.leafBytes = 32 * kibibyte;
    reopen();
    create("CREATE TABLE t" + definition);
    for (const unsigned threads : {1, 2, 5}) {
        std::vector<double> shares;
        must(load(20'000, threads, [&](double share) {
            shares.push_back(share);
            watchMemory();
            return rows("t").empty();
        }));
        EXPECT_TRUE(shares.size() > 5 && std::ranges::is_sorted(shares) && shares.back() == 1);
        EXPECT_LT(database->store().statistics().logBytes, 200U);
        EXPECT_THAT(errorOf(load(1, 1)), HasSubstr("needs an empty one"));
        EXPECT_THAT(errorOf(insert("t", rowOf(777))), HasSubstr("duplicate entry"));
        killAndReopen();
        EXPECT_THAT(sql("SELECT count(*), sum(n) FROM t"), ElementsAre("20000 -177762223"));
        EXPECT_THAT(problems(), ElementsAre());
        table::Transaction changes(*database);
        must(changes.eraseRange(*find("t")));
        must(std::move(changes).commit());
    }
    EXPECT_LE(mostMemory, allowedMemory());
}

TEST_F(LargeWork, ALoadThatFailsOrIsCancelledLeavesTheTableEmpty) {
    create("CREATE TABLE t" + definition);
    for (const int count : {2, 700}) {
        EXPECT_EQ(errorOf(load(count, 2, {}, Row{Int128{7919}, Null{}, ""})),
                  "duplicate entry '7919' for the primary key of table 't'");
        EXPECT_EQ(errorOf(load(count, 1, {}, Row{Int128{-5}, Int128{-1}, ""})),
                  "duplicate entry '-1' for index 'n' of table 't'");
    }
    EXPECT_EQ(errorOf(load(700, 3, [](double share) { return share < 0.1; })), "it was cancelled");
    must(insert("t", rowOf(1)));
    EXPECT_EQ(rows("t").size(), 1U);
    EXPECT_THAT(problems(), ElementsAre());
}

TEST_F(LargeWork, ATransactionLargerThanMemorySeesItsOwnWritesAndShowsAllAtOnce) {
    useThreads();
    const auto big = create("CREATE TABLE t" + definition);
    create("CREATE TABLE other (id INT)");
    for (const bool commits : {false, true}) {
        table::Transaction changes(*database);
        for (int i = 0; i < 20'000; ++i) {
            Row row = rowOf(i);
            must(changes.insert(*big, row));
            watchMemory();
        }
        Row first = rowOf(1);
        EXPECT_THAT(errorOf(changes.insert(*big, first)), HasSubstr("duplicate entry"));
        must(changes.eraseRange(*big, {{Int128{0}}, false}, {{Int128{7919}}}));
        EXPECT_FALSE(must(readRow(must(changes.snapshot()), *big, first)));
        must(insert("other", {Int128{1}}));
        EXPECT_TRUE(rows("t").empty());
        commits ? must(std::move(changes).commit()) : std::move(changes).rollback();
    }
    EXPECT_LE(mostMemory, allowedMemory());
    killAndReopen();
    EXPECT_THAT(sql("SELECT count(*) > 18000, sum(id BETWEEN 1 AND 7919), min(id) FROM t"),
                ElementsAre("1 0 0"));
    EXPECT_THAT(problems(), ElementsAre());
}

TEST_F(LargeWork, APowerLossAtAnyPointLeavesAllOfALoadOrAStatementOrNone) {
    sim.options.durability = ft::Durability::Commit;
    reopen();
    create("CREATE TABLE t" + definition);
    std::mt19937_64 random(1);
    const auto crashUntilDone = [&](const std::function<bool()>& work, const std::string& before,
                                    const std::string& after) {
        int crashes = 0;
        for (std::string state = before; state != after; ++crashes) {
            sim.disk.plan({{random() % (1 + crashes / 2) + (crashes % 2 == 0 ? 0 : 10 * crashes),
                            crashes % 2 == 0}});
            const bool acknowledged = work();
            sim.disk.plan(SimulatedDisk::Fault{});
            database.reset();
            sim.disk.losePower(random);
            reopen();
            state = sql("SELECT count(*), count(n) FROM t").front();
            ASSERT_TRUE(state == after || (state == before && !acknowledged)) << state;
            ASSERT_THAT(problems(), ElementsAre());
        }
        EXPECT_GT(crashes, 3);
    };
    crashUntilDone([&] { return load(300, 1).has_value(); }, "0 0", "300 266");
    crashUntilDone(
        [&] { return linesOf(*database, "UPDATE t SET n = NULL, id = id + 100000").has_value(); },
        "300 266", "300 0");
}

TEST_F(LargeWork, UnderSteadyChurnMemoryLogAndDiskLevelOff) {
    constexpr int size = 3000;
    sim.options.memoryBytes = 256 * kibibyte;
    sim.options.nodeBytes = 16 * kibibyte;
    sim.options.leafBytes = 16 * kibibyte;
    sim.options.blockBytes = 2 * kibibyte;
    reopen();
    const auto queue =
        create("CREATE TABLE t (id INT PRIMARY KEY, n INT, s VARCHAR(99), KEY (n), KEY (s, n))");
    std::array<ft::Statistics, 2> most;
    for (int batch = 0; batch < 11 * size / 20; ++batch) {
        table::Transaction changes(*database);
        for (int id = 20 * batch; id < 20 * batch + 20; ++id) {
            Row row{Int128{id}, rowOf(id)[0], rowOf(id)[2]};
            must(changes.insert(*queue, row));
            row[0] = Int128{id - size};
            must(changes.erase(*queue, row));
        }
        must(std::move(changes).commit());
        sim.clock.advance(200ms);
        sim.scheduler.runUntilIdle();
        const ft::Statistics now = database->store().statistics();
        for (const auto figure : {&ft::Statistics::diskBytes, &ft::Statistics::logBytes,
                                  &ft::Statistics::memoryBytes}) {
            std::uint64_t& peak = most[20 * batch < 4 * size ? 0 : 1].*figure;
            peak = std::max(peak, now.*figure);
        }
    }
    EXPECT_LE(most[1].diskBytes, most[0].diskBytes * 12 / 10);
    EXPECT_LE(most[1].logBytes, most[0].logBytes * 11 / 10);
    EXPECT_LE(most[1].memoryBytes, sim.options.memoryBytes * 11 / 10);
    EXPECT_THAT(sql("SELECT count(*) FROM t"), ElementsAre(std::to_string(size)));
}

} // namespace
} // namespace fernbench::test
