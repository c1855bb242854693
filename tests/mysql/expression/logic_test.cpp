#include "tests/mysql/values/outcome_test.h"

namespace fernbench::test {
namespace {

using MysqlLogic = OutcomeTest;

TEST_F(MysqlLogic, ConditionsHaveThreeValues) {
    expectValues({
        {"1 AND NULL, 0 AND NULL, 2 AND 3", "NULL 0 1"},
        {"1 OR NULL, 0 OR NULL, 0 OR 0", "1 NULL 0"},
        {"1 XOR 2, 1 XOR 0, 1 XOR NULL", "0 1 NULL"},
        {"NOT 2, NOT 0, NOT NULL", "0 1 NULL"},
        {"NULL IS TRUE, NULL IS FALSE, NULL IS UNKNOWN, 2 IS TRUE, 'a' IS NOT NULL", "0 0 1 1 1"},
        {"NOT 0.1, NOT 0.1e0, NOT '0.1', NOT DATE'1970-01-01'", "0 0 0 0"},
        {"NOT 'a'", "1, warning 1292"},
    });
}

TEST_F(MysqlLogic, WhatIsNotNeededIsNotComputed) {
    run("CREATE TABLE t (i BIGINT)");
    run("INSERT INTO t VALUES (9223372036854775807)");
    expectValues(
        {
            {"i < 0 AND i + 1", "0"},
            {"i > 0 OR i + 1", "1"},
            {"i > 0 AND i + 1", "error 1690"},
            {"CASE WHEN i > 0 THEN 1 ELSE 9223372036854775807 + 1 END", "1"},
        },
        "FROM t");
}

TEST_F(MysqlLogic, CaseGivesTheTypeThatAllItsResultsFit) {
    expectValues({
        {"CASE WHEN 0 THEN 1 WHEN NULL THEN 2 END", "NULL"},
        {"CASE 2 WHEN 1 THEN 'a' WHEN '2' THEN 'b' ELSE 'c' END", "b"},
        {"CASE NULL WHEN NULL THEN 1 ELSE 0 END", "0"},
        {"CASE WHEN 1 THEN 1 ELSE 1.50 END", "1.00"},
        {"CASE WHEN 1 THEN 1.50 ELSE 1e0 END", "1.5"},
        {"CASE WHEN 1 THEN 1 / 3 ELSE 'a' END", "0.3333"},
        {"CASE WHEN 1 THEN -1 ELSE 18446744073709551615 END", "-1"},
        {"CASE WHEN 1 THEN DATE'2020-01-02' ELSE TIMESTAMP'2020-01-02 03:04:05.6' END",
         "2020-01-02 00:00:00.0"},
    });
}

} // namespace
} // namespace fernbench::test
