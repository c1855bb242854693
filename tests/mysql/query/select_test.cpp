#include "tests/support/session_test.h"

namespace fernbench::test {
namespace {

class Selecting : public SessionTest {
protected:
    Selecting() {
        run("CREATE TABLE t (id INT PRIMARY KEY, g INT, s VARCHAR(9), d DECIMAL(6,2),"
            "  e ENUM('z','a'));"
            "INSERT INTO t VALUES (1, 1, 'b', 1.50, 'a'), (2, 1, 'a', 2.25, 'z'),"
            "  (3, 2, NULL, NULL, 'a'), (4, NULL, 'c', -1, NULL);"
            "CREATE TABLE u (id INT PRIMARY KEY, g INT, n VARCHAR(9));"
            "INSERT INTO u VALUES (1, 1, 'one'), (5, 2, 'two'), (6, 3, 'three')");
    }

    std::string answer(const std::string& query) const {
        const auto result = answerOf(*session, query);
        if (!result) {
            return "error " + std::to_string(errorNumberOf(result));
        }
        std::string all;
        for (const std::string& row : result->rows) {
            all += (all.empty() ? "" : "|") + row;
        }
        return all;
    }

    void expect(const TextPairs& cases) const {
        for (const auto& [query, expected] : cases) {
            EXPECT_EQ(answer(query), expected) << query;
        }
    }
};

TEST_F(Selecting, RowsAreOrderedAndLimited) {
    expect({
        {"SELECT id FROM t ORDER BY s", "3|2|1|4"},
        {"SELECT id FROM t ORDER BY s DESC LIMIT 1, 2", "1|2"},
        {"SELECT id FROM t ORDER BY e, id DESC", "4|2|3|1"},
        {"SELECT -id AS id FROM t ORDER BY id", "-4|-3|-2|-1"},
        {"SELECT -id AS id FROM t ORDER BY id + 0", "-1|-2|-3|-4"},
        {"SELECT s, id FROM t ORDER BY 2 DESC LIMIT 1", "c 4"},
        {"SELECT id FROM t LIMIT 0", ""},
        {"SELECT id FROM t LIMIT 3, 18446744073709551615", "4"},
        {"SELECT DISTINCT g FROM t ORDER BY g", "NULL|1|2"},
        {"SELECT SQL_CALC_FOUND_ROWS id FROM t ORDER BY s LIMIT 1; SELECT FOUND_ROWS()", "4"},
        {"SELECT id FROM t ORDER BY 2", "error 1054"},
    });
}

TEST_F(Selecting, GroupsGetTheirAggregates) {
    expect({
        {"SELECT g, COUNT(*), COUNT(s), SUM(d), AVG(d) FROM t GROUP BY g",
         "NULL 1 1 -1.00 -1.000000|1 2 2 3.75 1.875000|2 1 0 NULL NULL"},
        {"SELECT COUNT(*), SUM(id), MIN(s), BIT_OR(id), g FROM t WHERE id > 9",
         "0 NULL NULL 0 NULL"},
        {"SELECT COUNT(*) FROM t WHERE id > 9 GROUP BY g", ""},
        {"SELECT MIN(e), MAX(e), COUNT(DISTINCT g), SUM(DISTINCT g), AVG(DISTINCT g) FROM t",
         "a z 2 3 1.5000"},
        {"SELECT GROUP_CONCAT(s, id ORDER BY s DESC SEPARATOR '-') FROM t", "c4-b1-a2"},
        {"SELECT GROUP_CONCAT(DISTINCT g ORDER BY g DESC) FROM t", "2,1"},
        {"SELECT g, COUNT(*) n FROM t GROUP BY g HAVING n > 1", "1 2"},
        {"SELECT id % 2 odd, MAX(id) FROM t GROUP BY odd ORDER BY SUM(id) DESC", "0 4|1 3"},
        {"SELECT g, e, SUM(id) FROM t WHERE id < 4 GROUP BY g, e WITH ROLLUP",
         "1 z 2|1 a 1|1 NULL 3|2 a 3|2 NULL 3|NULL NULL 6"},
        {"SELECT VAR_POP(id), BIT_AND(id), BIT_XOR(id) FROM t", "1.25 0 4"},
        {"SELECT id FROM t WHERE SUM(id) > 1", "error 1111"},
        {"SELECT SUM(id) n FROM t GROUP BY n", "error 1056"},
        {"SELECT g FROM t GROUP BY g HAVING id > 1", "error 1054"},
        {"SET sql_mode = 'ONLY_FULL_GROUP_BY'; SELECT s FROM t GROUP BY g", "error 1055"},
        {"SELECT s FROM t WHERE id = 1 GROUP BY id", "b"},
        {"SELECT g + 1 FROM t WHERE id < 3 GROUP BY g + 1", "2"},
    });
}

TEST_F(Selecting, JoinsKeepTheRowsThatTheirKindSays) {
    expect({
        {"SELECT t.id, n FROM t JOIN u ON t.g = u.g ORDER BY 1", "1 one|2 one|3 two"},
        {"SELECT t.id, n FROM t LEFT JOIN u ON t.g = u.g AND n <> 'one' ORDER BY 1",
         "1 NULL|2 NULL|3 two|4 NULL"},
        {"SELECT n FROM t RIGHT JOIN u USING (g) WHERE t.id IS NULL", "three"},
        {"SELECT g, t.g FROM t RIGHT JOIN u USING (g) WHERE u.id = 6", "3 NULL"},
        {"SELECT * FROM t NATURAL JOIN u", "1 1 b 1.50 a one"},
        {"SELECT COUNT(*) FROM t, u, t x", "48"},
        {"SELECT u.id, x.id FROM u LEFT JOIN (t JOIN t x ON x.id = t.id + 2) ON t.g = u.g"
         " ORDER BY 1, 2",
         "1 3|1 4|5 NULL|6 NULL"},
        {"SELECT n, c FROM u LEFT JOIN (SELECT g, 7 c FROM t GROUP BY g) x USING (g) ORDER BY u.id",
         "one 7|two 7|three NULL"},
        {"SELECT g FROM t, u", "error 1052"},
        {"SELECT 1 FROM t, t", "error 1066"},
        {"SELECT 1 FROM t, u JOIN t x ON x.id = t.id", "error 1054"},
        {"SELECT * FROM (SELECT id, id FROM t) x", "error 1060"},
    });
}

TEST_F(Selecting, SubqueriesFollowTheLogicOfThreeValues) {
    expect({
        {"SELECT id, (SELECT n FROM u WHERE u.g = t.g) FROM t", "1 one|2 one|3 two|4 NULL"},
        {"SELECT g IN (SELECT g FROM t), g NOT IN (SELECT g FROM t WHERE g > 0) FROM u",
         "1 0|1 0|NULL 1"},
        {"SELECT NULL IN (SELECT g FROM u), NULL IN (SELECT g FROM u WHERE 0)", "NULL 0"},
        {"SELECT g > ALL (SELECT g FROM t), g > ANY (SELECT g FROM t) FROM u", "0 NULL|0 1|NULL 1"},
        {"SELECT (4, 1) IN (SELECT id, g FROM t), (3, 1) IN (SELECT id, g FROM t)", "NULL 0"},
        {"SELECT n FROM u WHERE NOT EXISTS (SELECT 1 FROM t WHERE t.g = u.g)", "three"},
        {"SELECT id FROM t WHERE d = (SELECT MAX(d) FROM t x WHERE x.g = t.g)", "2"},
        {"SELECT g, (SELECT n FROM u WHERE u.g = t.g) FROM t WHERE g > 0 GROUP BY g",
         "1 one|2 two"},
        {"SELECT (SELECT id FROM t)", "error 1242"},
        {"SELECT 1 IN (SELECT id, g FROM t)", "error 1241"},
        {"SELECT (SELECT SUM(t.id) FROM u LIMIT 1) FROM t", "error 1235"},
    });
}

TEST_F(Selecting, QueriesAreCombined) {
    expect({
        {"SELECT 2 UNION SELECT 1.5 UNION SELECT 2 UNION ALL SELECT 2", "2.0|1.5|2.0"},
        {"SELECT g FROM t UNION SELECT g FROM u ORDER BY g DESC LIMIT 2", "3|2"},
        {"SELECT g FROM t INTERSECT SELECT g FROM u", "1|2"},
        {"SELECT g FROM t EXCEPT ALL SELECT g FROM u", "NULL|1"},
        {"WITH a AS (SELECT id FROM t), b (n) AS (SELECT MAX(id) FROM a) SELECT n FROM b", "4"},
        {"WITH RECURSIVE c AS (SELECT 1 n UNION ALL SELECT n + 1 FROM c WHERE n < 100)"
         " SELECT SUM(n) FROM c",
         "5050"},
        {"WITH RECURSIVE c AS (SELECT 0 n UNION SELECT (n + 1) % 3 FROM c) SELECT * FROM c",
         "0|1|2"},
        {"WITH RECURSIVE c AS (SELECT 1 n UNION ALL SELECT n FROM c) SELECT COUNT(*) FROM c",
         "error 3636"},
        {"SELECT 1 UNION SELECT 1, 2", "error 1222"},
        {"CREATE TABLE b (x BINARY(1), y BINARY(2)); SELECT x FROM b UNION SELECT y FROM b",
         "error 1235"},
    });
}

TEST_F(Selecting, WindowFunctionsSeeTheirFrames) {
    expect({
        {"SELECT ROW_NUMBER() OVER (ORDER BY s), RANK() OVER (ORDER BY g),"
         " DENSE_RANK() OVER (ORDER BY g), NTILE(3) OVER (ORDER BY id) FROM t ORDER BY id",
         "3 2 2 1|2 2 2 1|1 4 3 2|4 1 1 3"},
        {"SELECT SUM(id) OVER (ORDER BY g), COUNT(*) OVER (PARTITION BY g),"
         " MIN(d) OVER (ORDER BY id ROWS 1 PRECEDING) FROM t ORDER BY id",
         "7 2 1.50|7 2 1.50|10 1 2.25|4 1 -1.00"},
        {"SELECT LAG(s) OVER w, LEAD(id, 2, 0) OVER w, FIRST_VALUE(s) OVER w FROM t"
         " WINDOW w AS (ORDER BY id) ORDER BY id",
         "NULL 3 b|b 4 b|a 0 b|NULL 0 b"},
        {"SELECT g, SUM(COUNT(*)) OVER (ORDER BY g) FROM t GROUP BY g ORDER BY g",
         "NULL 1|1 3|2 4"},
    });
}

TEST_F(Selecting, QueriesThatNameEachOtherWithoutEndAreRefused) {
    std::string doubling = "WITH c0 AS (SELECT 1 n)";
    for (int i = 1; i <= 40; ++i) {
        doubling += fmt::format(", c{0} AS (SELECT a.n FROM c{1} a, c{1} b)", i, i - 1);
    }
    EXPECT_EQ(errorNumber(doubling + " SELECT * FROM c40"), 1473);
}

TEST_F(Selecting, SubqueriesAndWindowsSeeTheNamesOfItems) {
    expect({
        {"SELECT id x, (SELECT x + 1) FROM t WHERE id < 3 ORDER BY id", "1 2|2 3"},
        {"SELECT EXISTS (SELECT 7 x, (SELECT x) y HAVING y = 7) FROM (SELECT 5 x) o", "1"},
        {"SELECT (SELECT x + 1), id x FROM t", "error 1235"},
        {"SELECT -id x, ROW_NUMBER() OVER (ORDER BY x) FROM t ORDER BY id", "-1 4|-2 3|-3 2|-4 1"},
        {"SELECT -id id, RANK() OVER (ORDER BY id), RANK() OVER (ORDER BY id + 0) FROM t"
         " ORDER BY 1 LIMIT 1",
         "-4 1 4"},
        {"SELECT id % 2 x, SUM(id) OVER (PARTITION BY x + 0) y FROM t ORDER BY -y LIMIT 1", "0 6"},
        {"SELECT g, SUM(id) id, RANK() OVER (ORDER BY id) FROM t GROUP BY g ORDER BY g",
         "NULL 4 3|1 3 1|2 3 1"},
        {"SELECT id % 2 g, COUNT(*) OVER (PARTITION BY g) FROM t ORDER BY id", "1 2|0 2|1 1|0 1"},
        {"SELECT RANK() OVER (ORDER BY g) g FROM t ORDER BY id", "2|2|4|1"},
        {"SELECT id x, SUM(x) OVER () FROM t", "error 1054"},
    });
}

TEST_F(Selecting, ClausesAfterBracketsActOnWhatIsInside) {
    expect({
        {"(SELECT id FROM t) ORDER BY t.s LIMIT 3", "3|2|1"},
        {"(SELECT id FROM t LIMIT 3) ORDER BY s", "error 1054"},
        {"SELECT (SELECT id * 10 k UNION SELECT 99 ORDER BY k + g LIMIT 1) FROM t WHERE id < 4"
         " ORDER BY id",
         "10|20|30"},
        {"SELECT 1 UNION SELECT 2 ORDER BY COUNT(*)", "error 1235"},
    });
}

TEST_F(Selecting, FoundRowsIncludeThoseBeforeTheOffset) {
    expect({
        {"SELECT id FROM t LIMIT 1, 2; SELECT FOUND_ROWS()", "3"},
        {"SELECT id FROM t LIMIT 10, 1; SELECT FOUND_ROWS()", "4"},
        {"SELECT id FROM t; SELECT id FROM t LIMIT 1 INTO @id; SELECT FOUND_ROWS()", "1"},
    });
}

TEST_F(Selecting, WhatOnlyMysqlCanDoIsRefusedAsUnsupported) {
    expect({
        {"SELECT (SELECT 1, 2) = (SELECT 1, 2)", "error 1235"},
        {"SELECT (SELECT 1, 2) IN (SELECT 1, 2)", "error 1235"},
        {"SELECT (1, 2) IN ((SELECT 1, 2), (3, 4))", "error 1235"},
        {"SELECT (SELECT 1) = (SELECT 1), (SELECT 1) IN (SELECT 2)", "1 0"},
        {"SELECT (SELECT 1, 2) = 1", "error 1241"},
        {"SELECT g FROM t GROUP BY g HAVING EXISTS (SELECT 1 FROM u HAVING SUM(t.d) > 1)",
         "error 1235"},
        {"INSERT INTO u SELECT DISTINCT id, g, s FROM t ON DUPLICATE KEY UPDATE n = d",
         "error 1235"},
        {"INSERT INTO u SELECT id, g, s FROM t ON DUPLICATE KEY UPDATE n = (SELECT d)",
         "error 1235"},
    });
}

TEST_F(Selecting, ARecursiveTextIsNoLongerThanItsFirstPartAllows) {
    const auto growingFrom = [](const char* first) {
        return fmt::format("WITH RECURSIVE c (s) AS (SELECT {} UNION ALL SELECT CONCAT(s, 'é')"
                           " FROM c WHERE CHAR_LENGTH(s) < 3) SELECT s FROM c",
                           first);
    };
    EXPECT_EQ(answer(growingFrom("CAST('a' AS CHAR(3))")), "a|aé|aéé");
    EXPECT_EQ(answer(growingFrom("CAST('a' AS CHAR(2))")), "error 1235");
}

} // namespace
} // namespace fernbench::test
