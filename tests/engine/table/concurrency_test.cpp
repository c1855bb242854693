// Transactions side by side, on real threads.
#include "tests/support/database_test.h"
#include "tests/support/effort.h"

#include <future>

namespace fernbench::test {
namespace {

using schema::Null;
using schema::Row;
using table::Transaction;

class Concurrency : public DatabaseTest {
protected:
    Concurrency() {
        useThreads();
        accounts = create("CREATE TABLE t (id INT PRIMARY KEY, money INT NOT NULL, name "
                          "VARCHAR(20), UNIQUE (name))");
        sql("WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 19) INSERT "
            "INTO t SELECT i, 100, NULL FROM n");
    }

    Status add(Transaction& changes, Int128 id, Int128 amount) const {
        Row row{id, amount, Null{}};
        return changes.update(*accounts, row,
                              std::array{schema::Assignment{1, schema::Change::Add}});
    }

    /// Starts work that must wait for a lock, and returns once it does.
    template <typename Work>
    auto waiting(Work work) const {
        const std::uint64_t before = database->statistics().waitingTransactions;
        auto outcome = std::async(std::launch::async, std::move(work));
        while (database->statistics().waitingTransactions == before &&
               outcome.wait_for(1ms) != std::future_status::ready) {
        }
        EXPECT_NE(outcome.wait_for(0s), std::future_status::ready);
        return outcome;
    }

