#include "tests/support/session_test.h"

#include <filesystem>
#include <random>

namespace fernbench::test {
namespace {

class Searching : public SessionTest {
protected:
    /// The table `numbers` gets `n` from 1 to 2,000.
    void makeNumbers() const {
        run("SET cte_max_recursion_depth = 5000; CREATE TABLE numbers (n INT PRIMARY KEY);"
            "INSERT INTO numbers WITH RECURSIVE c AS (SELECT 1 n UNION ALL SELECT n + 1 FROM c"
            "  WHERE n < 2000) SELECT n FROM c");
    }

    std::uint64_t rowsReadBy(const std::string& statement) const {
        const auto& count =
            session->presence().counts[static_cast<std::size_t>(mysql::Counter::RowsRead)];
        const std::uint64_t before = count;
        run(statement);
        return count - before;
    }
};

TEST_F(Searching, KeysSpareTheRowsThatCannotMatch) {
    makeNumbers();
    run("CREATE TABLE t (id INT PRIMARY KEY, k INT, big BIGINT UNSIGNED, s VARCHAR(9), x INT,"
        "  KEY (k), KEY (big), KEY (s, k));"
        "INSERT INTO t SELECT n, NULLIF(n DIV 10, 0), n, CONCAT('s', n), n FROM numbers");
    const std::vector<std::pair<std::string, std::uint64_t>> cases = {
        {"SELECT * FROM t WHERE id = 7", 1},
        {"SELECT * FROM t WHERE id = '7'", 1},
        {"SELECT * FROM t WHERE id IN (7, 9, 7, 5000)", 2},
        {"SELECT * FROM t WHERE id > 10.5 AND id < 14", 3},
        {"SELECT * FROM t WHERE k BETWEEN 1 AND 2 OR k BETWEEN 9 AND 9", 30},
        {"SELECT * FROM t WHERE k IS NULL", 9},
        {"SELECT * FROM t WHERE s LIKE 's19_9'", 111},
        {"SELECT * FROM t WHERE (s, k) IN (('s10', 1), ('s20', 2))", 2},
        {"SELECT * FROM t WHERE k > 0 AND big < 4", 3},
        {"SELECT * FROM t ORDER BY k DESC, id DESC LIMIT 3", 3},
        {"SELECT MIN(k), MAX(k), MIN(id), MAX(s) FROM t", 4},
        {"SELECT MAX(id) FROM t WHERE k = 7", 1},
        {"SELECT COUNT(*) FROM t a JOIN t b ON b.big = a.x WHERE a.id <= 100", 200},
        {"SELECT COUNT(*) FROM t b JOIN t a ON b.id = a.x WHERE a.k = 5", 20},
        {"SELECT * FROM t WHERE id IN (SELECT x FROM t WHERE k = 5)", 20},
        {"UPDATE t SET x = 0 WHERE id = 7", 1},
        {"DELETE FROM t WHERE k > 5 ORDER BY k LIMIT 2", 2},
        {"SELECT * FROM t WHERE 1 = 0", 0},
    };
    for (const auto& [statement, count] : cases) {
        EXPECT_EQ(rowsReadBy(statement), count) << statement;
    }
}

TEST_F(Searching, AnIndexThatHoldsMostRowsLosesToAScan) {
    makeNumbers();
    run("CREATE TABLE t (id INT PRIMARY KEY, k INT, x INT, KEY (k));"
        "INSERT INTO t SELECT n, n, n FROM numbers");
    EXPECT_EQ(rowsReadBy("SELECT SUM(x) FROM t WHERE k > 100"), 2000);
    EXPECT_EQ(rowsReadBy("SELECT SUM(x) FROM t FORCE INDEX (k) WHERE k > 100"), 1900);
    EXPECT_EQ(rowsReadBy("SELECT SUM(x) FROM t WHERE k > 1990"), 10);
}

TEST_F(Searching, AJoinWithoutAnIndexReadsEachTableAFewTimes) {
    makeNumbers();
    for (const char* query :
         {"SELECT COUNT(*) FROM numbers a JOIN numbers b ON a.n + 1 = b.n * 2",
          "SELECT COUNT(*) FROM numbers a WHERE EXISTS (SELECT 1 FROM numbers b"
          "  WHERE a.n + 1 = b.n * 2)",
          "SELECT COUNT(*) FROM numbers WHERE n + 1 IN (SELECT n * 2 FROM numbers)"}) {
        EXPECT_THAT(rows(query), ElementsAre("1000"));
        EXPECT_LE(rowsReadBy(query), 5 * 2000) << query;
    }
}

TEST_F(Searching, WhatOutgrowsTheSortBufferGivesTheSameRowsAndLeavesNoFile) {
    makeNumbers();
    run("CREATE TABLE t (id INT PRIMARY KEY, g INT, s VARCHAR(400));"
        "INSERT INTO t SELECT n, n * 7919 % 701, REPEAT(MD5(n % 1500), 1 + n % 1500 % 9) FROM "
        "numbers");
    for (const char* query : {
             "SELECT id FROM t ORDER BY s DESC, id",
             "SELECT id FROM t ORDER BY s, id LIMIT 700, 5",
             "SELECT DISTINCT s FROM t ORDER BY s",
             "SELECT s, COUNT(*), MIN(id), COUNT(DISTINCT g) FROM t GROUP BY s WITH ROLLUP",
             "SELECT g, GROUP_CONCAT(DISTINCT s ORDER BY s) FROM t GROUP BY g",
             "SELECT COUNT(*), SUM(a.id * b.id) FROM t a JOIN t b USING (s)",
             "SELECT id FROM t WHERE s IN (SELECT s FROM t WHERE id % 3 = 0)",
             "SELECT s FROM t EXCEPT ALL SELECT s FROM t WHERE id < 900",
             "SELECT SUM(id) OVER (PARTITION BY s ORDER BY id) FROM t ORDER BY id",
         }) {
        run("SET sort_buffer_size = DEFAULT");
        const Lines inMemory = rows(query);
        ASSERT_FALSE(inMemory.empty());
        session->context().variables.sortBufferBytes = 4096;
        EXPECT_TRUE(rows(query) == inMemory) << query;
    }
    EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
    std::filesystem::remove(scratch.path());
    EXPECT_THAT(errorOf(answerOf(*session, "SELECT id FROM t ORDER BY s")),
                HasSubstr("cannot make a temporary file"));
}

TEST_F(Searching, AnyConditionFindsThroughAKeyWhatItFindsWithout) {
    const std::vector<std::pair<std::string, Lines>> kinds = {
        {"TINYINT", {"-128", "-1", "0", "1", "2", "127"}},
        {"BIGINT UNSIGNED", {"0", "1", "255", "9007199254740993", "18446744073709551615"}},
        {"DECIMAL(5,2)", {"-999.99", "-0.5", "0", "1.25", "1.5", "999.99"}},
        {"FLOAT", {"-1.5", "0", "0.1", "1.25", "3e38"}},
        {"VARCHAR(3)", {"''", "'a'", "'a '", "'a\\0'", "'ab'", "'a%'", "'b'", "'é'", "'1'"}},
        {"BINARY(2)", {"''", "'a'", "'ab'", "x'ff'", "x'ffff'"}},
        {"DATE", {"'1969-12-31'", "'2020-02-29'", "'2020-03-01'"}},
        {"DATETIME(1)", {"'2020-02-29'", "'2020-02-29 10:00:00.5'", "'2020-03-01'"}},
        {"ENUM('b','a','1')", {"'a'", "'b'", "'1'"}},
    };
    Lines constants = {"NULL", "1e0", "1.255", "-300", "'1.5'", "'abcd'", "'a_'", "20200229"};
    for (const auto& [type, values] : kinds) {
        constants.insert(constants.end(), values.begin(), values.end());
    }
    std::mt19937 random(5);
    const auto pick = [&](const Lines& from) { return from[random() % from.size()]; };
    for (const auto& kind : kinds) {
        const bool isString = kind.first.starts_with("VARCHAR");
        run(fmt::format("DROP TABLE IF EXISTS t; CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY,"
                        " a {0}, b {0}, KEY ab (a, b), KEY just (b{1}))",
                        kind.first, isString ? "(1)" : ""));
        Lines values = kind.second;
        values.emplace_back("NULL");
        for (int i = 0; i < 30; ++i) {
            run(fmt::format("INSERT INTO t (a, b) VALUES ({}, {})", pick(values), pick(values)));
        }
        const auto term = [&](const std::string& column) {
            const auto any = [&] { return pick(random() % 2 == 0 ? values : constants); };
            return pick({column + pick({"=", "<", "<=", ">", ">=", "<=>", " LIKE "}) + any(),
                         any() + pick({"=", "<", ">="}) + column,
                         column + " BETWEEN " + any() + " AND " + any(),
                         column + " IN (" + any() + "," + any() + ")"});
        };
        for (int i = 0; i < 150; ++i) {
            const std::string condition =
                term(pick({"a", "a", "b"})) +
                pick({"", " AND " + term("b"), " OR " + term("a"), " AND " + term("a")});
            const std::string order = pick({"id", "a, b, id", "b DESC, id DESC"});
            const auto through = [&](const char* hint) {
                const auto result =
                    answerOf(*session, fmt::format("SELECT id FROM t {} WHERE {} ORDER BY {}", hint,
                                                   condition, order));
                return result ? std::optional(result->rows) : std::nullopt;
            };
            const auto scanned = through("USE INDEX ()");
            const auto searched = through("FORCE INDEX (ab, just)");
            if (scanned) {
                EXPECT_EQ(searched, scanned) << kind.first << ": " << condition << " by " << order;
            }
        }
    }
}

TEST_F(Searching, ExplainNamesEachTablesKey) {
    run("CREATE TABLE t (id INT PRIMARY KEY, k INT, x INT, KEY by_k (k))");
    EXPECT_THAT(rows("EXPLAIN SELECT a.id FROM t a JOIN t b ON b.id = a.id + 1 WHERE a.k = 3"),
                ElementsAre("a ref by_k by_k Using where; Using index",
                            "b eq_ref PRIMARY PRIMARY Using where"));
    run("INSERT INTO t VALUES (1, 1, 1)");
    EXPECT_THAT(rows("EXPLAIN DELETE FROM t WHERE x = 1"),
                ElementsAre("t ALL NULL NULL Using where"));
    EXPECT_THAT(rows("SELECT COUNT(*) FROM t"), ElementsAre("1"));
}

TEST_F(Searching, OneOfSeveralForcedIndexesGivesTheOrder) {
    run("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, x INT, KEY a (a), KEY ab (a, b));"
        "INSERT INTO t VALUES (1, 2, 0, 20), (2, 1, 0, 10)");
    EXPECT_THAT(rows("SELECT x FROM t FORCE INDEX (a, ab) ORDER BY a"), ElementsAre("10", "20"));
}

TEST_F(Searching, AListOfKeysIsNotReadAgainForEachJoinedRow) {
    makeNumbers();
    const std::string query =
        "SELECT COUNT(b.n) FROM numbers a LEFT JOIN numbers b ON b.n + 1 = a.n"
        " AND b.n IN (SELECT n FROM numbers WHERE n <= 100)";
    EXPECT_THAT(rows(query), ElementsAre("100"));
    EXPECT_LE(rowsReadBy(query), 3000);
}

TEST_F(Searching, AnIndexIsNotMeasuredWhereItsFirstRowsWillDo) {
    run("CREATE TABLE t (id INT PRIMARY KEY, k INT, x INT, KEY (k))");
    const auto measures = [this](const std::string& query) {
        return rows("EXPLAIN " + query).at(0).find("Key chosen when it runs") != std::string::npos;
    };
    EXPECT_FALSE(measures("SELECT x FROM t WHERE k > 5 LIMIT 1"));
    EXPECT_TRUE(measures("SELECT x FROM t WHERE k > 5 ORDER BY -x LIMIT 1"));
}

TEST_F(Searching, TheMostTablesAreJoinedAlongTheirConditions) {
    run("CREATE TABLE t (id INT PRIMARY KEY, x INT); INSERT INTO t VALUES (1, 1), (2, 2)");
    for (const char* column : {"id", "x"}) {
        std::string query = "SELECT SUM(t60.id) FROM t t0";
        for (int table = 1; table <= 60; ++table) {
            query += fmt::format(" JOIN t t{0} ON t{0}.{2} = t{1}.{2} AND t{0}.{2} < 9", table,
                                 table - 1, column);
        }
        session->context().variables.statementTime = 20s; // Their product would never end.
        EXPECT_THAT(rows(query), ElementsAre("3"));
    }
}

} // namespace
} // namespace fernbench::test
