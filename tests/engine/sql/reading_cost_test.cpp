// How much of a table a statement reads, counted in blocks.
#include "tests/support/database_test.h"

namespace fernbench::test {
namespace {

class SqlCost : public DatabaseTest {
protected:
    static constexpr int rowCount = 1200;

    /// `plain` has the rows of `t`, and no index.
    SqlCost() {
        const std::string columns =
            "id INT NOT NULL, shop INT, day DATE, big BIGINT UNSIGNED, amount DECIMAL(30,2), "
            "name VARCHAR(9), size ENUM('s', 'l')";
        create("CREATE TABLE t (" + columns +
               ", PRIMARY KEY (id), KEY (day), KEY (shop, name), KEY (big), KEY (amount), "
               "KEY (size), KEY (name(2)))");
        create("CREATE TABLE plain (" + columns + ")");
        sql(fmt::format(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {}) "
            "INSERT INTO t SELECT i, i % 10, iif(i % 2, NULL, date('2020-01-01', i || ' days')), "
            "iif(i < 100, i, 9223372036854775808 + i), i - 500.25, 'n' || (i * 7 % 1000), "
            "1 + i % 2 FROM n",
            rowCount));
        sql("INSERT INTO plain SELECT * FROM t");
        must(database->store().optimize());
        reopen();
    }

    std::uint64_t blocksFor(const std::string& query) const {
        const auto looks = [this] {
            const ft::Statistics figures = database->store().statistics();
            return figures.cacheHits + figures.cacheMisses;
        };
        const std::uint64_t before = looks();
        sql(query);
        return looks() - before;
    }

    /// `{0}` stands for the table.
    static std::string on(std::string_view table, std::string_view query) {
        return fmt::format(fmt::runtime(query), table);
    }
};

TEST_F(SqlCost, MinAndMaxReadOnlyTheEndsOfAnIndex) {
    const std::uint64_t scan = blocksFor("SELECT count(day) FROM t");
    for (const char* query : {
             "SELECT min(day), max(day) FROM {0}",
             "SELECT min(id), max(big), min(amount), max(amount) FROM {0}",
             "SELECT max(x.id) - min(x.id) AS span, coalesce(min(big), 0) + 1 FROM {0} x",
             "SELECT min(name), max(name) FROM {0} WHERE shop = 3",
             "SELECT min(day), max(day) FROM {0} WHERE (day < '2021/1/1')",
             "SELECT min(id), max(id) FROM {0} WHERE id BETWEEN 10 AND 20 + 5 AND id > 11",
             "SELECT min(id), max(id) FROM {0} WHERE id < 0",
             "SELECT (SELECT max(day) FROM {0}) > (SELECT min(day) FROM {0})",
             "SELECT min(big) FROM {0} UNION ALL SELECT max(amount) FROM {0}",
         }) {
        EXPECT_EQ(sql(on("t", query)), sql(on("plain", query))) << query;
        EXPECT_LT(blocksFor(on("t", query)), scan / 4) << query;
    }
    EXPECT_THAT(sql("SELECT min(day), max(big) FROM t"),
                ElementsAre("2020-01-03 9223372036854777008"));
}

TEST_F(SqlCost, MinAndMaxBesideAnythingElseSeeEveryRow) {
    for (const char* query : {
             "SELECT min(day), count(*) FROM {0}",
             "SELECT max(id), name FROM {0}",
             "SELECT max(id), sum(1) FROM {0}",
             "SELECT max(id) FROM {0} GROUP BY shop",
             "SELECT max(id) FROM {0} HAVING count(*) > 1",
             "SELECT max(id) FROM {0} ORDER BY count(*), shop",
             "SELECT max(id) FILTER (WHERE shop = 1), max(id, 1) IS NULL FROM {0}",
             "SELECT max(id) OVER () FROM {0} LIMIT 2",
             "SELECT min(size), max(size), min(name), max(name) FROM {0}",
             "SELECT max(id), 3 AS three FROM {0} WHERE id < three",
             "SELECT max(id) FROM {0} WHERE id < 5 OR shop = 7",
             "SELECT (SELECT max(o.id) FROM {0}) FROM {0} o WHERE id < 4",
             "WITH {0}(id) AS (VALUES (1), (2)) SELECT min(id), max(id) FROM {0}",
         }) {
        EXPECT_EQ(sql(on("t", query)), sql(on("plain", query))) << query;
    }
}

TEST_F(SqlCost, AJoinLooksUpNoValueThatTheOtherTypeCannotHold) {
    create("CREATE TABLE few (i INT, u BIGINT UNSIGNED, text VARCHAR(30))");
    sql("INSERT INTO few SELECT 10 - id, 9223372036854775808 + id, 'far too long ' || id FROM t "
        "WHERE id <= 30");
    sql("INSERT INTO few VALUES (NULL, 7, 'n7')");
    const std::uint64_t scan = blocksFor("SELECT count(big) FROM t");
    for (const auto& [condition, count] : TextPairs{{"i = big", "9"},
                                                    {"big = i", "9"},
                                                    {"u = id", "1"},
                                                    {"shop = 1 AND name = text", "2"}}) {
        const std::string query = "SELECT count(*) FROM few CROSS JOIN t ON " + condition;
        EXPECT_THAT(sql(query), ElementsAre(count)) << condition;
        EXPECT_LT(blocksFor(query), scan) << condition;
    }
}

TEST_F(SqlCost, ARangeOfOneValueGivesTheOrderOfTheNextColumn) {
    const std::string query =
        "SELECT name, count(*) FROM {0} WHERE shop BETWEEN 3 AND 3 GROUP BY name";
    EXPECT_EQ(sql(on("t", query)), sql(on("plain", query)));
    EXPECT_THAT(sql("EXPLAIN QUERY PLAN " + on("t", query)),
                ElementsAre(HasSubstr("shop, range, covering")));
}

// A unary plus makes an expression of a column, which leaves the sorting to SQLite.
TEST_F(SqlCost, AScanGroupsItsRowsAsSqlitesSortWould) {
    for (const char* query : {
             "SELECT name, count(*), group_concat(id) FROM t GROUP BY {0}name",
             "SELECT day, shop, max(size), sum(amount) FROM plain GROUP BY {0}day, shop",
             "SELECT big, amount FROM t WHERE id BETWEEN 90 AND 110 GROUP BY {0}amount, big",
             "SELECT count(*) FROM plain GROUP BY {0}shop",
             "SELECT count(*) FROM t WHERE id BETWEEN -9 AND -1 GROUP BY {0}shop",
         }) {
        EXPECT_EQ(sql(on("", query)), sql(on("+", query))) << query;
        EXPECT_THAT(sql("EXPLAIN QUERY PLAN " + on("", query)), ElementsAre(HasSubstr(", grouped")))
            << query;
    }
}

class SqlGrouping : public DatabaseTest {};

TEST_F(SqlGrouping, GroupsThatOutgrowMemoryKeepTheirRowsInOrder) {
    useThreads();
    create("CREATE TABLE t (id INT PRIMARY KEY, k INT, body TEXT)");
    sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500) INSERT "
        "INTO t SELECT i, nullif(i % 7 + i / 200, 3), printf('%.*c', 20000 + i, 'x') FROM n");
    const std::string query = "SELECT k, group_concat(id), sum(length(body)) FROM t GROUP BY ";
    EXPECT_THAT(sql("EXPLAIN QUERY PLAN " + query + "k"), ElementsAre(HasSubstr(", grouped")));
    EXPECT_EQ(sql(query + "k"), sql(query + "+k"));
}

} // namespace
} // namespace fernbench::test
