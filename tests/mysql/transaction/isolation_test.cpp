// What one session sees of another's work, and which locks they meet.
#include "tests/mysql/transaction/two_sessions_test.h"

namespace fernbench::test {
namespace {

using ReadViews = TwoSessionsTest;
using RowLocks = TwoSessionsTest;
using TableLocks = TwoSessionsTest;

TEST_F(ReadViews, TheFirstReadPinsTheView) {
    play({{'a', "BEGIN"},
          {'b', "UPDATE t SET n = 101 WHERE id = 1"},
          {'a', "SELECT n FROM t WHERE id = 1", "101"},
          {'b', "UPDATE t SET n = 102 WHERE id = 1; INSERT INTO s VALUES (1)"},
          {'a', "SELECT n FROM t WHERE id = 1", "101"},
          {'a', "SELECT * FROM s"},
          {'a', "SELECT n FROM t WHERE id = 1 FOR UPDATE", "102"},
          {'a', "SELECT n FROM t WHERE id = 1", "101"},
          {'a', "COMMIT; SELECT n FROM t WHERE id = 1", "102"}});
}

TEST_F(ReadViews, AConsistentSnapshotIsPinnedAtTheStart) {
    play({{'a', "START TRANSACTION WITH CONSISTENT SNAPSHOT"},
          {'b', "DELETE FROM t"},
          {'a', "SELECT COUNT(*) FROM t", "3"}});
}

TEST_F(ReadViews, ReadCommittedForTheNextTransactionLastsForOneAndItsChain) {
    play({{'a', "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; BEGIN; SELECT * FROM s"},
          {'a', "SET TRANSACTION READ ONLY", "error 1568"},
          {'b', "INSERT INTO s VALUES (1)"},
          {'a', "SELECT * FROM s", "1"},
          {'a', "COMMIT AND CHAIN; SELECT * FROM s", "1"},
          {'b', "INSERT INTO s VALUES (2)"},
          {'a', "SELECT * FROM s", "1, 2"},
          {'a', "COMMIT; BEGIN; SELECT * FROM s", "1, 2"},
          {'b', "INSERT INTO s VALUES (3)"},
          {'a', "SELECT * FROM s", "1, 2"}});
}

TEST_F(ReadViews, OwnWritesOnNewerRowsShowAlikeInEveryIndex) {
    play({{'a', "BEGIN; SELECT COUNT(*) FROM t", "3"},
          {'b', "UPDATE t SET u = u + 1, n = n + 1; INSERT INTO t VALUES (4, 40, 400)"},
          {'a', "UPDATE t SET n = n + 1 WHERE id IN (1, 4); DELETE FROM t WHERE id = 2"},
          {'a', "INSERT INTO t VALUES (5, 30, 500)"},
          {'a', "SELECT * FROM t ORDER BY id", "1 11 102, 3 30 300, 4 40 401, 5 30 500"},
          {'a', "SELECT id, u FROM t FORCE INDEX (u) WHERE u > 0 ORDER BY id",
           "1 11, 3 30, 4 40, 5 30"},
          {'a', "SELECT n FROM t FORCE INDEX (n) WHERE n > 0 ORDER BY n", "102, 300, 401, 500"},
          {'b', "SELECT n FROM t ORDER BY id", "101, 201, 301, 400"}});
}

TEST_F(ReadViews, ATableThatIsNewerThanTheViewCannotBeRead) {
    play({{'a', "BEGIN; SELECT * FROM s"},
          {'b', "CREATE TABLE fresh (id INT PRIMARY KEY); INSERT INTO fresh VALUES (1)"},
          {'b', "TRUNCATE t; INSERT INTO t VALUES (7, 7, 7)"},
          {'a', "SELECT * FROM fresh", "error 1412"},
          {'a', "SELECT * FROM t", "error 1412"},
          {'a', "SELECT * FROM t WHERE id = 7", "error 1412"},
          {'a', "COMMIT; SELECT * FROM fresh", "1"}});
}

TEST_F(RowLocks, ATimeOutUndoesOnlyItsStatement) {
    play({{'a', "BEGIN; SELECT id FROM t WHERE id = 3 FOR UPDATE", "3"},
          {'b', "BEGIN; INSERT INTO s VALUES (1)"},
          {'b', "UPDATE t SET n = 0", "error 1205"},
          {'b', "COMMIT"},
          {'a', "COMMIT; SELECT n FROM t ORDER BY id", "100, 200, 300"},
          {'a', "SELECT * FROM s", "1"}});
}

TEST_F(RowLocks, NowaitFailsAndSkipLockedPassesOver) {
    play({{'a', "BEGIN; UPDATE t SET n = 0 WHERE id = 1"},
          {'b', "BEGIN; SELECT id FROM t ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED", "2"},
          {'a', "SELECT id FROM t ORDER BY id FOR UPDATE SKIP LOCKED", "1, 3"},
          {'b', "SELECT id FROM t WHERE id = 3 FOR UPDATE NOWAIT", "error 3572"},
          {'a', "ROLLBACK"},
          {'b', "SELECT id FROM t WHERE id = 3 FOR UPDATE NOWAIT", "3"}});
}

TEST_F(RowLocks, AnUncommittedUniqueKeyIsLocked) {
    play({{'a', "BEGIN; INSERT INTO t VALUES (4, 40, 0)"},
          {'b', "INSERT INTO t VALUES (5, 40, 0)", "error 1205"},
          {'a', "COMMIT"},
          {'b', "INSERT INTO t VALUES (5, 40, 0)", "error 1062"}});
}

TEST_F(RowLocks, AutocommitLeavesNoLock) {
    play({{'a', "SELECT id FROM t WHERE id = 1 FOR UPDATE", "1"},
          {'a', "INSERT INTO t VALUES (4, 40, 0), (2, 0, 0)", "error 1062"},
          {'b', "DELETE FROM t; INSERT INTO t VALUES (4, 40, 0)"}});
}

TEST_F(TableLocks, ReadLocksCoexistAndKeepWritersOut) {
    play({{'a', "LOCK TABLES t READ"},
          {'b', "LOCK TABLES t READ LOCAL; SELECT COUNT(*) FROM t", "3"},
          {'b', "DELETE FROM t", "error 1099"},
          {'b', "SELECT * FROM s", "error 1100"},
          {'b', "LOCK TABLES t WRITE", "error 1205"},
          {'b', "SELECT * FROM s"},
          {'b', "DELETE FROM t", "error 1205"},
          {'a', "UNLOCK TABLES"},
          {'b', "DELETE FROM t"}});
}

TEST_F(TableLocks, AWriteLockOutlastsCommitsAndKeepsReadersOut) {
    play(
        {{'a', "LOCK TABLES s WRITE; ALTER TABLE s DISABLE KEYS; INSERT INTO s VALUES (1); COMMIT"},
         {'b', "SELECT * FROM s", "error 1205"},
         {'a', "TRUNCATE s; INSERT INTO s VALUES (2); ROLLBACK"},
         {'b', "INSERT INTO s VALUES (3)", "error 1205"},
         {'a', "BEGIN"},
         {'b', "SELECT * FROM s", "2"}});
}

TEST_F(TableLocks, LockingCommitsAndUnlockingCommitsOnlyIfTablesWereLocked) {
    play({{'a', "SET autocommit = 0; INSERT INTO s VALUES (1); UNLOCK TABLES; ROLLBACK"},
          {'a', "INSERT INTO s VALUES (2); LOCK TABLES s WRITE; ROLLBACK"},
          {'a', "INSERT INTO s VALUES (3); UNLOCK TABLES; ROLLBACK"},
          {'b', "SELECT * FROM s", "2, 3"}});
}

TEST_F(TableLocks, DroppingTheLastLockedTableEndsTheLocking) {
    play({{'a', "LOCK TABLES s WRITE; DROP TABLE s; SELECT COUNT(*) FROM t", "3"}});
}

} // namespace
} // namespace fernbench::test
