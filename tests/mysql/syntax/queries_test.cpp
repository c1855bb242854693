#include "tests/mysql/syntax/tree_text.h"

namespace fernbench::test {
namespace {

using namespace mysql::syntax;

void expectQueryTrees(const TextPairs& cases) {
    for (const auto& [text, tree] : cases) {
        EXPECT_EQ(queryTree(text), tree) << text;
    }
}

TEST(ParsedQueries, HaveAllTheirClauses) {
    expectQueryTrees({
        {"SELECT DISTINCT SQL_NO_CACHE a x, b AS 'y', d.t.* FROM d.t WHERE c GROUP BY a WITH "
         "ROLLUP "
         "HAVING x ORDER BY a DESC, b ASC LIMIT 1, 2 FOR UPDATE NOWAIT",
         "[distinct a as x b as y d.t.* from d.t where c rollup a having x nowait order a desc b "
         "limit 2 offset 1]"},
        {"SELECT ? FROM DUAL LIMIT ? OFFSET ?", "[select ?0 limit ?1 offset ?2]"},
        {"SELECT a FROM t OFFSET 2 ROWS FETCH NEXT ROW ONLY", "[select a from t limit 1 offset 2]"},
        {"SELECT * FROM t LOCK IN SHARE MODE", "[select * from t lock]"},
        {"SELECT rank, year FROM status", "[select rank year from status]"},
        {"SELECT * FROM t u FORCE INDEX (PRIMARY, k) IGNORE KEY FOR ORDER BY (j)",
         "[select * from t as u use PRIMARY,k ignore j]"},
    });
    EXPECT_THAT(parsedAs<Retrieval>("SELECT 1, 2 INTO @A, @b FROM t").into, ElementsAre("a", "b"));
    EXPECT_THAT(parsedAs<Retrieval>("SELECT 1 FROM t LIMIT 1 INTO @a").into, ElementsAre("a"));
}

TEST(ParsedQueries, JoinsBindTighterThanCommas) {
    expectQueryTrees({
        {"SELECT * FROM a, b JOIN c ON x CROSS JOIN d",
         "[select * from (a join ((b join c on x) join d))]"},
        {"SELECT * FROM a LEFT OUTER JOIN b USING (x, y) NATURAL RIGHT JOIN c STRAIGHT_JOIN d",
         "[select * from (((a left b using x,y) natural right c) straight join d)]"},
        {"SELECT * FROM a LEFT JOIN b JOIN c ON x ON y",
         "[select * from (a left (b join c on x) on y)]"},
        {"SELECT * FROM a JOIN ((b), c)", "[select * from (a join (b join c))]"},
        {"SELECT * FROM (((SELECT 1)) t (x) JOIN b)",
         "[select * from ([select 1] as t of x join b)]"},
        {"SELECT * FROM ((SELECT 1) UNION (SELECT 2)) AS t",
         "[select * from [[select 1] union [select 2]] as t]"},
    });
    EXPECT_EQ(parseErrorNumber("SELECT * FROM a LEFT JOIN b"), 1064);
    EXPECT_EQ(parseErrorNumber("SELECT * FROM (SELECT 1)"), 1248);
    EXPECT_EQ(parseErrorNumber("SELECT * FROM ((SELECT 1))"), 1248);
    EXPECT_EQ(parseErrorNumber("SELECT * FROM ((SELECT 1), b)"), 1248);
}

TEST(ParsedQueries, IntersectBindsTighterThanUnion) {
    expectQueryTrees({
        {"SELECT 1 UNION ALL SELECT 2 INTERSECT SELECT 3 EXCEPT SELECT 4 ORDER BY 1",
         "[[select 1] union all [[select 2] intersect [select 3]] except [select 4] order 1]"},
        {"SELECT 1 INTERSECT SELECT 2 UNION DISTINCT (SELECT 3 LIMIT 1)",
         "[[[select 1] intersect [select 2]] union [select 3 limit 1]]"},
        {"((SELECT 1 LIMIT 5)) LIMIT 2", "[[select 1 limit 5] limit 2]"},
        {"WITH RECURSIVE r (n) AS (SELECT 1) SELECT 2 UNION SELECT 3",
         "[recursive r of n is [select 1] [select 2] union [select 3]]"},
        {"WITH a AS (SELECT 1) (WITH b AS (SELECT 2) SELECT 3)",
         "[a is [select 1] [b is [select 2] select 3]]"},
    });
    EXPECT_EQ(parseErrorNumber("SELECT 1 LIMIT 1 UNION SELECT 2"), 1064);
}

TEST(ParsedQueries, NamedWindowsAreFilledIn) {
    expectQueryTrees({
        {"SELECT SUM(a) OVER (PARTITION BY b ORDER BY c ROWS BETWEEN 2 PRECEDING AND UNBOUNDED "
         "FOLLOWING)",
         "[select (sum() a over b order c rows -2..)]"},
        {"SELECT RANK() OVER V FROM t WINDOW w AS (PARTITION BY a), v AS (w ORDER BY b) "
         "ORDER BY SUM(c) OVER (v ROWS CURRENT ROW)",
         "[select (rank() over a order b range ..0) from t order (sum() c over a order b rows "
         "0..0)]"},
        {"SELECT f() OVER w WINDOW w AS (ORDER BY a) UNION SELECT f() OVER w WINDOW w AS ()",
         "[[select (f() over order a range ..0)] union [select (f() over range ..0)]]"},
    });
    EXPECT_EQ(parseErrorNumber("SELECT (SELECT RANK() OVER w) WINDOW w AS ()"), 3579);
    EXPECT_EQ(parseErrorNumber("SELECT 1 WINDOW w AS (ORDER BY RANK() OVER w)"), 3593);
    EXPECT_EQ(parseErrorNumber("SELECT f() OVER (w ORDER BY a) WINDOW w AS (ORDER BY b)"), 1221);
    EXPECT_EQ(parseErrorNumber("SELECT f() OVER (ROWS 1 FOLLOWING)"), 1221);
}

} // namespace
} // namespace fernbench::test
