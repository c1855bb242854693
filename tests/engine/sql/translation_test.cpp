// Types that SQLite does not have, wherever they stand in a statement.
#include "engine/base/text.h"
#include "tests/support/database_test.h"

#include <array>

namespace fernbench::test {
namespace {

class SqlTypes : public DatabaseTest {
protected:
    SqlTypes() {
        create(
            "CREATE TABLE things (id BIGINT UNSIGNED PRIMARY KEY, ts DATETIME NOT NULL, code "
            "VARBINARY(8), size ENUM('small','medium','large'), amount DECIMAL(30,10), day DATE, "
            "price DECIMAL(9,2), n INT, name CHAR(4), KEY by_ts (ts), KEY by_code (code), KEY "
            "by_amount (amount), KEY by_price (price), KEY by_day (day))");
        sql("INSERT INTO things VALUES "
            "(1, '2020-01-15 08:00:00', 'ab', 'large', 1.5, '2020-01-02', 0.07, 10, 'ab  '),"
            "(2, '2020-09-01 12:30:00', 'cd', 'small', -2.5, '2021-03-04', 0.1, 9, '010'),"
            "(3, '2021-03-10 00:00:00', x'ff00', 'medium', 10, '2021-03-10', 0.2, 1, NULL)");
    }

    /// The rows with commas between them, or else the error.
    std::string answer(const std::string& statement) const {
        const Result<Lines> lines = linesOf(*database, statement);
        return lines ? join(*lines, ", ") : lines.error().message;
    }

    void expectAnswers(const TextPairs& pairs) const {
        for (const auto& [statement, expected] : pairs) {
            EXPECT_EQ(answer(statement), expected) << statement;
        }
    }

