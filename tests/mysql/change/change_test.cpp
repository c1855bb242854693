#include "tests/support/session_test.h"

namespace fernbench::test {
namespace {

class Changing : public SessionTest {
protected:
    Changing() {
        run("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, u INT UNIQUE,"
            "  n TINYINT NOT NULL DEFAULT 7);"
            "INSERT INTO t VALUES (1, 10, 1), (2, 20, 2), (3, 30, 3)");
    }

    std::uint64_t affected(const std::string& statement) const {
        return run(statement).affectedRows;
    }
    Lines all() const { return rows("SELECT * FROM t ORDER BY id"); }
};

TEST_F(Changing, AnInsertFillsInDefaultsAndTellsItsFirstNumber) {
    const Answer answer = run("INSERT INTO t (u, id) VALUES (40, NULL), (50, 0), (DEFAULT, 9)");
    EXPECT_EQ(answer.insertId, 4);
    EXPECT_EQ(answer.info, "Records: 3  Duplicates: 0  Warnings: 0");
    EXPECT_EQ(valueOf("LAST_INSERT_ID(), ROW_COUNT()"), "4 3");
    EXPECT_EQ(run("INSERT INTO t SET id = 20").insertId, 20);
    EXPECT_EQ(valueOf("LAST_INSERT_ID()"), "4");
    run("INSERT INTO t () VALUES ()");
    EXPECT_THAT(rows("SELECT * FROM t WHERE id > 3 ORDER BY id"),
                ElementsAre("4 40 7", "5 50 7", "9 NULL 7", "20 NULL 7", "21 NULL 7"));
}

TEST_F(Changing, AFailedStatementLeavesNoRowChanged) {
    const Lines before = all();
    const std::vector<std::pair<std::string, int>> cases = {
        {"INSERT INTO t VALUES (7, 70, 0), (8, 10, 0)", 1062},
        {"INSERT INTO t VALUES (7, 70, 0), (8, 80, 128)", 1264},
        {"INSERT INTO t VALUES (7, 70, 0), (8, 80, NULL)", 1048},
        {"INSERT INTO t VALUES (7, 70)", 1136},
        {"INSERT INTO t (u, u) VALUES (1, 2)", 1110},
        {"INSERT INTO t (x) VALUES (1)", 1054},
        {"UPDATE t SET n = n * 50", 1264},
        {"UPDATE t SET id = id + 1 ORDER BY id", 1062},
        {"UPDATE t SET n = 1 / (id - 3)", 1365},
        {"DELETE FROM t WHERE id = 1 OR n = (SELECT n FROM t)", 1242},
        {"DELETE FROM information_schema.tables", 1044},
    };
    for (const char* start : {"DO 0", "BEGIN"}) {
        run(start);
        for (const auto& [statement, number] : cases) {
            EXPECT_EQ(errorNumber(statement), number) << statement;
            EXPECT_EQ(all(), before) << statement;
        }
    }
    EXPECT_EQ(errorOf(answerOf(*session, "INSERT INTO t VALUES (1, 5, 5)")),
              "Duplicate entry '1' for key 'PRIMARY'");
}

TEST_F(Changing, AnUpsertCountsOneTwoOrNoRowsOnAnyUniqueKey) {
    const auto upsert = [this](const std::string& values) {
        return affected("INSERT INTO t VALUES " + values +
                        " ON DUPLICATE KEY UPDATE n = n + VALUES(n)");
    };
    EXPECT_EQ(upsert("(4, 40, 4)"), 1);
    EXPECT_EQ(upsert("(1, 99, 5)"), 2);
    EXPECT_EQ(upsert("(99, 20, 5)"), 2);
    EXPECT_EQ(upsert("(3, 10, 0)"), 0);
    EXPECT_EQ(upsert("(5, 50, 1), (5, 50, 1)"), 3);
    EXPECT_EQ(errorNumber("INSERT INTO t VALUES (1, 0, 0) ON DUPLICATE KEY UPDATE u = 20"), 1062);
    run("INSERT INTO t VALUES (4, 0, 9) AS new ON DUPLICATE KEY UPDATE n = new.n, u = n + 2");
    run("INSERT INTO t (id) SELECT k FROM (SELECT 3 k, 8 more) s ON DUPLICATE KEY UPDATE n = more");
    EXPECT_THAT(rows("SHOW WARNINGS"), ElementsAre());
    EXPECT_THAT(all(), ElementsAre("1 10 6", "2 20 7", "3 30 8", "4 11 9", "5 50 2"));
}

TEST_F(Changing, ReplaceRemovesEveryRowInItsWay) {
    EXPECT_EQ(affected("REPLACE INTO t VALUES (1, 20, 9)"), 3);
    EXPECT_EQ(affected("REPLACE INTO t VALUES (5, 50, 9)"), 1);
    EXPECT_THAT(all(), ElementsAre("1 20 9", "3 30 3", "5 50 9"));
    EXPECT_THAT(problems(), ElementsAre());
}

TEST_F(Changing, IgnoreTurnsErrorsIntoWarnings) {
    const Answer answer = run("INSERT IGNORE INTO t VALUES (1, 0, 0), (4, 40, 500), (5, 50, NULL)");
    EXPECT_EQ(answer.info, "Records: 3  Duplicates: 1  Warnings: 3");
    EXPECT_EQ(affected("UPDATE IGNORE t SET u = 60 WHERE id > 3 ORDER BY id"), 1);
    EXPECT_THAT(rows("SELECT * FROM t WHERE id > 3"), ElementsAre("4 60 127", "5 50 0"));
}

TEST_F(Changing, AnUpdateAssignsFromLeftToRightAndMeetsEachRowOnce) {
    EXPECT_EQ(run("UPDATE t SET n = 2, u = u + n WHERE id < 3").info,
              "Rows matched: 2  Changed: 2  Warnings: 0");
    EXPECT_EQ(affected("UPDATE t SET n = 2"), 1);
    EXPECT_EQ(affected("UPDATE t SET id = id + 1 ORDER BY id DESC"), 3);
    EXPECT_EQ(affected("UPDATE t SET id = id + 1 WHERE id IN (4, 5, 6)"), 1);
    EXPECT_EQ(affected("UPDATE t SET u = u + 100 WHERE u > 0"), 3);
    EXPECT_EQ(affected("UPDATE t SET n = (SELECT SUM(n) FROM t) ORDER BY -id LIMIT 2"), 2);
    EXPECT_THAT(all(), ElementsAre("2 112 2", "3 122 6", "5 130 6"));
    EXPECT_EQ(affected("INSERT INTO t (n) SELECT n FROM t"), 3);
    EXPECT_EQ(affected("DELETE FROM t ORDER BY n DESC, id LIMIT 5"), 5);
    EXPECT_THAT(rows("SELECT u, n FROM t"), ElementsAre("NULL 2"));
    EXPECT_THAT(problems(), ElementsAre());
}

TEST_F(Changing, ARebuildMendsTheIndexesThatAnUncheckedDuplicateSpoiled) {
    run("SET unique_checks = 0, fernbench_blind_upserts = 1; INSERT INTO t VALUES (1, 11, 0)");
    EXPECT_THAT(problems(), Not(ElementsAre()));
    run("ALTER TABLE t FORCE");
    EXPECT_THAT(problems(), ElementsAre());
}

TEST_F(Changing, AValueThatCannotBeHeldIsRefusedWithItsPlace) {
    run("CREATE TABLE s (e ENUM('new'), d DATE); SET sql_mode = ''");
    for (const auto& [values, place] :
         TextPairs{{"('NEW', NULL)", "column 'e' at row 2"},
                   {"('new', '0000-00-00')", "column 'd' at row 2"}}) {
        const auto answer = answerOf(*session, "INSERT INTO s VALUES (NULL, NULL), " + values);
        EXPECT_EQ(errorNumberOf(answer), 1235);
        EXPECT_THAT(errorOf(answer), HasSubstr(place));
    }
}

TEST_F(Changing, ATimestampFollowsOnlyARealChange) {
    run("CREATE TABLE s (id INT PRIMARY KEY, n INT,"
        "  at TIMESTAMP DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP);"
        "INSERT INTO s VALUES (1, 0, '2001-01-01'), (2, 1, '2001-01-01'), (3, 1, DEFAULT);"
        "UPDATE s SET n = 1");
    EXPECT_THAT(rows("SELECT at > '2020-01-01' FROM s"), ElementsAre("1", "0", "1"));
}

TEST_F(Changing, ABlindUpsertReportsOneRowAndStopsAtItsTypesEnd) {
    run("CREATE TABLE c (id INT PRIMARY KEY, hits TINYINT NOT NULL, top INT NOT NULL);"
        "INSERT INTO c VALUES (1, 120, 5)");
    const std::string upsert = "INSERT INTO c VALUES (1, 10, 9) ON DUPLICATE KEY UPDATE"
                               " hits = hits + 10, top = GREATEST(top, VALUES(top))";
    EXPECT_EQ(errorNumber(upsert), 1264);
    run("SET fernbench_blind_upserts = ON");
    EXPECT_EQ(affected(upsert), 1);
    EXPECT_EQ(database->statistics().blindUpserts, 1);
    EXPECT_THAT(rows("SELECT * FROM c"), ElementsAre("1 127 9"));

    // What the engine cannot do blindly still reads.
    EXPECT_EQ(affected("INSERT INTO c VALUES (1, 0, 0) ON DUPLICATE KEY UPDATE top = top + 1"), 2);
    EXPECT_EQ(affected("INSERT INTO c VALUES (1, 0, 0) ON DUPLICATE KEY UPDATE top = top * 2"), 2);
    EXPECT_THAT(rows("SELECT * FROM c"), ElementsAre("1 127 20"));
    EXPECT_EQ(database->statistics().blindUpserts, 1);
}

TEST_F(Changing, AMissingDefaultIsNotedOnceHoweverManyRowsThereAre) {
    run("CREATE TABLE s (a INT NOT NULL, b INT)");
    EXPECT_EQ(errorNumber("INSERT INTO s (b) SELECT 1 FROM t WHERE id > 3"), 1364);
    EXPECT_EQ(run("INSERT IGNORE INTO s (b) VALUES (1), (2)").info,
              "Records: 2  Duplicates: 0  Warnings: 1");
}

TEST_F(Changing, ADeleteOnlyWarnsOfWhatFailsAnUpdate) {
    run("CREATE TABLE s (v VARCHAR(3)); INSERT INTO s VALUES ('x'), ('5')");
    EXPECT_EQ(errorNumber("UPDATE s SET v = 6 WHERE v = 5"), 1292);
    EXPECT_EQ(affected("DELETE FROM s WHERE v = 5"), 1);
    EXPECT_EQ(valueOf("@@warning_count"), "1");
}

TEST_F(Changing, AnUpdateOfPrimaryKeysKeepsToItsOrderAndItsLimit) {
    EXPECT_EQ(affected("UPDATE t SET id = id + 1 ORDER BY id DESC LIMIT 2"), 2);
    EXPECT_THAT(all(), ElementsAre("1 10 1", "3 20 2", "4 30 3"));
}

} // namespace
} // namespace fernbench::test
