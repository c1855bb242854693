// Sessions side by side, on real threads.
#include "tests/mysql/transaction/two_sessions_test.h"
#include "tests/support/effort.h"

#include <future>
#include <random>

namespace fernbench::test {
namespace {

class SessionConcurrency : public TwoSessionsTest {
protected:
    SessionConcurrency() {
        other.reset();
        useThreads();
        other = connect();
    }

    /// Starts statements that must wait for a lock, and returns once they do.
    std::future<std::string> waiting(mysql::Session& waiter, const std::string& statements) const {
        const std::uint64_t before = database->statistics().waitingTransactions;
        auto reply = std::async(std::launch::async,
                                [&waiter, statements] { return replyOf(waiter, statements); });
        while (database->statistics().waitingTransactions == before &&
               reply.wait_for(1ms) != std::future_status::ready) {
        }
        EXPECT_NE(reply.wait_for(0s), std::future_status::ready);
        return reply;
    }

    /// Each of four sessions does the work so many times.
    void sideBySide(int times,
                    const std::function<void(mysql::Session&, std::mt19937&)>& work) const {
        std::vector<std::future<void>> threads(4);
        for (unsigned seed = 0; std::future<void> & thread : threads) {
            thread = std::async(std::launch::async, [&, random = std::mt19937(seed++)]() mutable {
                const auto own = connect();
                for (int time = 0; time < times; ++time) {
                    work(*own, random);
                }
            });
        }
        for (std::future<void>& thread : threads) {
            thread.get();
        }
    }
};

TEST_F(SessionConcurrency, AWaiterActsOnTheRowAsItsHolderLeftIt) {
    run("BEGIN; UPDATE t SET n = n + 1 WHERE id < 3; DELETE FROM t WHERE id = 3");
    EXPECT_FALSE(session->isWaitedFor());
    auto reply = waiting(*other, "UPDATE t SET n = n * 2 WHERE n <> 201");
    EXPECT_TRUE(session->isWaitedFor());
    EXPECT_FALSE(other->isWaitedFor());
    run("COMMIT");
    EXPECT_EQ(reply.get(), "");
    EXPECT_THAT(rows("SELECT n FROM t ORDER BY id"), ElementsAre("202", "201"));
}

TEST_F(SessionConcurrency, ADeadlockUndoesAllOfTheSmallerTransaction) {
    run("BEGIN; UPDATE t SET n = 0 WHERE id < 3; INSERT INTO s VALUES (1)");
    auto reply = waiting(*other, "BEGIN; UPDATE t SET n = 7 WHERE id = 3; SAVEPOINT x;"
                                 "UPDATE t SET n = 7 WHERE id = 1");
    run("UPDATE t SET n = n + 1 WHERE id = 3; COMMIT");
    EXPECT_EQ(reply.get(), "error 1213");
    EXPECT_FALSE(other->isInTransaction());
    play({{'b', "ROLLBACK TO x", "error 1305"}, {'b', "SELECT n FROM t ORDER BY id", "0, 0, 301"}});
}

TEST_F(SessionConcurrency, ADeadlockBetweenAReaderAndLockTablesIsFound) {
    run("BEGIN; INSERT INTO s VALUES (1)");
    auto reply = waiting(*other, "LOCK TABLES t WRITE, s WRITE");
    EXPECT_THAT(rows("SELECT COUNT(*) FROM t"), ElementsAre("3"));
    EXPECT_EQ(reply.get(), "error 1213");
    play({{'b', "SELECT COUNT(*) FROM t", "3"}});
}

TEST_F(SessionConcurrency, KillEndsAWaitAndLeavesTheTransaction) {
    run("BEGIN; DELETE FROM t WHERE id = 2");
    const std::string kill = fmt::format("KILL QUERY {}", other->context().connectionId);
    auto reply = waiting(*other, "BEGIN; INSERT INTO s VALUES (1); UPDATE t SET n = 0");
    run(kill);
    EXPECT_EQ(reply.get(), "error 1317");
    play({{'b', "COMMIT; SELECT SUM(n) FROM t", "600"}, {'b', "SELECT * FROM s", "1"}});
}

TEST_F(SessionConcurrency, AWaitEndsWhenTheStatementIsOutOfTime) {
    run("BEGIN; DELETE FROM t");
    EXPECT_EQ(replyOf(*other, "SET max_statement_time = 0.03; SELECT * FROM t FOR UPDATE"),
              "error 3024");
}

TEST_F(SessionConcurrency, AReaderWaitsForUnlockTables) {
    run("LOCK TABLES s WRITE; INSERT INTO s VALUES (1)");
    auto reply = waiting(*other, "SELECT * FROM s");
    EXPECT_TRUE(session->isWaitedFor());
    run("INSERT INTO s VALUES (2); UNLOCK TABLES");
    EXPECT_EQ(reply.get(), "1, 2");
}

TEST_F(SessionConcurrency, NoUpdateIsLost) {
    const int times = effort(30, 1000);
    sideBySide(times, [](mysql::Session& own, std::mt19937& /*random*/) {
        must(answerOf(own, "UPDATE t SET n = n + 1 WHERE id = 1"));
        must(answerOf(own, "UPDATE t SET n = n + 1 WHERE u = 20"));
        must(answerOf(own, "INSERT INTO t VALUES (4, 40, 1) ON DUPLICATE KEY UPDATE n = n + 1"));
        const int seen = std::stoi(replyOf(own, "BEGIN; SELECT n FROM t WHERE id = 3 FOR UPDATE"));
        must(answerOf(own, fmt::format("UPDATE t SET n = {} WHERE id = 3; COMMIT", seen + 1)));
    });
    EXPECT_EQ(rows("SELECT n - id % 4 * 100 FROM t"), Lines(4, std::to_string(4 * times)));
}

TEST_F(SessionConcurrency, TransfersKeepTheSumInEveryViewAndThroughAKill) {
    sideBySide(effort(40, 2000), [](mysql::Session& own, std::mt19937& random) {
        EXPECT_EQ(replyOf(own, "BEGIN; SELECT SUM(n) FROM t"), "600");
        const std::string reply =
            replyOf(own, fmt::format("UPDATE t SET n = n - {0} WHERE id = {1}; SAVEPOINT x;"
                                     "UPDATE t SET n = 0 WHERE id = {1}; ROLLBACK TO x;"
                                     "UPDATE t SET n = n + {0} WHERE id = {2}",
                                     random() % 50, 1 + random() % 3, 1 + random() % 3));
        EXPECT_THAT(reply, testing::AnyOf("", "error 1213"));
        if (reply.empty()) {
            EXPECT_EQ(
                replyOf(own, "SELECT id, n FROM t FORCE INDEX (n) WHERE n > -1000000 ORDER BY id"),
                replyOf(own, "SELECT id, n FROM t FORCE INDEX (PRIMARY) ORDER BY id"));
        }
        must(answerOf(own, random() % 4 == 0 ? "ROLLBACK" : "COMMIT"));
    });
    const Lines balances = rows("SELECT * FROM t ORDER BY id");
    other.reset();
    killAndReopen();
    EXPECT_EQ(rows("SELECT * FROM t ORDER BY id"), balances);
    EXPECT_THAT(rows("SELECT SUM(n) FROM t"), ElementsAre("600"));
    EXPECT_EQ(problems(), Lines());
}

TEST_F(SessionConcurrency, SkipLockedGivesEachJobToOneWorker) {
    for (int id = 0; id < 60; ++id) {
        run(fmt::format("INSERT INTO s VALUES ({})", id));
    }
    sideBySide(15, [](mysql::Session& own, std::mt19937& /*random*/) {
        const std::string job =
            replyOf(own, "BEGIN; SELECT id FROM s ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED");
        EXPECT_EQ(must(answerOf(own, "DELETE FROM s WHERE id = " + job)).affectedRows, 1U);
        must(answerOf(own, "COMMIT"));
    });
    EXPECT_EQ(rows("SELECT * FROM s"), Lines());
}

TEST_F(SessionConcurrency, AnUpdateMovesARowOnceEvenToAKeyThatWasFreedMeanwhile) {
    run("INSERT INTO s VALUES (1), (2); BEGIN; DELETE FROM s WHERE id = 2");
    auto reply = waiting(*other, "UPDATE s SET id = id + 1; SELECT id FROM s");
    run("COMMIT");
    EXPECT_EQ(reply.get(), "2");
}

TEST_F(SessionConcurrency, ALockForSharingIsNoWrite) {
    play({
        {'a', "START TRANSACTION READ ONLY; SELECT n FROM t WHERE id = 1 FOR SHARE", "100"},
        {'a', "SELECT n FROM t WHERE id = 1 FOR UPDATE", "error 1792"},
        {'b', "DELETE FROM t WHERE id = 1", "error 1205"},
        {'a', "COMMIT; LOCK TABLES t READ"},
        {'b', "LOCK TABLES t READ"},
        {'a', "SELECT n FROM t WHERE id = 1 LOCK IN SHARE MODE", "100"},
        {'a', "SELECT n FROM t WHERE id = 1 FOR UPDATE", "error 1099"},
    });
}

} // namespace
} // namespace fernbench::test
