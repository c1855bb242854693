#include "tests/support/database_test.h"

namespace fernbench::test {
namespace {

class Sql : public DatabaseTest {
protected:
    Sql() {
        create("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(9) NOT NULL "
               "DEFAULT 'none', price DECIMAL(6,2),"
               " day DATE, note TEXT, UNIQUE by_name (name), KEY by_day (day, price))");
        sql("INSERT INTO t (name, price, day) VALUES ('nina', 1.1, '2020-01-02'), ('Nils', -2, "
            "NULL), ('nick', NULL, '2020-01-01')");
    }

    std::string error(const std::string& statement) const {
        return errorOf(linesOf(*database, statement));
    }

    /// The rows, or else the error.
    Lines answer(const std::string& query) const {
        const Result<Lines> lines = linesOf(*database, query);
        return lines ? *lines : Lines{lines.error().message};
    }

    /// SQLite's account, in which a line more than the table's means a sort.
    std::string plan(const std::string& query) const {
        const Lines steps = sql("EXPLAIN QUERY PLAN " + query);
        return steps[0].substr(steps[0].find(':') + 1) + (steps.size() > 1 ? ", sorted" : "");
    }
};

TEST_F(Sql, ChangesRowsAndTheirIndexes) {
    sql::Session session(*database);
    EXPECT_EQ(must(session.execute(
                  "UPDATE t SET price = price * 1.05, id = id + 10 WHERE price IS NOT NULL")),
              2U);
    EXPECT_EQ(
        must(session.execute(
            "INSERT INTO t (name, day) SELECT name || '2', day FROM t WHERE name LIKE 'ni%'")),
        2U);
    EXPECT_EQ(must(session.execute("DELETE FROM t WHERE day = '2020-01-01';")), 2U);
    EXPECT_THAT(sql("SELECT id, name, price FROM t"),
                ElementsAre("11 nina 1.16", "12 Nils -2.1", "14 nina2 NULL"));
    EXPECT_THAT(problems(), ElementsAre());

    create("CREATE TABLE later (v INT, KEY (v))");
    EXPECT_EQ(must(session.execute("INSERT INTO later VALUES (1), (1), (2)")), 3U);
    EXPECT_EQ(must(session.execute("UPDATE later SET v = v + 1 WHERE v >= 1")), 3U);
    EXPECT_EQ(must(session.execute("DELETE FROM later WHERE v = 3")), 1U);
    EXPECT_THAT(sql("SELECT * FROM later"), ElementsAre("2", "2"));
}

TEST_F(Sql, AColumnThatIsLeftOutTakesItsDefaultAndANullDoesNot) {
    sql("/* INTO x (y) */ INSERT INTO \"t\" -- (name)\n ([day], `note`) VALUES (NULL, 'a\\')");
    EXPECT_THAT(sql("SELECT * FROM t WHERE id > 3"), ElementsAre("4 none NULL NULL a\\"));
    EXPECT_EQ(error("INSERT INTO t DEFAULT VALUES"),
              "duplicate entry 'none' for index 'by_name' of table 't'");
    EXPECT_EQ(error("INSERT INTO t (name) VALUES (NULL)"), "column 'name' cannot be NULL");
}

TEST_F(Sql, AStatementThatFailsChangesNothing) {
    const Lines before = rows("t");
    for (const auto& [statement, cause] : TextPairs{
             {"INSERT INTO t (name) VALUES ('new'), ('nina')", "duplicate entry 'nina'"},
             {"INSERT OR FAIL INTO t (name) VALUES ('new'), ('nina')", "duplicate entry 'nina'"},
             {"UPDATE t SET id = 3", "duplicate entry '3'"},
             {"UPDATE t SET id = NULL", "column 'id' cannot be NULL"},
             {"UPDATE t SET price = id * 4000", "column 'price': 12000.00 is out of range"},
             {"UPDATE t SET day = 'soon'", "not a valid DATE"},
             {"DELETE FROM t; DELETE FROM t", "one statement at a time"},
             {"DELETE FROM t WHERE \"nmae\" <> ''", "no such column: nmae"},
             {"DELETE FROM t WHERE id IS NOT ?", "cannot have parameters"},
             {"REPLACE INTO t (id) VALUES (1)", "REPLACE is not supported"},
             {"SELECT * FROM tt", "did you mean 't'?"},
             {" -- nothing", "there is no statement"},
             {"DROP TABLE t", "only SELECT"},
             {"BEGIN", "only SELECT"},
             {"SHOW TABLES", "fernbench_tables"},
             {"ATTACH 'other.db' AS other", "only SELECT"},
             {"VACUUM INTO 'copy.db'", "only SELECT"}}) {
        EXPECT_THAT(error(statement), HasSubstr(cause)) << statement;
    }
    EXPECT_EQ(errorOf(sql::Session(*database).execute(
                  "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) INSERT INTO t "
                  "(name) SELECT i FROM n",
                  {.isCancelled = [] { return true; }})),
              "it was cancelled");
    EXPECT_EQ(rows("t"), before);
    EXPECT_EQ(must(sql::Session(*database).execute(
                  "INSERT OR IGNORE INTO t (name) VALUES ('new'), ('nina')")),
              1U);
}

TEST_F(Sql, UsesPrimarySecondaryAndCoveringIndexes) {
    EXPECT_EQ(plan("SELECT * FROM t WHERE id BETWEEN 1 AND 2"), "PRIMARY, range");
    EXPECT_EQ(plan("SELECT * FROM t WHERE name = 'nina'"), "by_name, range");
    EXPECT_EQ(plan("SELECT count(*) FROM t WHERE name LIKE 'ni%'"), "by_name, range, covering");
    EXPECT_EQ(plan("SELECT day, sum(price) FROM t GROUP BY day"), "by_day, whole, covering");
    EXPECT_EQ(plan("SELECT id FROM t WHERE day = '2020-01-01' ORDER BY price DESC"),
              "by_day, range, covering, backward");
    EXPECT_EQ(plan("SELECT * FROM t ORDER BY day DESC LIMIT 1"), "by_day, whole, backward");
    EXPECT_EQ(plan("SELECT * FROM t WHERE name = 'NINA' COLLATE NOCASE ORDER BY note"),
              "PRIMARY, whole, sorted");
    must(database->addIndex(*find("t"), {"whole_rows", {2}, false, true}));
    EXPECT_EQ(plan("SELECT * FROM t WHERE price > 0"), "whole_rows, range, covering");
}

TEST_F(Sql, AnIndexFindsWhatAScanFindsWhateverItIsComparedWith) {
    for (const auto& [type, values] :
         TextPairs{{"TINYINT", "(-128), (0), (1), (2), (127)"},
                   {"DECIMAL(3,1)", "(-0.1), (0), (1.4), (1.5), (99.9)"},
                   {"FLOAT", "(-1e30), (0), (1.45), (1.5)"},
                   {"CHAR(2)", "(''), ('1'), ('a'), ('a' || char(9)), ('é')"},
                   {"BINARY(2)", "(x'61'), (x'6162'), (x'ffff')"},
                   {"DATETIME", "('2020-01-01'), ('2020-01-01 10:00:00'), ('2020-01-02')"}}) {
        const auto indexed = create(fmt::format("CREATE TABLE x (v {}, KEY (v))", type));
        const auto plain = create(fmt::format("CREATE TABLE y (v {})", type));
        sql("INSERT INTO x VALUES (NULL), " + values);
        sql("INSERT INTO y SELECT * FROM x");
        for (const char* operand :
             {"NULL", "0", "1", "1.45", "1.5", "-1000", "1e40", "'1'", "'a'", "'a '", "'abc'",
              "x'61'", "x'ffff'", "'2020-01-01'", "'2020-01-01T05:00'", "'2020-01-01 10:00:00'"}) {
            for (const char* form : {"= {0}", "< {0}", "<= {0}", "> {0}", ">= {0}",
                                     "IN ({0}, 1, 1.4)", "IN ({0}, 'a')"}) {
                const std::string rest =
                    " WHERE v " + fmt::format(fmt::runtime(form), operand) + " ORDER BY v DESC";
                ASSERT_EQ(answer("SELECT v FROM x" + rest), answer("SELECT v FROM y" + rest))
                    << type << rest;
            }
        }
        must(database->dropTable(*indexed));
        must(database->dropTable(*plain));
    }
}

TEST_F(Sql, NumbersThatSqliteCannotHoldStayExact) {
    create("CREATE TABLE w (u BIGINT UNSIGNED PRIMARY KEY, d DECIMAL(30,2), f FLOAT)");
    sql("INSERT INTO w VALUES ('18446744073709551615', '-1234567890123456789.01', 19.99), "
        "('9223372036854775808', 2.5, NULL), (10, 3, 0), (9, NULL, 0)");
    sql("INSERT INTO w SELECT '18446744073709551614', d, f FROM w WHERE f = 19.99");
    EXPECT_THAT(
        sql("SELECT u FROM w WHERE u > 9 ORDER BY u"),
        ElementsAre("10", "9223372036854775808", "18446744073709551614", "18446744073709551615"));
    EXPECT_THAT(sql("SELECT * FROM w WHERE u = '18446744073709551614'"),
                ElementsAre("18446744073709551614 -1234567890123456789.01 19.99"));
    EXPECT_THAT(sql("SELECT count(*) FROM w WHERE d < 2.75"), ElementsAre("3"));
    EXPECT_THAT(sql("SELECT min(u), max(u) FROM w"), ElementsAre("9 18446744073709551615"));
    EXPECT_THAT(error("INSERT INTO w (u) VALUES (1.8446744073709551e19)"),
                HasSubstr("lost digits"));
}

TEST_F(Sql, ADateEqualsItsMidnightHoweverItIsWritten) {
    create("CREATE TABLE m (at DATETIME(3), KEY (at))");
    sql("INSERT INTO m VALUES ('2020-02-29 23:59:59.5'), ('2020-03-01'), ('2020-03-01 "
        "00:00:00.001')");
    for (const std::string midnight :
         {"'2020-03-01'", "'2020-3-1 0:00'", "'2020-03-01T00:00:00'", "20200301"}) {
        EXPECT_THAT(sql(fmt::format("SELECT sum(at < {0}), sum(at = {0}), (SELECT count(*) FROM m "
                                    "WHERE at > {0}) FROM m",
                                    midnight)),
                    ElementsAre("1 1 1"))
            << midnight;
    }
    EXPECT_THAT(sql("SELECT count(*) FROM m WHERE at LIKE '2020-03%'"), ElementsAre("2"));
}

TEST_F(Sql, AnExactHalfRoundsAwayFromZeroThoughItsDoubleFallsShort) {
    sql("UPDATE t SET price = CASE id WHEN 1 THEN 6.01 * 0.5 - 3 WHEN 2 THEN -7.13 * 0.5 - 3 ELSE "
        "0.00499 END");
    EXPECT_THAT(sql("SELECT price FROM t ORDER BY id"), ElementsAre("0.01", "-6.57", "0"));
}

TEST_F(Sql, NamesStayNames) {
    create("CREATE TABLE `a\"b'); --` (`x\"y` INT DEFAULT 3, `select` INT)");
    sql(R"(INSERT INTO "a""b'); --" ("select") VALUES (1))");
    sql(R"(INSERT INTO "a""b'); --" ("x""y") VALUES (NULL))");
    EXPECT_THAT(sql(R"(SELECT * FROM "a""b'); --")"), ElementsAre("3 1", "NULL NULL"));
    EXPECT_THAT(sql("SELECT name FROM fernbench_tables"), ElementsAre("t", "a\"b'); --"));
}

} // namespace
} // namespace fernbench::test