    void expectIds(const TextPairs& pairs) const {
        for (const auto& [condition, expected] : pairs) {
            EXPECT_EQ(answer("SELECT id FROM things WHERE " + condition + " ORDER BY id"), expected)
                << condition;
        }
    }
};

TEST_F(SqlTypes, ADateIsReadInEachSpellingOfAServer) {
    for (const std::string moment :
         {"'2020-09-01T12:30:00Z'", "'2020/9/1 12:30'", "'20.09.01 12.30.00'", "20200901123000",
          "'200901123000'", "'20200901T123000'", "' 2020-09-01  12:30:00.000 '",
          "'2020-09-01 14:00:00+01:30'", "'2020-08-31T23:30-13:00'", "'2020/09/01 ' || '12:30'"}) {
        expectIds({{"ts = " + moment, "2"},
                   {moment + " > ts", "1"},
                   {"+ts IN (" + moment + ", 210310)", "2, 3"},
                   {"(SELECT max(ts) FROM things t WHERE t.id = things.id) > " + moment, "3"},
                   {"(n, ts) = (9, " + moment + ")", "2"},
                   {"ts IN (SELECT " + moment + ")", "2"},
                   {"CASE ts WHEN " + moment + " THEN 1 END", "2"}});
    }
    expectIds({{"day BETWEEN '2021/01/01' AND '2021/12/31'", "2, 3"},
               {"day BETWEEN '2020-02-29' AND '2021-03-09 23:59'", "2"},
               {"day > '0000-00-00'", "1, 2, 3"},
               {"day = ts", "3"},
               {"date('2021-02-29') IS NULL", "1, 2, 3"},
               {"date(ts) = '2020/1/15'", "1"},
               {"CAST(ts AS DATE) = '2020-01-15'", "1"},
               {"day = date('2021/3/5', '-1 day')", "2"},
               {"time(ts) > '9:00'", "2"},
               {"time(ts) BETWEEN '9:00' AND '24:00'", "2"}});
    sql("UPDATE things SET ts = '2022/2/3 4:05', day = 20220203 WHERE id = 1");
    EXPECT_EQ(answer("SELECT ts, day FROM things WHERE id = 1"), "2022-02-03 04:05:00 2022-02-03");
    sql("DELETE FROM things WHERE ts < '2020-10-01T00:00:00Z'");
    expectIds({{"1", "1, 3"}});
}

TEST_F(SqlTypes, WhatCannotBeComparedIsAnErrorAndChangesNothing) {
    const Lines before = rows("things");
    for (const auto& [condition, cause] :
         TextPairs{{"ts < 'yesterday'", "'yesterday' is not a valid date"},
                   {"ts < '06/01/2020'", "not a valid date"},
                   {"ts < '2020-13-01'", "not a valid date"},
                   {"day < '2020-02-30'", "no such day"},
                   {"ts < '2021-02-29 10:00+01:00'", "no such day"},
                   {"day IN (20200102, 20200431)", "no such day"},
                   {"day > '2020-00-10'", "no such day"},
                   {"day < '2020-06-' || '00'", "no such day"},
                   {"day < date('2020-02-30')", "no such day"},
                   {"day < CAST('2020-02-30' AS DATE)", "no such day"},
                   {"ts < '2020-06'", "not a valid date"},
                   {"ts < '2020-06-01 10:00 PM'", "not a valid date"},
                   {"ts > '10:00:00'", "not a valid date"},
                   {"ts > ''", "not a valid date"},
                   {"day > 2020-06-01", "'2013' is not a valid date"},
                   {"id = 1 OR day < name", "'010' is not a valid date"},
                   {"ts - 1 > 0", "not a number"},
                   {"n * 922337203685477581 % 2 = 0", "out of range for BIGINT"},
                   {"n < 'many'", "'many' is not a valid number"},
                   {"name = 0", "'ab' is not a valid number"},
                   {"amount * 99999999999999999999999999999999999999 > 0", "more than 38 digits"},
                   {"id IN (SELECT id FROM things JOIN (SELECT day AS ts FROM things) USING (ts))",
                    "join with ON"}}) {
        EXPECT_THAT(answer("DELETE FROM things WHERE " + condition), HasSubstr(cause)) << condition;
    }
    EXPECT_EQ(rows("things"), before);
}

TEST_F(SqlTypes, BytesCompareWithTextsAndTextsWithNumbers) {
    expectIds({{"code = 'ab'", "1"},
               {"code IN ('cd', 0xFF00)", "2, 3"},
               {"code > 'b'", "2, 3"},
               {"code LIKE 'a%'", "1"},
               {"code LIKE '__'", "1, 2, 3"},
               {"code = name", "1"},
               {"name = x'6162'", "1"},
               {"name = 'ab'", "1"},
               {"name = 10", "2"},
               {"name IN (10, 'ab')", "1, 2"},
               {"name IN (5, '10')", ""},
               {"name NOT IN (10, 'cd')", "1"},
               {"name NOT IN (10, 'cd', NULL)", ""},
               {"size IN (1, 'large')", "1, 2"},
               {"substr(code, 2) = x'00' AND substr(substr(code, 9), 1) = ''", "3"},
               {"n + 0 > '9'", "1"}});
}

TEST_F(SqlTypes, AnEnumSortsByItsPlaceAndComparesAsText) {
    for (const char* query :
         {"SELECT size FROM things ORDER BY size", "SELECT DISTINCT size FROM things ORDER BY 1",
          "SELECT size AS id FROM things ORDER BY id",
          "SELECT * FROM (SELECT size FROM things) ORDER BY 1",
          "WITH t(s) AS (SELECT size FROM things) SELECT s FROM t GROUP BY s ORDER BY t.s"}) {
        EXPECT_EQ(answer(query), "small, medium, large") << query;
    }
    expectIds({{"size < 'medium'", "1"}, {"size < 2", "2"}, {"size + 0 = 3", "1"}});
    expectAnswers({{"SELECT rank() OVER (ORDER BY size) FROM things ORDER BY id", "3, 1, 2"},
                   {"SELECT min(size) FROM things", "large"},
                   {"UPDATE things SET size = 2, n = size WHERE id = 1", ""},
                   {"SELECT size, n FROM things WHERE id = 1", "medium 3"}});
}

TEST_F(SqlTypes, DecimalsKeepAllTheirDigits) {
    expectAnswers(
        {{"UPDATE things SET amount = 123456789.0123456789 WHERE id = 1", ""},
         {"SELECT amount FROM things ORDER BY amount", "-2.5, 10, 123456789.0123456789"},
         {"UPDATE things SET amount = -amount * 2 + 0.00000000005 WHERE id = 1", ""},
         {"SELECT min(amount), max(amount), sum(amount) FROM things",
          "-246913578.0246913578 10 -246913570.5246913578"},
         {"UPDATE things SET amount = amount / -2 WHERE id = 1", ""},
         {"SELECT amount, round(amount, 8) FROM things WHERE id = 1",
          "123456789.0123456789 123456789.01234568"},
         {"SELECT sum(price), sum(price) = 0.37, 0.1 + 0.2 FROM things", "0.37 1 0.3"},
         {"SELECT sum(amount) OVER (ORDER BY id ROWS 1 PRECEDING) FROM things",
          "123456789.0123456789, 123456786.5123456789, 7.5"},
         {"SELECT price || '', CAST(n AS DECIMAL(5,1)) / 2 FROM things WHERE id = 2", "0.10 4.5"}});
    expectIds({{"amount = 123456789.0123456789", "1"},
               {"amount = 123456789.0123456788", ""},
               {"price = 0.06 + 0.01", "1"},
               {"price < 0.10000000000000000001", "1, 2"},
               {"amount = n + 9", "3"}});
    EXPECT_THAT(answer("UPDATE things SET amount = 1.234567890123456789e8"),
                HasSubstr("lost digits"));
}

TEST_F(SqlTypes, UnsignedNumbersStayNumbersThroughSubqueries) {
    sql("INSERT INTO things (id, ts) VALUES (10, 200101), (18446744073709551615, 200101), "
        "(9223372036854775808, 200101)");
    expectAnswers(
        {{"WITH t AS (SELECT id FROM things) SELECT a.id FROM t a JOIN t b ON a.id = b.id GROUP BY "
          "a.id HAVING max(b.id) < 3",
          "1, 2"},
         {"SELECT n FROM things WHERE n > 5 UNION SELECT id FROM things WHERE id > 9 ORDER BY n",
          "9, 10, 9223372036854775808, 18446744073709551615"},
         {"SELECT max(id - 1), sum(id), max(id & 6) FROM (SELECT id FROM things LIMIT 9)",
          "18446744073709551614 27670116110564327439 6"},
         {"SELECT count(*) FROM things WHERE coalesce(id, 0) > 9999999999999999999", "1"},
         {"SELECT count(*) FROM things a JOIN things b ON a.id = b.amount", "1"},
         {"SELECT -9223372036854775808 + 1, 9007199254740993 = 9007199254740992 + 0.5",
          "-9223372036854775807 0"},
         {"SELECT CAST(-1 AS UNSIGNED), 0xFFFFFFFFFFFFFFFF",
          "18446744073709551615 18446744073709551615"}});
}

TEST_F(SqlTypes, AConvertedValueStillUsesTheIndex) {
    for (const auto& [condition, index] : TextPairs{{"ts BETWEEN '2020/6/1' AND 210101", "by_ts"},
                                                    {"day = date('now')", "by_day"},
                                                    {"code = 'ab'", "by_code"},
                                                    {"amount IN (1, 2.5)", "by_amount"},
                                                    {"price = 0.06 + 0.01", "by_price"},
                                                    {"id = 18446744073709551615 - 1", "PRIMARY"}}) {
        EXPECT_THAT(answer("EXPLAIN QUERY PLAN SELECT * FROM things WHERE " + condition),
                    HasSubstr(index + ", range"));
    }
}

TEST_F(SqlTypes, AJoinOfTwoTypesUsesTheIndexOfEitherSide) {
    for (const auto& [condition, index, pairs] :
         {std::array{"a.day = b.ts", "by_ts", "3 3"}, std::array{"a.ts = b.day", "by_day", "3 3"},
          std::array{"a.day <= b.ts AND b.ts <= a.day", "by_ts", "3 3"},
          std::array{"b.id = a.amount", "PRIMARY", "1 1"},
          std::array{"b.amount = a.n", "by_amount", "1 3, 3 1"}}) {
        sql("UPDATE things SET amount = 1 WHERE id = 1");
        const std::string query = fmt::format(
            "SELECT a.id, b.id FROM things a CROSS JOIN things b ON {} ORDER BY a.id", condition);
        EXPECT_EQ(answer(query), pairs) << condition;
        EXPECT_THAT(answer("EXPLAIN QUERY PLAN " + query),
                    HasSubstr(std::string(index) + ", range"))
            << condition;
    }
}

TEST_F(SqlTypes, UsingConvertsItsColumns) {
    const std::string with =
        "WITH RECURSIVE days(day) AS (SELECT '2021/3/3' UNION ALL SELECT date(day, '+1 day') FROM "
        "days WHERE day <> '2021-03-05'), few AS (SELECT n, day, id FROM things) ";
    expectAnswers(
        {{with + "SELECT day, count(id) FROM days LEFT JOIN things USING (day) GROUP BY day",
          "2021-03-04 1, 2021-03-05 0, 2021/3/3 0"},
         {with + "SELECT * FROM days JOIN few USING (day) ORDER BY day", "2021-03-04 9 2"},
         {with + "SELECT day FROM (SELECT * FROM few JOIN days USING (day) JOIN things USING (day, "
                 "n)) WHERE day = '2021.3.4'",
          "2021-03-04"},
         {"SELECT ts, n FROM things JOIN (SELECT day AS ts, n FROM things) t USING (ts, n)",
          "2021-03-10 00:00:00 1"}});
    EXPECT_THAT(answer(with + "SELECT day FROM few RIGHT JOIN days USING (day)"),
                HasSubstr("join with ON"));
}

TEST_F(SqlTypes, ARecursiveMemberIsConvertedWhereItStands) {
    const auto after = [&](const std::string& member) {
        return answer("WITH RECURSIVE o AS (SELECT id, price FROM things), t(id, x) AS (SELECT id, "
                      "sum(price) FROM o WHERE id = 1 UNION ALL " +
                      member + ") SELECT * FROM t ORDER BY x DESC");
    };
    for (const std::string member :
         {"SELECT DISTINCT o.id, o.price FROM o JOIN t ON o.id = t.id + 1",
          "SELECT o.* FROM o JOIN t ON o.id = t.id + 1",
          "SELECT DISTINCT o.id AS k, price FROM t, o WHERE k = t.id + 1"}) {
        EXPECT_EQ(after(member), "3 0.2, 2 0.1, 1 0.07") << member;
    }
    EXPECT_THAT(after("SELECT o.id, price AS p FROM o, t WHERE o.id = t.id + 1 AND p > 0"),
                HasSubstr("repeat their expressions"));
}

TEST_F(SqlTypes, AllOfSqlitesGrammarIsTranslated) {
    std::string longSum = "price";
    for (int i = 1; i < 200; ++i) {
        longSum += " + price";
    }
    expectAnswers(
        {{"SELECT " + longSum + " FROM things WHERE id = 1", "14"},
         {"SELECT (price+price)*2-(1-price),-(-price)FROM[things]WHERE(id)=1;--", "-0.65 0.07"},
         {R"(SELECT "price*2" FROM (SELECT price*2 FROM things) ORDER BY 1 LIMIT 1 OFFSET 1)",
          "0.2"},
         {"SELECT price * 2 FROM things UNION SELECT 1 ORDER BY price * 2 DESC LIMIT 2", "1, 0.4"},
         {"SELECT n AS x FROM things WHERE x > 9 UNION ALL SELECT * FROM (VALUES (0.5), (2))",
          "10, 0.5, 2"},
         {"WITH RECURSIVE r(i, x, y) AS (SELECT 1, 0, 100 UNION ALL SELECT i + 1, x + 0.1, y * 1.5 "
          "FROM r WHERE i < 4) SELECT max(x), max(y) FROM r",
          "0.3 337.5"},
         {"WITH a AS NOT MATERIALIZED (SELECT * FROM b), b AS (SELECT id FROM things) SELECT "
          "count(*) FILTER (WHERE id NOT IN a OR id IS NOT DISTINCT FROM '2') FROM main.things",
          "1"},
         {"SELECT * FROM (SELECT id, amount FROM things) NATURAL LEFT JOIN (things a JOIN things b "
          "USING (id)) WHERE 0",
          ""},
         {"SELECT sum(n) OVER w FROM things NOT INDEXED WINDOW w AS (ORDER BY amount RANGE 4 "
          "PRECEDING) ORDER BY amount DESC NULLS LAST",
          "1, 19, 9"},
         {"SELECT nullif(amount, 1.5), nullif(n, 10.0000000000000000001), amount IS TRUE, n NOT "
          "NULL "
          "FROM things WHERE id = 1",
          "NULL 10 1 1"},
         {"SELECT CASE WHEN amount + 0 > 0 THEN '10' ELSE '9' END FROM things ORDER BY 1",
          "10, 10, 9"},
         {"SELECT id FROM things WHERE name = 'AB' COLLATE NOCASE AND '{\"a\":1}' ->> 'a' = id",
          "1"},
         {"UPDATE things AS t SET (n, price) = (SELECT o.amount, o.amount / 3) FROM things o WHERE "
          "o.id = t.id + 1",
          ""},
         {"SELECT n, price FROM things ORDER BY id", "-3 -0.83, 10 3.33, 1 0.2"}});
}

TEST_F(SqlTypes, AChainOfQueriesThatWouldExhaustTheStackIsRefused) {
    const auto chain = [](int length) {
        std::string text = "WITH t0 AS (SELECT max(id) FROM things)";
        for (int i = 0; i < length; ++i) {
            text += fmt::format(", t{} AS (SELECT * FROM t{})", i + 1, i);
        }
        return text + fmt::format(" SELECT * FROM t{}", length);
    };
    EXPECT_EQ(answer(chain(300)), "3");
    EXPECT_THAT(answer(chain(500)), HasSubstr("within each other"));
}

TEST_F(SqlTypes, ColumnsKeepTheNamesThatTheStatementGaveThem) {
    Lines names;
    must(sql::Session(*database).execute("SELECT sum(amount), ID, price*2 AS p FROM things",
                                         {.columns = [&](const Lines& given) {
                                             names = given;
                                             return Status();
                                         }}));
    EXPECT_THAT(names, ElementsAre("sum(amount)", "id", "p"));
}

} // namespace
} // namespace fernbench::test
