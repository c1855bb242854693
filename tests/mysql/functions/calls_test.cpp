#include "tests/mysql/functions/function_test.h"

#include <set>

namespace fernbench::test {
namespace {

using Calls = FunctionTest;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;

TEST_F(Calls, AWrongNumberOfArgumentsIsAnError) {
    expectAll({
        {"ABS()", "error 1582"},
        {"ABS(1, 2)", "error 1582"},
        {"LEAST(1)", "error 1582"},
        {"CONCAT()", "error 1582"},
        {"ROUND(1, 2, 3)", "error 1582"},
        {"PI(1)", "error 1582"},
        {"NOW(7)", "error 1426"},
    });
}

TEST_F(Calls, AKnownFunctionThatIsMissingIsRefusedByName) {
    for (const std::string name : {"load_file", "get_lock", "json_length", "st_x", "convert_tz"}) {
        const auto answer = answerOf(*session, "SELECT " + name + "('a')");
        ASSERT_EQ(errorNumberOf(answer), 1235) << name;
        EXPECT_THAT(answer.error().message, HasSubstr(name));
    }
    EXPECT_EQ(errorNumber("SELECT no_such_function(1)"), 1305);
}

TEST_F(Calls, WhatWouldGetAnotherAnswerIsRefused) {
    expectAll({
        {"FROM_DAYS(1)", "error 1235"},
        {"STR_TO_DATE('2020', '%Y')", "error 1235"},
        {"STR_TO_DATE('2020-02-30', '%Y-%m-%d')", "error 1235"},
        {"STR_TO_DATE('2020 01 1', '%X %V %w')", "error 1235"},
        {"DATE'0001-01-01' - INTERVAL 1 YEAR", "error 1235"},
        {"TIME'10:00:00' + INTERVAL 1 MONTH", "error 1235"},
        {"ADDTIME('2020-01-31', '1:00:00')", "error 1235"},
        {"EXTRACT(DAY FROM '101010')", "error 1235"},
        {"LEAST(DATE'2020-01-31', 'x')", "error 1235"},
        {"ROUND(TIME'10:00:00.5')", "error 1235"},
        {"ROUND(1.5, 38)", "error 1235"},
        {"FORMAT(1, 2, 'de_DE')", "error 1235"},
        {"REGEXP_REPLACE('a', 'x*', 'y')", "error 1235"},
        {"REGEXP_SUBSTR('a', 'a', 1)", "error 1235"},
    });
}

TEST_F(Calls, AResultLargerThanAPacketIsNull) {
    expectAll({
        {"REPEAT('ab', 18446744073709551615)", "NULL, warning 1301"},
        {"SPACE(67108865)", "NULL, warning 1301"},
        {"LENGTH(SPACE(67108864))", "67108864"},
        {"LPAD('a', 40000000, 'é')", "NULL, warning 1301"},
        {"CONCAT(SPACE(67108864), 'a')", "NULL, warning 1301"},
        {"CONCAT_WS(SPACE(40000000), 1, 2, 3)", "NULL, warning 1301"},
        {"REPLACE(SPACE(10000), ' ', SPACE(10000))", "NULL, warning 1301"},
        {"REGEXP_REPLACE(SPACE(10), ' ', REPEAT('x', 70000000))", "NULL, warning 1301"},
        {"HEX(SPACE(40000000))", "NULL, warning 1301"},
        {"TO_BASE64(SPACE(60000000))", "NULL, warning 1301"},
    });
}

TEST_F(Calls, APatternHasLimitedLengthAndEffort) {
    expectAll({
        {"'a' REGEXP REPEAT('a', 8193)", "error 1139"},
        {"CONCAT(REPEAT('a', 60), 'b') REGEXP '^(a+)+$'", "error 3699"},
        {"REGEXP_LIKE('A', 'a', 'i')", "1"},
        {"REGEXP_LIKE('A', 'a', 'ic')", "0"},
        {"REGEXP_LIKE('A', 'a', 'x')", "error 1210"},
    });
}

TEST_F(Calls, EachRowGetsItsOwnResult) {
    run("CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(20), p VARCHAR(9), e ENUM('z', 'a'));"
        "INSERT INTO t VALUES (1, 'é-b', '^é', 'z'), (2, NULL, 'x', 'a'), (3, 'c', '^é', NULL),"
        "(4, '2020-01-31', '1$', 'a')");
    EXPECT_THAT(rows("SELECT UPPER(LEFT(s, id)), s REGEXP p, IFNULL(e, id), ROUND(e), LEAST(id, 2) "
                     "FROM t"),
                ElementsAre("É 1 z 1 1", "NULL NULL a 2 2", "C 0 3 NULL 2", "2020 1 a 2 2"));
    EXPECT_THAT(rows("SELECT s + INTERVAL id DAY, UNIX_TIMESTAMP(s) FROM t WHERE id = 4"),
                ElementsAre("2020-02-04 1580428800.000000"));
    EXPECT_THAT(rows("SELECT '2020-01-31' + INTERVAL id DAY + INTERVAL 1 HOUR FROM t WHERE id = 4"),
                ElementsAre("2020-02-04 01:00:00"));
}

TEST_F(Calls, AColumnsTextStaysOneBesideLiteralBytes) {
    run("CREATE TABLE t (s VARCHAR(9), b VARBINARY(9)); INSERT INTO t VALUES ('é', 'a')");
    expectAll({
        {"CHAR_LENGTH(CONCAT(s, 0x41)) FROM t", "2"},
        {"CHAR_LENGTH(IFNULL(s, 0x41)) FROM t", "1"},
        {"CHAR_LENGTH(CONCAT(s, b)) FROM t", "3"},
        {"CHAR_LENGTH(CONCAT(s, BINARY 'a')) FROM t", "3"},
        {"CONCAT(s, 0xff) FROM t", "error 1235"},
    });
}

TEST_F(Calls, AComplaintFailsAStrictChange) {
    run("CREATE TABLE t (d DATE)");
    EXPECT_EQ(errorNumber("INSERT INTO t VALUES (DATE'9999-12-31' + INTERVAL 1 DAY)"), 1441);
    EXPECT_EQ(errorNumber("INSERT INTO t VALUES (STR_TO_DATE('x', '%Y'))"), 1411);
    EXPECT_THAT(rows("SELECT * FROM t"), ElementsAre());
}

TEST_F(Calls, ATypeFollowsAParametersValueInEachRun) {
    const std::uint32_t id =
        must(session->prepare("SELECT ROUND(1.255, ?), ? + INTERVAL 1 DAY")).id;
    const auto rowsFor = [&](int decimals, const char* moment) {
        return must(answerOf(*session, id,
                             {{mysql::integerType, Int128{decimals}}, {mysql::textType, moment}}))
            .rows;
    };
    EXPECT_THAT(rowsFor(1, "2020-01-31 10:00:00"), ElementsAre("1.3 2020-02-01 10:00:00"));
    EXPECT_THAT(rowsFor(2, "2020-01-31 10:00:00.5"), ElementsAre("1.26 2020-02-01 10:00:00.5"));
}

TEST_F(Calls, RandomValuesAreNewForEachRow) {
    run("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3)");
    for (const std::string call : {"RAND()", "UUID()", "RAND(7)"}) {
        const Lines values = rows("SELECT " + call + " FROM t");
        EXPECT_EQ(std::set(values.begin(), values.end()).size(), 3U) << call;
    }
    EXPECT_THAT(
        valueOf("UUID()"),
        MatchesRegex("[0-9a-f]{8}-[0-9a-f]{4}-1[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"));

    const std::uint32_t id = must(session->prepare("SELECT RAND(7) FROM t")).id;
    const Lines first = must(answerOf(*session, id, {})).rows;
    EXPECT_EQ(must(answerOf(*session, id, {})).rows, first);
}

TEST_F(Calls, TheTimeStandsStillInAStatement) {
    expectAll({
        {"NOW(6) = UTC_TIMESTAMP(6) + INTERVAL SLEEP(0.002) SECOND", "1"},
        {"TIMESTAMP(CURDATE(), CURTIME(6)) = NOW(6)", "1"},
        {"FROM_UNIXTIME(UNIX_TIMESTAMP()) = CURRENT_TIMESTAMP", "1"},
        {"SLEEP(0.002), SYSDATE(6) > NOW(6)", "0 1"},
        {"LENGTH(NOW()), LENGTH(NOW(3)), LENGTH(CURTIME())", "19 23 8"},
    });
}

TEST_F(Calls, SleepEndsWithItsStatement) {
    run("SET max_execution_time = 1");
    EXPECT_EQ(errorNumber("SELECT SLEEP(1e30)"), 3024);
}

TEST_F(Calls, TheSessionTellsOfItself) {
    EXPECT_EQ(valueOf("DATABASE(), VERSION() = @@version, USER() = CURRENT_USER"), "main 1 1");
    EXPECT_NE(must(answerOf(*connect(), "SELECT CONNECTION_ID()")).rows.at(0),
              valueOf("CONNECTION_ID()"));

    run("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY); INSERT INTO t VALUES (), ()");
    EXPECT_EQ(valueOf("ROW_COUNT(), LAST_INSERT_ID()"), "2 1");
    run("SELECT LAST_INSERT_ID(id + 40) FROM t");
    EXPECT_EQ(valueOf("FOUND_ROWS(), LAST_INSERT_ID()"), "2 42");
}

} // namespace
} // namespace fernbench::test
