// Definitions beside other sessions.
#include "tests/mysql/definition/definition_test.h"

#include <future>
#include <thread>

namespace fernbench::test {
namespace {

class Defining : public DefinitionTest {
protected:
    Defining() {
        useThreads();
        other = connect();
        run("CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 1)");
    }

    /// Returns once the other session's statement waits for a lock.
    std::future<Result<Answer>> waitingIn(const std::string& statement) const {
        auto answer = std::async(std::launch::async,
                                 [this, statement] { return answerOf(*other, statement); });
        while (database->statistics().waitingTransactions == 0 &&
               answer.wait_for(1ms) != std::future_status::ready) {
        }
        return answer;
    }

    std::unique_ptr<mysql::Session> other;
};

TEST_F(Defining, ADefinitionCommitsItsSessionsTransaction) {
    run("BEGIN; INSERT INTO t VALUES (2, 2); ALTER TABLE t DROP v; ROLLBACK");
    run("SET autocommit = 0; TRUNCATE t");
    EXPECT_FALSE(session->isInTransaction());
    must(answerOf(*other, "INSERT INTO t VALUES (3)"));
    EXPECT_THAT(rows("SELECT * FROM t"), ElementsAre("3"));
}

TEST_F(Defining, ARebuildWaitsForAWriterAndKeepsItsRows) {
    run("BEGIN; INSERT INTO t VALUES (2, 2)");
    auto altered = waitingIn("ALTER TABLE t MODIFY v CHAR(3)");
    run("INSERT INTO t VALUES (3, 3); COMMIT");
    EXPECT_EQ(must(altered.get()).affectedRows, 3U);
}

TEST_F(Defining, ItsWaitEndsWithAKillOrItsSessionsPatience) {
    run("BEGIN; UPDATE t SET v = 2");
    for (const char* statement : {"DROP TABLE t", "CREATE INDEX i ON t (v)"}) {
        auto killed = waitingIn(statement);
        other->interrupt();
        EXPECT_EQ(errorNumberOf(killed.get()), 1317) << statement;
    }
    other->context().variables.lockWait = 1ms;
    EXPECT_EQ(errorNumberOf(answerOf(*other, "TRUNCATE t")), 1205);
    run("COMMIT");
    EXPECT_THAT(rows("SELECT * FROM t"), ElementsAre("1 2"));
}

TEST_F(Defining, AWaitingDefinitionStartsFromWhatTheOneBeforeItLeft) {
    run("LOCK TABLES t WRITE");
    auto altered = waitingIn("ALTER TABLE t ADD b INT DEFAULT 8");
    run("ALTER TABLE t ADD a INT NOT NULL FIRST; UNLOCK TABLES");
    must(altered.get());
    EXPECT_THAT(rows("SELECT * FROM t"), ElementsAre("0 1 1 8"));
}

TEST_F(Defining, AWaitingStatementReadsTheValuesThatAnEnumGainedMeanwhile) {
    for (const char* statement : {"SELECT v FROM e", "SELECT v FROM e WHERE id = 1 FOR UPDATE"}) {
        run("CREATE OR REPLACE TABLE e (id INT PRIMARY KEY, v ENUM('a')); LOCK TABLES e WRITE");
        auto read = waitingIn(statement);
        run("ALTER TABLE e MODIFY v ENUM('a', 'b'), ALGORITHM=INSTANT;"
            "INSERT INTO e VALUES (1, 'b'); UNLOCK TABLES");
        EXPECT_THAT(must(read.get()).rows, ElementsAre("b")) << statement;
    }
}

TEST_F(Defining, AWaitingInsertNamesTheUniqueKeyThatCameMeanwhile) {
    run("LOCK TABLES t WRITE");
    auto inserted = waitingIn("INSERT INTO t VALUES (2, 1)");
    run("CREATE UNIQUE INDEX u ON t (v); UNLOCK TABLES");
    EXPECT_EQ(errorOf(inserted.get()), "Duplicate entry '1' for key 'u'");
}

TEST_F(Defining, LockTablesHoldsThroughTheSessionsOwnDefinitions) {
    run("CREATE TABLE unlocked (a INT); LOCK TABLES t WRITE");
    run("TRUNCATE t; CREATE INDEX i ON t (v); ALTER TABLE t MODIFY v BIGINT");
    expectRefusals({{"DROP TABLE unlocked", 1100}, {"CREATE DATABASE d", 1192}});
    other->context().variables.lockWait = 1ms;
    EXPECT_EQ(errorNumberOf(answerOf(*other, "INSERT INTO t VALUES (5, 5)")), 1205);
    run("INSERT INTO t VALUES (6, 6); DROP TABLE t; DROP TABLE unlocked");
    EXPECT_THAT(tablesIn("main"), ElementsAre());
}

TEST_F(Defining, AnOutdatedWriterAndAnOlderViewAreToldThatTheDefinitionChanged) {
    for (const char* statement : {"TRUNCATE t", "ALTER TABLE t MODIFY v BIGINT", "DROP TABLE t"}) {
        const mysql::TableInfoPtr outdated = infoOf("t");
        must(answerOf(*other, "START TRANSACTION WITH CONSISTENT SNAPSHOT"));
        run(statement);
        schema::Row row{Int128{7}, Int128{7}};
        EXPECT_EQ(errorNumberOf(table::Transaction(*database).insert(*outdated->table, row)), 1412);
        EXPECT_EQ(errorNumberOf(answerOf(*other, "SELECT * FROM t WHERE id = 1")),
                  tablesIn("main").empty() ? 1146 : 1412);
    }
}

TEST_F(Defining, NoAcknowledgedRowIsLostWhileTheTableKeepsChanging) {
    std::atomic<bool> isDone = false;
    auto written = std::async(std::launch::async, [&] {
        int count = 1;
        while (!isDone) {
            const auto answer =
                answerOf(*other, fmt::format("INSERT INTO t (id, v) VALUES ({0}, {0})", count + 1));
            EXPECT_THAT(errorNumberOf(answer), testing::AnyOf(0, 1412)) << errorOf(answer);
            count += answer ? 1 : 0;
        }
        return count;
    });
    for (int round = 0; round < 3; ++round) {
        for (const char* statement :
             {"CREATE UNIQUE INDEX u ON t (v)", "ALTER TABLE t ADD w INT FIRST",
              "ALTER TABLE t DROP w", "DROP INDEX u ON t"}) {
            EXPECT_EQ(errorNumber(statement), 0) << statement;
        }
    }
    isDone = true;
    const int count = written.get();
    EXPECT_THAT(rows("SELECT COUNT(*) FROM t WHERE id = v"), ElementsAre(std::to_string(count)));
    EXPECT_THAT(problems(), ElementsAre());
}

} // namespace
} // namespace fernbench::test