    table::TablePtr accounts;
};

TEST_F(Concurrency, WritersOfOtherRowsAndAllReadersGoOn) {
    Transaction first(*database);
    must(add(first, 1, 5));
    Transaction second(*database, {.lockTimeout = 0s});
    must(add(second, 2, 7));
    must(std::move(second).commit());
    EXPECT_THAT(sql("SELECT money FROM t WHERE id IN (1, 2)"), ElementsAre("100", "107"));
    must(first.lock(*accounts));
    EXPECT_THAT(sql("SELECT sum(money) FROM t"), ElementsAre("2007"));
}

TEST_F(Concurrency, ASecondWriterOfARowWaitsAndThenSeesTheFirstsChange) {
    Transaction first(*database);
    Transaction second(*database);
    must(add(first, 1, 5));
    auto added = waiting([&] { return add(second, 1, 7); });
    must(std::move(first).commit());
    must(added.get());
    must(std::move(second).commit());
    EXPECT_THAT(sql("SELECT money FROM t WHERE id = 1"), ElementsAre("112"));
}

TEST_F(Concurrency, AUniqueValueGoesToTheWaiterOnlyIfTheFirstRollsBack) {
    for (const bool commits : {false, true}) {
        const std::string name = commits ? "taken" : "freed";
        Transaction first(*database);
        Row row{Int128{100}, Int128{0}, name};
        must(first.insert(*accounts, row));
        auto inserted =
            waiting([&] { return insert("t", {Int128{commits ? 101 : 102}, Int128{0}, name}); });
        commits ? must(std::move(first).commit()) : std::move(first).rollback();
        EXPECT_EQ(errorOf(inserted.get()),
                  commits ? "duplicate entry 'taken' for index 'name' of table 't'" : "(no error)");
    }
}

TEST_F(Concurrency, ATimeOutRollsBackAndCanBeTriedAgain) {
    Transaction first(*database);
    Transaction second(*database, {.lockTimeout = 10ms});
    must(add(first, 1, 5));
    must(add(second, 2, 7));
    const Status timedOut = add(second, 1, 7);
    EXPECT_THAT(errorOf(timedOut),
                HasSubstr("table 't': another transaction held a lock for over 0.01 s"));
    EXPECT_TRUE(timedOut.error().isRetryable());
    EXPECT_GE(database->statistics().lockWait, 10ms);
    EXPECT_EQ(database->statistics().lockWaits, 1U);
    must(add(first, 2, 1));
    EXPECT_EQ(errorOf(std::move(second).commit()), errorOf(timedOut));
    must(std::move(first).commit());
    EXPECT_THAT(sql("SELECT sum(money) FROM t"), ElementsAre("2006"));
}

TEST_F(Concurrency, ADeadlockOfThreeFailsTheOneWithTheFewestLocks) {
    std::array<Transaction, 3> all{Transaction(*database), Transaction(*database),
                                   Transaction(*database)};
    for (const auto& [owner, id] : {std::pair(0, 0), {0, 10}, {1, 1}, {2, 2}, {2, 12}}) {
        must(add(all[owner], id, 1));
    }
    const auto takeNext = [&](int owner) -> Status {
        FB_TRY(add(all[owner], (owner + 1) % 3, 1));
        return std::move(all[owner]).commit();
    };
    auto first = waiting([&] { return takeNext(0); });
    auto second = waiting([&] { return takeNext(1); });
    must(takeNext(2));
    must(first.get());
    EXPECT_EQ(second.get().error().code, ErrorCode::Deadlock);
    EXPECT_THAT(sql("SELECT sum(money) FROM t"), ElementsAre("2006"));
}

TEST_F(Concurrency, WaitersForATableGoInTheOrderOfTheirComing) {
    Transaction early(*database);
    must(add(early, 1, 1));
    auto doubled = waiting([&] { return linesOf(*database, "UPDATE t SET money = money * 2"); });
    Transaction late(*database);
    auto added = waiting([&] { return add(late, 2, 1); });
    auto tripled = waiting([&] { return linesOf(*database, "UPDATE t SET money = money * 3"); });
    must(std::move(early).commit());
    must(doubled.get());
    must(added.get());
    must(std::move(late).commit());
    must(tripled.get());
    EXPECT_THAT(sql("SELECT money FROM t WHERE id IN (1, 2)"), ElementsAre("606", "603"));
}

TEST_F(Concurrency, EachOfManyKeysStaysLockedUntilItsOwnHolderEnds) {
    constexpr int keys = 12'000;
    sim.options.memoryBytes = 16 * mebibyte; // So that neither takes the whole table.
    reopen();
    Transaction first(*database);
    Transaction second(*database);
    const auto lockEach = [&](Transaction& changes, int stride) {
        int taken = 0;
        for (int key = 0; key < keys; key += stride) {
            taken += must(changes.tryLockAt(*accounts, std::to_string(key))) ? 1 : 0;
        }
        return taken;
    };
    EXPECT_EQ(lockEach(first, 3), keys / 3);
    EXPECT_EQ(lockEach(second, 1), keys - keys / 3);
    std::move(first).rollback();
    Transaction third(*database);
    EXPECT_EQ(lockEach(third, 1), keys / 3);
}

TEST_F(Concurrency, TransfersKeepTheirSumWhileIndexesColumnsAndTheFileAreChanged) {
    std::atomic<bool> done = false;
    const auto transfer = [&](std::mt19937_64& random) -> Status {
        Transaction changes(*database);
        const Int128 amount = random() % 10;
        FB_TRY(add(changes, random() % 20, amount));
        Row passing{Int128{1000 + random() % 3000}, Int128{0},
                    random() % 2 == 0 ? schema::Value(std::to_string(random() % 2000)) : Null{}};
        const Status other = random() % 3 == 0 ? changes.erase(*accounts, passing)
                                               : changes.insert(*accounts, passing);
        FB_TRY(other || other.error().code == ErrorCode::DuplicateKey ? Status() : other);
        FB_TRY(add(changes, random() % 20, -amount));
        return random() % 10 == 0 ? Status() : std::move(changes).commit();
    };
    std::array<std::future<void>, 4> writers;
    for (std::size_t seed = 0; seed < writers.size(); ++seed) {
        writers[seed] = std::async(std::launch::async, [&, seed] {
            std::mt19937_64 random(seed);
            for (int i = 0; i < 500 || !done; ++i) {
                const Status outcome = transfer(random);
                ASSERT_TRUE(outcome || outcome.error().code == ErrorCode::Deadlock)
                    << errorOf(outcome);
            }
        });
    }
    const auto change = [&](int round) -> Status {
        FB_TRY(database->addIndex(
            *accounts,
            {"extra", round % 2 == 0 ? schema::ColumnList{1, 2} : schema::ColumnList{2, 1},
             round % 2 == 1, round % 3 == 0}));
        FB_TRY(database->addColumn(*accounts,
                                   {fmt::format("c{}", round), {}, false, false, Int128{round}}));
        FB_TRY(linesOf(*database, "UPDATE t SET c0 = c0 + 1"));
        FB_TRY(database->store().optimize());
        EXPECT_THAT(sql("SELECT sum(money) FROM t"), ElementsAre("2000"));
        EXPECT_THAT(problems(), ElementsAre());
        FB_TRY(database->dropIndex(*accounts, "extra"));
        return {};
    };
    for (int round = 0; round < effort(6, 60); ++round) {
        EXPECT_EQ(errorOf(change(round)), "(no error)");
    }
    done = true;
    std::ranges::for_each(writers, &std::future<void>::get);
    killAndReopen();
    EXPECT_THAT(sql("SELECT sum(money) FROM t"), ElementsAre("2000"));
    EXPECT_THAT(problems(), ElementsAre());
}

} // namespace
} // namespace fernbench::test
