#include "tests/mysql/values/outcome_test.h"

namespace fernbench::test {
namespace {

using MysqlArithmetic = OutcomeTest;

TEST_F(MysqlArithmetic, IntegersStayWithinTheirSixtyFourBits) {
    expectValues({
        {"2 + 3 * -4", "-10"},
        {"9223372036854775807 + 1", "error 1690"},
        {"-9223372036854775808 - 1", "error 1690"},
        {"9223372036854775808 + 1", "9223372036854775809"},
        {"18446744073709551615 + 1", "error 1690"},
        {"18446744073709551615 + -1", "18446744073709551614"},
        {"CAST(0 AS UNSIGNED) - 1", "error 1690"},
        {"4294967296 * 4294967296", "error 1690"},
        {"18446744073709551615 * 18446744073709551615", "error 1690"},
        {"-9223372036854775808 DIV -1", "error 1690"},
        {"-(-9223372036854775808)", "9223372036854775808"},
        {"-(18446744073709551615)", "-18446744073709551615"},
        {"1 + NULL", "NULL"},
    });
    run("SET sql_mode = 'NO_UNSIGNED_SUBTRACTION'");
    expectValues({
        {"CAST(0 AS UNSIGNED) - 1", "-1"},
    });
}

TEST_F(MysqlArithmetic, DecimalsAreExact) {
    expectValues({
        {"0.1 + 0.2", "0.3"},
        {"1.50 - 2", "-0.50"},
        {"1.5 * 1.25", "1.875"},
        {"9223372036854775807 * 1.0 + 1", "9223372036854775808.0"},
        {"9999999999999999999.9 * 999999999999999999", "9999999999999999989900000000000000000.1"},
        {"99999999999999999999999999999999999999 + 1", "error 1235"},
        {"99999999999999999999 * 99999999999999999999", "error 1235"},
        {"0.1 + 0.2e0", "0.30000000000000004"},
        {"1e308 * 10", "error 1690"},
    });
}

TEST_F(MysqlArithmetic, AQuotientHoldsMoreDecimalsThanItShows) {
    expectValues({
        {"7 / 2", "3.5000"},
        {"-2 / 3", "-0.6667"},
        {"1.00 / 3", "0.333333"},
        {"1 / 3 * 3", "1.0000"},
        {"1 / 3 * 1000000000000", "333333333000.0000"},
        {"1.0 / 3.0 * 100000000000000000", "33333333333333333.30000"},
        {"1 / 3 / 3", "0.11111111"},
        {"1 / 3 + 0e0", "0.333333333"},
        {"1 / 3 = 0.3333", "1"},
        {"1 / 3 IN (0.3333, 1)", "0"},
        {"1000.0000000000 / 3.0000000000", "333.33333333333333"},
        {"18446744073709551615 / 7.00", "2635249153387078802.1429"},
        {"7e0 / 2", "3.5"},
    });
    run("SET div_precision_increment = 12");
    expectValues({
        {"1 / 3", "0.333333333333"},
        {"100.00 * 12.3456 / 7.0001", "176.363194811502692819"},
    });
}

TEST_F(MysqlArithmetic, DivCutsTowardsZeroAndARemainderHasTheSignOfTheDividend) {
    expectValues({
        {"-7 DIV 2", "-3"},
        {"7.5 DIV 0.2", "37"},
        {"0.3e0 DIV 0.1e0", "3"},
        {"'7.9' DIV 2", "3"},
        {"-7 DIV CAST(3 AS UNSIGNED)", "error 1690"},
        {"1e30 DIV 1", "error 1690"},
        {"-7 % 3", "-1"},
        {"7 % -3", "1"},
        {"-7 % CAST(3 AS UNSIGNED)", "-1"},
        {"7.5 % 2", "1.5"},
        {"7e0 % 2.5", "2"},
        {"-9223372036854775808 % -1", "0"},
    });
}

TEST_F(MysqlArithmetic, ADivisionByZeroIsNull) {
    expectValues({
        {"1 / 0", "NULL, warning 1365"},
        {"1 DIV 0", "NULL, warning 1365"},
        {"1.5 DIV 0", "NULL, warning 1365"},
        {"1 % 0.0", "NULL, warning 1365"},
        {"1e0 / 0", "NULL, warning 1365"},
        {"NULL / 0", "NULL"},
    });
    run("SET sql_mode = ''");
    expectValues({
        {"1 / 0", "NULL"},
    });
}

TEST_F(MysqlArithmetic, BitsAreThoseOfAnUnsignedInteger) {
    expectValues({
        {"6 & 3", "2"},
        {"6 | 3", "7"},
        {"6 ^ 3", "5"},
        {"~0", "18446744073709551615"},
        {"-1 | 0", "18446744073709551615"},
        {"1 << 63", "9223372036854775808"},
        {"1 << 64", "0"},
        {"-1 >> 60", "15"},
        {"1 << -1", "0"},
        {"2.5e0 | 0", "3"},
        {"'1.5' | 0", "2"},
        {"1e30 | 0", "18446744073709551615, warning 1916"},
        {"NULL & 1", "NULL"},
    });
}

TEST_F(MysqlArithmetic, ColumnsComputeByTheirTypes) {
    run("CREATE TABLE t (u INT UNSIGNED, b BIGINT, d DECIMAL(6,2), f FLOAT, e ENUM('x','y'))");
    run("INSERT INTO t VALUES (1, -9223372036854775808, 1.5, 0.1, 'y')");
    expectValues(
        {
            {"u - 2", "error 1690"},
            {"-u", "-1"},
            {"-b", "error 1690"},
            {"d * d + u", "3.2500"},
            {"d / u", "1.500000"},
            {"f * 1", "0.10000000149011612"},
            {"e + 0.5", "2.5"},
        },
        "FROM t");
}

} // namespace
} // namespace fernbench::test
