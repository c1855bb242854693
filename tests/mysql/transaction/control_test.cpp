// Beginning, ending and partly undoing a session's transaction.
#include "tests/mysql/transaction/two_sessions_test.h"

namespace fernbench::test {
namespace {

using TransactionControl = TwoSessionsTest;

TEST_F(TransactionControl, AFailedStatementIsUndoneAlone) {
    play({{'a', "BEGIN; INSERT INTO t VALUES (4, 40, 400)"},
          {'a', "INSERT INTO t VALUES (5, 50, 500), (6, 10, 600)", "error 1062"},
          {'a', "UPDATE t SET u = 60 - u ORDER BY id", "error 1062"},
          {'a', "INSERT INTO t VALUES (6, 50, 600); COMMIT"},
          {'b', "SELECT id, u FROM t ORDER BY id", "1 10, 2 20, 3 30, 4 40, 6 50"}});
    EXPECT_EQ(problems(), Lines());
}

TEST_F(TransactionControl, GoingBackToASavepointKeepsItAndEndsLaterOnes) {
    play({{'a', "BEGIN; SAVEPOINT one; INSERT INTO s VALUES (1); SAVEPOINT two"},
          {'a', "INSERT INTO s VALUES (2); SAVEPOINT three; INSERT INTO s VALUES (3)"},
          {'a', "ROLLBACK TO TWO; SELECT * FROM s", "1"},
          {'a', "ROLLBACK TO three", "error 1305"},
          {'a', "INSERT INTO s VALUES (4); ROLLBACK TO SAVEPOINT two; SELECT * FROM s", "1"},
          {'a', "RELEASE SAVEPOINT one; ROLLBACK TO two", "error 1305"},
          {'a', "SAVEPOINT four; COMMIT; BEGIN; ROLLBACK TO four", "error 1305"},
          {'b', "SELECT * FROM s", "1"}});
}

TEST_F(TransactionControl, ANameThatIsUsedAgainMovesItsSavepointAlone) {
    play({{'a', "BEGIN; SAVEPOINT x; INSERT INTO s VALUES (1); SAVEPOINT y"},
          {'a', "INSERT INTO s VALUES (2); SAVEPOINT x; INSERT INTO s VALUES (3)"},
          {'a', "ROLLBACK TO x; SELECT * FROM s", "1, 2"},
          {'a', "ROLLBACK TO y; SELECT * FROM s", "1"},
          {'a', "ROLLBACK TO x", "error 1305"}});
}

TEST_F(TransactionControl, ASavepointNeedsATransaction) {
    play({{'a', "SAVEPOINT x; ROLLBACK TO x", "error 1305"},
          {'a', "SET autocommit = 0; SAVEPOINT x; INSERT INTO s VALUES (1); ROLLBACK TO x"},
          {'a', "COMMIT; SELECT * FROM s"}});
}

TEST_F(TransactionControl, BeginDefinitionsAndAutocommitCommit) {
    play({{'a', "BEGIN; INSERT INTO s VALUES (1); BEGIN; ROLLBACK"},
          {'a', "BEGIN; INSERT INTO s VALUES (2); CREATE TABLE r (id INT); ROLLBACK"},
          {'a', "SET autocommit = 0; INSERT INTO s VALUES (3)"},
          {'b', "SELECT * FROM s", "1, 2"},
          {'a', "SET autocommit = 1; ROLLBACK"},
          {'b', "SELECT * FROM s", "1, 2, 3"},
          {'a', "BEGIN; INSERT INTO s VALUES (4); SET autocommit = 1; ROLLBACK AND CHAIN"},
          {'a', "INSERT INTO s VALUES (5); ROLLBACK; SELECT * FROM s", "1, 2, 3"}});
}

TEST_F(TransactionControl, AReadOnlyOneRefusesWrites) {
    play({{'a', "START TRANSACTION READ ONLY; DELETE FROM t", "error 1792"},
          {'a', "SELECT id FROM t FOR UPDATE", "error 1792"},
          {'a', "COMMIT; SET TRANSACTION READ ONLY; DELETE FROM t", "error 1792"},
          {'a', "SELECT COUNT(*) FROM t", "3"},
          {'a', "INSERT INTO s VALUES (1)"},
          {'a', "SET SESSION TRANSACTION READ ONLY; LOCK TABLES t WRITE", "error 1792"},
          {'a', "START TRANSACTION READ WRITE; DELETE FROM t"}});
}

TEST_F(TransactionControl, WithoutAutocommitOnlyATablesUseOpensOne) {
    run("SET autocommit = 0; SELECT 1");
    EXPECT_FALSE(session->isInTransaction());
    run("SELECT * FROM s");
    EXPECT_TRUE(session->isInTransaction());
}

TEST_F(TransactionControl, ASessionThatEndsOrIsResetLosesItsWritesAndLocks) {
    play({{'b', "SET autocommit = 0; LOCK TABLES s WRITE; INSERT INTO s VALUES (1)"}});
    other->reset();
    play({{'a', "INSERT INTO s VALUES (2)"},
          {'b', "SET autocommit = 0; LOCK TABLES s WRITE; INSERT INTO s VALUES (3)"}});
    other.reset();
    play({{'a', "SELECT * FROM s", "2"}});
}

TEST_F(TransactionControl, KeysAreCheckedUnlessWritesAreAlsoBlind) {
    play({{'a', "CREATE TABLE named (id INT PRIMARY KEY, name CHAR(1) UNIQUE)"},
          {'a', "INSERT INTO s VALUES (1); BEGIN; SET unique_checks = 0"},
          {'a', "INSERT INTO named VALUES (1, 'a'), (2, 'a')", "error 1062"},
          {'a', "INSERT INTO s VALUES (1)", "error 1062"},
          {'a', "SET fernbench_blind_upserts = 1; INSERT INTO s VALUES (1)"},
          {'a', "SET unique_checks = 1; INSERT INTO s VALUES (1)", "error 1062"}});
}

TEST_F(TransactionControl, UpsertsThatReadAreCounted) {
    run("INSERT INTO t VALUES (1, 1, 1), (9, 9, 9) ON DUPLICATE KEY UPDATE n = n + 1");
    EXPECT_EQ(database->statistics().upsertsThatRead, 2U);
}

TEST_F(TransactionControl, AKillKeepsCommitsAndLosesTheRest) {
    run("INSERT INTO s VALUES (1); BEGIN; INSERT INTO s VALUES (2); SAVEPOINT x;"
        "INSERT INTO s VALUES (3); ROLLBACK TO x; COMMIT; BEGIN; INSERT INTO s VALUES (4)");
    other.reset();
    killAndReopen();
    EXPECT_THAT(rows("SELECT * FROM s"), ElementsAre("1", "2"));
}

TEST_F(TransactionControl, OneThatOutgrowsMemoryStillUndoesStatementsAndKeepsItsView) {
    const auto insertion = [](int first, int last, std::string_view tail = {}) {
        Lines values;
        for (int id = first; id <= last; ++id) {
            values.push_back(fmt::format("({}, {}, 1)", id, -id));
        }
        return fmt::format("INSERT INTO t VALUES {}{}", join(values, ","), tail);
    };
    play({{'a', "BEGIN; SELECT COUNT(*) FROM t", "3"},
          {'b', "DELETE FROM t WHERE id = 1"},
          {'a', insertion(100, 499)},
          {'b', "DELETE FROM t WHERE id = 2", "error 1205"},
          {'a', insertion(500, 899, ", (2, 0, 0)"), "error 1062"},
          {'a', "SAVEPOINT x; UPDATE t SET n = 2 WHERE n = 1; SELECT SUM(n) FROM t", "1400"},
          {'a', "ROLLBACK TO x; SELECT COUNT(*), SUM(n) FROM t", "403 1000"},
          {'a', "COMMIT"}});
    other.reset();
    killAndReopen();
    EXPECT_THAT(rows("SELECT COUNT(*), SUM(n) FROM t"), ElementsAre("402 900"));
    EXPECT_EQ(problems(), Lines());
}

} // namespace
} // namespace fernbench::test
