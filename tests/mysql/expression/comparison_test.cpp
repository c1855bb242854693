#include "tests/mysql/values/outcome_test.h"

namespace fernbench::test {
namespace {

using MysqlComparison = OutcomeTest;

TEST_F(MysqlComparison, NumbersCompareExactlyAcrossSignsAndScales) {
    expectValues({
        {"-1 < 18446744073709551615", "1"},
        {"1.50 = 1.5", "1"},
        {"9007199254740993 > 9007199254740992.5", "1"},
        {"9007199254740993 = 9007199254740992e0", "1"},
        {"99999999999999999999999999999999999999 > 0.000001", "1"},
        {"1 <> 2, 2 <= 2, 1 >= 2", "1 1 0"},
        {"ROUND(0.1e0, 1) + 0.2 = 0.3", "1"},
        {"0.1e0 + 0.2 = 0.3", "0"},
    });
}

TEST_F(MysqlComparison, ATextBesideANumberIsOne) {
    expectValues({
        {"10 > '9'", "1"},
        {"'10' > '9'", "0"},
        {"0 = 'x'", "1, warning 1292"},
        {"9007199254740993 = '9007199254740992'", "0"},
        {"0 = '1e-20'", "0"},
        {"1.5 = '1.50'", "1"},
        {"0x41 = 65, 0x41 = 'A'", "1 1"},
    });
}

TEST_F(MysqlComparison, TextsCompareByTheirBytes) {
    expectValues({
        {"'a' = 'A', 'a' = 'a ', 'z' < 'é', '' < 'a'", "0 0 1 1"},
        {"'a' COLLATE utf8mb4_nopad_bin = 'a'", "1"},
        {"CAST('a' AS BINARY) COLLATE utf8mb4_nopad_bin", "error 1253"},
    });
}

TEST_F(MysqlComparison, ANullMakesAComparisonUnknown) {
    expectValues({
        {"NULL = NULL, 1 < NULL", "NULL NULL"},
        {"NULL <=> NULL, 1 <=> NULL, NULL <=> 'a', 1 <=> 1", "1 0 0 1"},
        {"1 BETWEEN NULL AND 2, 3 BETWEEN NULL AND 2", "NULL 0"},
        {"1 IN (1, NULL), 2 IN (1, NULL), NULL IN (1, 2)", "1 NULL NULL"},
        {"'b' NOT IN ('a', NULL), 'b' NOT IN ('a', 'c')", "NULL 1"},
    });
}

TEST_F(MysqlComparison, RowsCompareFromTheLeft) {
    expectValues({
        {"(1, 2) = (1, 2), (1, NULL) = (1, 2), (0, NULL) = (1, 2), (0, NULL) <> (1, 2)",
         "1 NULL 0 1"},
        {"(1, 2) < (1, 3), (1, NULL) < (2, 0), (NULL, 1) < (2, 3), (1, 2) >= (1, 2)", "1 1 NULL 1"},
        {"(1, NULL) <=> (1, NULL)", "1"},
        {"(1, (2, 'a')) = (1, (2, 'a'))", "1"},
        {"(1, 'b') IN ((2, 'a'), (1, 'b'))", "1"},
        {"(1, 2) IN ((2, NULL), (3, 4)), (1, 2) IN ((1, NULL), (3, 4))", "0 NULL"},
        {"(NULL, 2) IN ((1, 1), (3, 4)), (NULL, 2) IN ((1, 2), (3, 4))", "0 NULL"},
        {"(1, 2) = (1, 2, 3)", "error 1241"},
        {"(1, 2) IN ((1, 2), (1, 2, 3))", "error 1241"},
        {"(1, 2) IN ((1, 2), ('a', 2))", "error 1235"},
    });
}

TEST_F(MysqlComparison, InAndBetweenTakeValuesOfAnyType) {
    expectValues({
        {"2 IN (1.5, '2', 3e0), 2.5e0 IN (1, 2.5), 'a' IN ('b', 'a')", "1 1 1"},
        {"'10' BETWEEN '9' AND 11, '10' BETWEEN '9' AND '99'", "1 0"},
        {"'2020-1-2' BETWEEN DATE'2020-01-01' AND '2020-01-03'", "1"},
    });
}

TEST_F(MysqlComparison, AColumnIsComparedWithConstantsThatItCannotHold) {
    run("CREATE TABLE t (i TINYINT, d DECIMAL(38,1))");
    run("INSERT INTO t VALUES (-2, -1.5), (1, 0.1), (2, 9999999999999999999999999999999999999.9), "
        "(NULL, NULL)");
    expectValues(
        {
            {"i = 1.5", "0, 0, 0, NULL"},
            {"i <> 1.5", "1, 1, 1, NULL"},
            {"i < 1.5", "1, 1, 0, NULL"},
            {"i <= -1.5", "1, 0, 0, NULL"},
            {"i > -2.5", "1, 1, 1, NULL"},
            {"i >= 1.5", "0, 0, 1, NULL"},
            {"1.5 > i", "1, 1, 0, NULL"},
            {"i <=> 1.5", "0, 0, 0, 0"},
            {"i < 1000", "1, 1, 1, NULL"},
            {"i > 1.5e0", "0, 0, 1, NULL"},
            {"i >= '-1.5'", "0, 1, 1, NULL"},
            {"i IN (1.5, '2', -2)", "1, 0, 1, NULL"},
            {"i IN (d, 2)", "0, 0, 1, NULL"},
            {"i BETWEEN -1.5 AND 1.5", "0, 1, 0, NULL"},
            {"i < d", "1, 0, 1, NULL"},
            {"d > 0.05", "0, 1, 1, NULL"},
            {"d = '9999999999999999999999999999999999999.9'", "0, 0, 1, NULL"},
            {"d = '9999999999999999999999999999999999999.8'", "0, 0, 0, NULL"},
        },
        "FROM t");
}

TEST_F(MysqlComparison, AConstantBesideADateIsOne) {
    run("CREATE TABLE t (d DATE, m DATETIME(1))");
    run("INSERT INTO t VALUES ('1969-12-31', '1969-12-31 23:59:59.5'), ('2020-02-29', "
        "'2020-02-29')");
    expectValues(
        {
            {"d = '2020-2-29'", "0, 1"},
            {"d = 20200229", "0, 1"},
            {"d = '2020-02-29 00:00:01'", "0, 0"},
            {"d < '1969-12-31 00:00:01'", "1, 0"},
            {"d >= '2020-02-29 00:00:01'", "0, 0"},
            {"d BETWEEN '2020-02-01' AND '2020-02-31'", "0, 1"},
            {"d > '0000-00-00'", "1, 1"},
            {"d > 'x'", "1, 1, warning 1292"},
            {"d IN ('69-12-31', '1969-12-31')", "1, 0"},
            {"d = m", "0, 1"},
            {"m > '1969-12-31 23:59:59.49'", "1, 1"},
            {"m <= DATE'1969-12-31'", "0, 0"},
            {"TIME'1:00:00' = '1:0'", "1, 1"},
        },
        "FROM t");
}

TEST_F(MysqlComparison, AnEnumIsItsNameBesideTextsAndItsPlaceBesideNumbers) {
    run("CREATE TABLE t (e ENUM('b','a'), v VARCHAR(5))");
    run("INSERT INTO t VALUES ('b', 'b'), ('a', 'c')");
    expectValues(
        {
            {"e = 'a'", "0, 1"},
            {"e <> 'c'", "1, 1"},
            {"e < 'b'", "0, 1"},
            {"e = 1", "1, 0"},
            {"e > 1.5", "0, 1"},
            {"e IN ('a', 'c')", "0, 1"},
            {"e = v", "1, 0"},
            {"v = 0x62", "1, 0"},
            {"v = 0xff", "error 1300"},
        },
        "FROM t");
}

TEST_F(MysqlComparison, LikeMatchesCharacters) {
    expectValues({
        {"'abc' LIKE 'a%', 'abc' LIKE '%c', 'abc' LIKE '%b%', 'abc' LIKE 'A%'", "1 1 1 0"},
        {"'é' LIKE '_', BINARY 'é' LIKE '_', 'aéb' LIKE '%__b'", "1 0 1"},
        {"'' LIKE '%', '' LIKE '_', 'a' LIKE 'a%a', 'a ' LIKE 'a'", "1 0 0 0"},
        {"'abab1' LIKE '%ab_', 'axbayc' LIKE '%a_c%'", "1 1"},
        {R"('a%' LIKE 'a\%', 'ab' LIKE 'a\%', 'a\\' LIKE 'a\\')", "1 0 1"},
        {"'a_' LIKE 'a|_' ESCAPE '|', 'ab' LIKE 'a|_' ESCAPE '|'", "1 0"},
        {"1.50 LIKE '1._0'", "1"},
        {"NULL LIKE 'a', 'a' LIKE NULL", "NULL NULL"},
        {"'a' LIKE 'a' ESCAPE 'xy'", "error 1210"},
        {"'a' LIKE 'a' ESCAPE 'é'", "error 1235"},
    });
    run("SET sql_mode = 'NO_BACKSLASH_ESCAPES'");
    expectValues({
        {R"('a%' LIKE 'a\%', 'a\b' LIKE 'a\%')", "1 0"},
        {"'a' LIKE 'a' ESCAPE ''", "error 1210"},
    });
}

} // namespace
} // namespace fernbench::test
