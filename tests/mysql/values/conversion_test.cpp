#include "tests/mysql/values/outcome_test.h"

namespace fernbench::test {
namespace {

using MysqlConversion = OutcomeTest;

TEST_F(MysqlConversion, DoublesAreWrittenWithTheFewestDigitsThatReadBack) {
    expectValues({
        {"1e14", "100000000000000"},
        {"1e15", "1e15"},
        {"1234567890123456.7e0", "1234567890123456.8"},
        {"12345678901234567e0", "1.2345678901234568e16"},
        {"1e-15", "0.000000000000001"},
        {"-1.5e-16", "-1.5e-16"},
        {"-0e0", "0"},
        {"0.1e0 + 0.2e0", "0.30000000000000004"},
        {"CAST(1234567 AS FLOAT)", "1234570"},
        {"CAST(0.1 AS FLOAT)", "0.1"},
        {"CAST(0.1 AS FLOAT) + 0", "0.10000000149011612"},
        {"ROUND(1.25e0, 5)", "1.25000"},
        {"ROUND(1.25e0, 1) / 3", "0.40000"},
    });
}

TEST_F(MysqlConversion, ExactNumbersAndMomentsAreWrittenWithTheirDecimals) {
    expectValues({
        {"-0.050", "-0.050"},
        {"18446744073709551615", "18446744073709551615"},
        {"-99999999999999999999999999999999999.999", "-99999999999999999999999999999999999.999"},
        {"TIMESTAMP'1969-12-31 23:59:59.50'", "1969-12-31 23:59:59.50"},
        {"DATE'0001-01-01'", "0001-01-01"},
        {"TIME'-838:59:59.000001'", "-838:59:59.000001"},
        {"TIME'1:2:3'", "01:02:03"},
    });
}

TEST_F(MysqlConversion, ATextIsTheNumberThatItStartsWith) {
    expectValues({
        {"' 1.5e2' + 0", "150"},
        {"'1x' + 0", "1, warning 1292"},
        {"'1 ' + 0", "1, warning 1292"},
        {"'' + 0", "0, warning 1292"},
        {"'-.5' + 0", "-0.5"},
        {"'1e' + 0", "1, warning 1292"},
        {"'1e999' + 0", "1.7976931348623157e308, warning 1292"},
        {"'1e-999' + 0", "0"},
        {"CAST('1.9' AS SIGNED)", "1, warning 1292"},
        {"CAST('12.345e1' AS DECIMAL(5,1))", "123.5"},
        {"CAST('-0.05' AS DECIMAL(5,1))", "-0.1"},
    });
}

TEST_F(MysqlConversion, DecimalsRoundAwayFromZeroAndDoublesToEven) {
    expectValues({
        {"CAST(2.5 AS SIGNED)", "3"},
        {"CAST(-2.5 AS SIGNED)", "-3"},
        {"CAST(2.5e0 AS SIGNED)", "2"},
        {"CAST(1.005e0 AS DECIMAL(5,2))", "1.01"},
        {"CAST(9.5 AS DECIMAL)", "10"},
    });
}

TEST_F(MysqlConversion, ACastKeepsBitsOrStopsAtTheEndOfItsType) {
    expectValues({
        {"CAST(18446744073709551615 AS SIGNED)", "-1"},
        {"CAST(-1.5 AS UNSIGNED)", "0, warning 1916"},
        {"CAST(99999999999999999999 AS SIGNED)", "9223372036854775807, warning 1916"},
        {"CAST(1000 AS DECIMAL(3,1))", "99.9, warning 1264"},
        {"CAST(-1e30 AS DECIMAL(3,1))", "-99.9, warning 1264"},
        {"CAST(1e300 AS FLOAT)", "3.40282e38, warning 1264"},
        {"CAST('aéc' AS CHAR(2))", "aé, warning 1292"},
        {"HEX(CAST('a' AS BINARY(3)))", "610000"},
        {"CAST(0x61ff AS CHAR)", "a?, warning 1300"},
        {"CAST(NULL AS DATE)", "NULL"},
    });
}

TEST_F(MysqlConversion, MomentsAndHexadecimalLiteralsAreNumbersBesideNumbers) {
    expectValues({
        {"DATE'2020-01-02' + 0", "20200102"},
        {"TIMESTAMP'2020-01-02 03:04:05.6' + 0", "20200102030405.6"},
        {"TIME'-1:02:03' * 1", "-10203"},
        {"0x41 + 0", "65"},
        {"0x41 / 2", "32.5000"},
        {"CAST(0x41 AS CHAR)", "A"},
    });
}

TEST_F(MysqlConversion, DatesAreReadInEverySpelling) {
    expectValues({
        {"CAST('2020-1-2' AS DATETIME(2))", "2020-01-02 00:00:00.00"},
        {"CAST('20-01-02 3' AS DATETIME(2))", "2020-01-02 03:00:00.00"},
        {"CAST('70/1/2' AS DATETIME(2))", "1970-01-02 00:00:00.00"},
        {"CAST('2020/01/02 3.4.5.6789' AS DATETIME(2))", "2020-01-02 03:04:05.67"},
        {"CAST('2020-01-02T03:04' AS DATETIME(2))", "2020-01-02 03:04:00.00"},
        {"CAST('20200102T030405' AS DATETIME(2))", "2020-01-02 03:04:05.00"},
        {"CAST('200102' AS DATETIME(2))", "2020-01-02 00:00:00.00"},
        {"CAST('2001021112' AS DATETIME(2))", "2020-01-02 11:12:00.00"},
        {"CAST('2020-01-02x' AS DATETIME(2))", "2020-01-02 00:00:00.00, warning 1292"},
        {"CAST('2020-01-02 03:04:05+01:00' AS DATETIME(2))",
         "2020-01-02 03:04:05.00, warning 1292"},
        {"CAST('2020-02-29' AS DATETIME(2))", "2020-02-29 00:00:00.00"},
        {"CAST('2021-02-29' AS DATETIME(2))", "NULL, warning 1292"},
        {"CAST('2020-01-02 24:00' AS DATETIME(2))", "NULL, warning 1292"},
        {"CAST('x' AS DATETIME(2))", "NULL, warning 1292"},
        {"CAST(102 AS DATETIME(2))", "2000-01-02 00:00:00.00"},
        {"CAST(20200102 AS DATETIME(2))", "2020-01-02 00:00:00.00"},
        {"CAST(20200102030405.678 AS DATETIME(2))", "2020-01-02 03:04:05.67"},
        {"CAST(5 AS DATETIME(2))", "NULL, warning 1292"},
        {"CAST(TIMESTAMP'1969-12-31 23:59:59.999' AS DATETIME(2))", "1969-12-31 23:59:59.99"},
    });
}

TEST_F(MysqlConversion, TimesAreReadInEverySpelling) {
    expectValues({
        {"CAST('1 2:3' AS TIME(1))", "26:03:00.0"},
        {"CAST('12' AS TIME(1))", "00:00:12.0"},
        {"CAST('1234' AS TIME(1))", "00:12:34.0"},
        {"CAST('-1:2' AS TIME(1))", "-01:02:00.0"},
        {"CAST('1:2:3.99' AS TIME(1))", "01:02:03.9"},
        {"CAST('900:00:00' AS TIME(1))", "838:59:59.9, warning 1292"},
        {"CAST('1:60' AS TIME(1))", "NULL, warning 1292"},
        {"CAST('2020-01-02 3:4:5' AS TIME(1))", "03:04:05.0"},
        {"CAST('12x' AS TIME(1))", "00:00:12.0, warning 1292"},
        {"CAST('1e2' AS TIME(1))", "NULL, warning 1292"},
        {"CAST('' AS TIME(1))", "NULL, warning 1292"},
        {"CAST(1.5 AS TIME(1))", "00:00:01.5"},
        {"CAST(-10203 AS TIME(1))", "-01:02:03.0"},
        {"CAST(61 AS TIME(1))", "NULL, warning 1292"},
        {"CAST(20200102030405 AS TIME(1))", "03:04:05.0"},
        {"CAST(DATE'2020-01-02' AS TIME(1))", "00:00:00.0"},
    });
}

TEST_F(MysqlConversion, WhatNoValueCanHoldIsRefused) {
    expectValues({
        {"CAST('0000-00-00' AS DATE)", "error 1235"},
        {"CAST('2020-00-01' AS DATE)", "error 1235"},
        {"CAST(TIME'1:00:00' AS DATETIME)", "error 1235"},
        {"'a' COLLATE utf8mb4_general_ci", "error 1235"},
    });
}

} // namespace
} // namespace fernbench::test
