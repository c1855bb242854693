// ALTER TABLE, TRUNCATE and AUTO_INCREMENT.
#include "tests/mysql/definition/definition_test.h"

namespace fernbench::test {
namespace {

class Altering : public DefinitionTest {
protected:
    Altering() {
        run("CREATE TABLE t (id INT PRIMARY KEY, n INT, s VARCHAR(9), e ENUM('x', 'y'), KEY k (n));"
            "INSERT INTO t VALUES (1, 300, '12', 'y'), (2, NULL, 'hello', 'x')");
    }
    void TearDown() override { EXPECT_THAT(problems(), ElementsAre()); }

    Lines all() const { return rows("SELECT * FROM t"); }
    std::uint64_t insertedId() const { return run("INSERT INTO a () VALUES ()").insertId; }
};

TEST_F(Altering, AChangeThatTheStoredRowsFitRewritesNone) {
    const std::vector<ft::TreeId> trees = find("t")->trees();
    run("ALTER TABLE t ADD c INT NOT NULL DEFAULT 7, CHANGE s text VARCHAR(20) COMMENT 'wider', "
        "MODIFY e ENUM('x', 'y', 'z'), ALTER n SET DEFAULT 5, RENAME INDEX k TO by_n, "
        "COMMENT 'new', ALGORITHM = INSTANT");
    run("ALTER TABLE t RENAME COLUMN id TO number, RENAME TO u; RENAME TABLE u TO t");
    killAndReopen();
    EXPECT_EQ(find("t")->trees(), trees);
    EXPECT_EQ(partsOf("t"),
              "number int NOT NULL, n int DEFAULT '5', text varchar(20) DEFAULT NULL COMMENT "
              "'wider', e enum('x','y','z') DEFAULT NULL, c int NOT NULL DEFAULT '7', PRIMARY KEY "
              "(number), KEY by_n (n)");
    EXPECT_EQ(infoOf("t")->comment(), "new");
    EXPECT_THAT(all(), ElementsAre("1 300 12 y 7", "2 NULL hello x 7"));
}

TEST_F(Altering, OldRowsKeepTheDefaultThatTheirColumnWasAddedWith) {
    run("ALTER TABLE t ADD c INT DEFAULT 7; ALTER TABLE t ALTER c SET DEFAULT 8");
    run("INSERT INTO t (id) VALUES (3); ALTER TABLE t ALTER c DROP DEFAULT");
    EXPECT_THAT(rows("SELECT c FROM t"), ElementsAre("7", "7", "8"));
}

TEST_F(Altering, ARebuildMovesAndConvertsValues) {
    EXPECT_EQ(run("ALTER TABLE t MODIFY n DECIMAL(6,1) FIRST, DROP s, MODIFY e ENUM('y', 'x'), "
                  "ADD z CHAR(2) NOT NULL AFTER id, ADD at DATETIME DEFAULT NOW()")
                  .affectedRows,
              2U);
    killAndReopen();
    EXPECT_THAT(rows("SELECT n, id, z, e, e + 0, at > '2020-01-01' FROM t"),
                ElementsAre("300.0 1  y 1 1", "NULL 2  x 2 1"));
    EXPECT_THAT(rows("SELECT id FROM t FORCE INDEX (k) WHERE n = 300"), ElementsAre("1"));
}

TEST_F(Altering, AFloatBecomesItsShortTextAndATextWithAFractionNoInteger) {
    run("CREATE TABLE f (v FLOAT); INSERT INTO f VALUES (0.1); ALTER TABLE f MODIFY v CHAR(30)");
    EXPECT_THAT(rows("SELECT v FROM f"), ElementsAre("0.1"));
    expectRefusals({{"ALTER TABLE f MODIFY v INT", 1292}});
}

TEST_F(Altering, ColumnsThatSwapNamesKeepTheirValues) {
    run("ALTER TABLE t CHANGE n s INT, CHANGE s n VARCHAR(9)");
    EXPECT_THAT(rows("SELECT n, s FROM t"), ElementsAre("12 300", "hello NULL"));
    run("ALTER TABLE t DROP n, ADD n VARCHAR(9) AFTER s");
    EXPECT_THAT(rows("SELECT n FROM t"), ElementsAre("NULL", "NULL"));
}

TEST_F(Altering, WhatCannotBeDoneGetsMysqlsNumberAndChangesNothing) {
    run("CREATE TABLE other (a INT, b INT, UNIQUE (a, b)); INSERT INTO t VALUES (3, 300, '', 'x')");
    const Lines before = all();
    const std::size_t trees = database->store().snapshot().trees().size();
    expectRefusals({
        {"ALTER TABLE missing ADD a INT", 1146},
        {"ALTER TABLE t ADD n INT", 1060},
        {"ALTER TABLE t ADD a INT AFTER missing", 1054},
        {"ALTER TABLE t MODIFY missing INT", 1054},
        {"ALTER TABLE t MODIFY n INT, DROP n", 1054},
        {"ALTER TABLE t DROP missing", 1091},
        {"ALTER TABLE t DROP INDEX missing", 1091},
        {"ALTER TABLE t DROP FOREIGN KEY missing", 1091},
        {"ALTER TABLE t RENAME INDEX missing TO b", 1176},
        {"ALTER TABLE t ADD PRIMARY KEY (id)", 1068},
        {"ALTER TABLE t RENAME other", 1050},
        {"ALTER TABLE t nonsense", 1064},
        {"ALTER TABLE other DROP a, DROP b", 1090},
        {"ALTER TABLE other DROP b", 1072},
        {"CREATE INDEX k ON t (s)", 1061},
        {"CREATE INDEX i ON t (missing)", 1072},
        {"CREATE UNIQUE INDEX u ON t (n)", 1062},
        {"ALTER TABLE t ADD UNIQUE (n), ADD KEY (s)", 1062},
        {"ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (e)", 1062},
        {"ALTER TABLE t MODIFY n INT NOT NULL", 1265},
        {"ALTER TABLE t MODIFY n TINYINT", 1264},
        {"ALTER TABLE t MODIFY n CHAR(2)", 1406},
        {"ALTER TABLE t MODIFY s VARCHAR(2)", 1265},
        {"ALTER TABLE t MODIFY s INT", 1292},
        {"ALTER TABLE t MODIFY e ENUM('x')", 1265},
        {"ALTER TABLE t ADD d DATE NOT NULL", 1235},
        {"ALTER TABLE t DROP s, ALGORITHM = INSTANT", 1235},
        {"ALTER TABLE t DROP s, LOCK = NONE", 1235},
        {"ALTER TABLE t ORDER BY n", 1235},
        {"ALTER TABLE t ADD PARTITION (PARTITION p)", 1235},
        {"ALTER TABLE t ALTER n SET INVISIBLE", 1235},
        {"ALTER IGNORE TABLE t ADD UNIQUE (n)", 1235},
    });
    EXPECT_EQ(all(), before);
    EXPECT_EQ(database->store().snapshot().trees().size(), trees);
}

TEST_F(Altering, OutsideStrictModeAValueIsCutWithAWarning) {
    run("SET sql_mode = ''");
    EXPECT_THAT(warningsOf("ALTER TABLE t MODIFY n TINYINT NOT NULL"), ElementsAre(1264, 1265));
    EXPECT_THAT(rows("SELECT n FROM t ORDER BY id"), ElementsAre("127", "0"));
}

TEST_F(Altering, IndexesComeAndGoWithoutARewriteOfTheRows) {
    const ft::TreeId rowTree = find("t")->rowTree();
    run("CREATE UNIQUE INDEX u ON t (s) LOCK = NONE; CREATE CLUSTERING INDEX c ON t (e)");
    run("ALTER TABLE t ADD KEY (s(2)), ADD z INT DEFAULT 4, ADD KEY (z); DROP INDEX k ON t");
    killAndReopen();
    EXPECT_EQ(find("t")->rowTree(), rowTree);
    EXPECT_THAT(partsOf("t"), testing::EndsWith("UNIQUE KEY u (s), KEY c (e) COMMENT "
                                                "'CLUSTERING=YES', KEY s (s(2)), KEY z (z)"));
    EXPECT_THAT(rows("SELECT id FROM t FORCE INDEX (z) WHERE z = 4"), ElementsAre("1", "2"));
    EXPECT_EQ(errorNumber("INSERT INTO t (id, s) VALUES (9, 'hello')"), 1062);
}

TEST_F(Altering, ThePrimaryKeyCanBeReplacedAndDropped) {
    run("ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (e)");
    EXPECT_THAT(rows("SELECT id FROM t"), ElementsAre("2", "1"));
    run("DROP INDEX `PRIMARY` ON t; INSERT INTO t (id, e) VALUES (2, 'x')");
    run("ALTER TABLE t ADD number INT AUTO_INCREMENT PRIMARY KEY");
    run("INSERT INTO t (id, e) VALUES (8, 'x')");
    EXPECT_THAT(rows("SELECT number, id FROM t"), ElementsAre("1 2", "2 1", "3 2", "4 8"));
}

TEST_F(Altering, NumbersOutlastARebuildAndStartAgainOnlyWhenAsked) {
    run("CREATE TABLE a (id INT AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT = 10");
    EXPECT_EQ(insertedId(), 10U);
    EXPECT_EQ(insertedId(), 11U);
    run("DELETE FROM a WHERE id = 11; ALTER TABLE a MODIFY id BIGINT AUTO_INCREMENT");
    reopen();
    EXPECT_EQ(insertedId(), 12U);
    run("UPDATE a SET id = 500 WHERE id = 12; DELETE FROM a WHERE id = 500; RENAME TABLE a TO b, b "
        "TO a");
    EXPECT_EQ(instance->catalog().nextAutoIncrement(*infoOf("a")), 501U);
    run("ALTER TABLE a AUTO_INCREMENT = 1");
    killAndReopen();
    EXPECT_EQ(insertedId(), 11U);
    run("TRUNCATE a");
    killAndReopen();
    EXPECT_EQ(insertedId(), 1U);
    EXPECT_THAT(rows("SELECT id FROM a"), ElementsAre("1"));
}

TEST_F(Altering, ANumberedColumnMayLeadAnyIndex) {
    run("CREATE TABLE a (v INT, id SERIAL); INSERT INTO a (id) VALUES (NULL), (7), (NULL), (NULL)");
    run("DELETE FROM a WHERE id = 9");
    reopen();
    EXPECT_EQ(insertedId(), 10U);
    run("DELETE FROM a WHERE id = 10; ALTER TABLE a AUTO_INCREMENT = 2");
    EXPECT_EQ(insertedId(), 9U);
    EXPECT_THAT(rows("SELECT id FROM a ORDER BY id"), ElementsAre("1", "7", "8", "9"));
    expectRefusals({{"DROP INDEX id ON a", 1075}});
    EXPECT_FALSE(database->dropIndex(*find("a"), "id"));
}

TEST_F(Altering, ATimeColumnHoldsTimes) {
    run("CREATE TABLE times (t TIME(1) PRIMARY KEY)");
    run("INSERT INTO times VALUES ('1 2:3'), (101112), ('-838:59:59'), ('2020-01-02 03:04:05.67')");
    EXPECT_THAT(rows("SELECT t FROM times WHERE t > '-1:00'"),
                ElementsAre("03:04:05.6", "10:11:12.0", "26:03:00.0"));
    expectRefusals({{"INSERT INTO times VALUES ('839:00:00')", 1292},
                    {"INSERT INTO times VALUES (1261)", 1292}});
    run("ALTER TABLE times MODIFY t DECIMAL(8,1)");
    EXPECT_THAT(rows("SELECT t FROM times WHERE t > 200000"), ElementsAre("260300.0"));
}

TEST_F(Altering, AYearColumnHoldsYears) {
    run("CREATE TABLE years (y YEAR PRIMARY KEY DEFAULT 70)");
    run("INSERT INTO years VALUES (DEFAULT), ('0'), (69), ('2155')");
    EXPECT_THAT(rows("SELECT y FROM years WHERE y > 0"),
                ElementsAre("1970", "2000", "2069", "2155"));
    EXPECT_THAT(rows("SELECT y FROM years WHERE y IN (1970, '2000')"), ElementsAre("1970", "2000"));
    expectRefusals({{"INSERT INTO years VALUES (100)", 1264},
                    {"INSERT INTO years VALUES ('abc')", 1366},
                    {"INSERT INTO years VALUES (0)", 1235},
                    {"SELECT y FROM years WHERE y = 70", 1235},
                    {"SELECT y FROM years WHERE y IN (70, 2000)", 1235},
                    {"SELECT y FROM years WHERE y BETWEEN 70 AND 99", 1235},
                    {"SELECT y FROM years WHERE y < NOW()", 1235}});
}

} // namespace
} // namespace fernbench::test
