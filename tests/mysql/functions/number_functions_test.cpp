#include "tests/mysql/functions/function_test.h"

namespace fernbench::test {
namespace {

using NumberFunctions = FunctionTest;

TEST_F(NumberFunctions, SignsKeepTheArgumentsType) {
    expectAll({
        {"ABS(-5)", "5"},
        {"ABS(-1.50)", "1.50"},
        {"ABS('-1.50')", "1.5"},
        {"ABS(18446744073709551615)", "18446744073709551615"},
        {"ABS(-9223372036854775808)", "error 1690"},
        {"SIGN(-0.5)", "-1"},
        {"SIGN(0)", "0"},
        {"MOD(-7, 3)", "-1"},
        {"MOD(7.5, 2)", "1.5"},
        {"MOD(1, 0)", "NULL, warning 1365"},
    });
}

TEST_F(NumberFunctions, ExactNumbersRoundHalfAwayFromZero) {
    expectAll({
        {"ROUND(2.5)", "3"},
        {"ROUND(-2.5)", "-3"},
        {"ROUND(1.255, 2)", "1.26"},
        {"ROUND(1.25, 5)", "1.25000"},
        {"ROUND(15, -1)", "20"},
        {"ROUND(15, 2)", "15"},
        {"ROUND(99.9, -2)", "100"},
        {"ROUND(1, -100)", "0"},
        {"ROUND(1.25, NULL)", "NULL"},
        {"ROUND(9223372036854775807, -1)", "9223372036854775810"},
        {"ROUND(2 / 3, 8)", "0.66666667"},
        {"ROUND(1.25, RAND() * 0 + 1)", "1.30"},
        {"TRUNCATE(-1.99, 1)", "-1.9"},
        {"TRUNCATE(199, -2)", "100"},
        {"CEILING(1.1)", "2"},
        {"CEIL(-1.9)", "-1"},
        {"FLOOR(-1.1)", "-2"},
        {"FLOOR(1234567890123456789012.5)", "1234567890123456789012"},
    });
}

TEST_F(NumberFunctions, RealsRoundHalfToEvenAndShowTheirDecimals) {
    expectAll({
        {"ROUND(2.5e0)", "2"},
        {"ROUND('3.5')", "4"},
        {"ROUND(1.25e0, 5)", "1.25000"},
        {"ROUND(1234.5e0, -2)", "1200"},
        {"ROUND(1.5e0, 400)", "1.5"},
        {"ROUND(1.5e0, -400)", "0"},
        {"TRUNCATE(1.99e0, 1)", "1.9"},
        {"FLOOR(1e20)", "100000000000000000000"},
        {"CEIL(-0.5e0)", "0"},
        {"PI()", "3.141593"},
    });
}

TEST_F(NumberFunctions, PowersAndLogarithmsAreReals) {
    expectAll({
        {"POW(2, 10)", "1024"},
        {"SQRT(2.25)", "1.5"},
        {"EXP(0)", "1"},
        {"LN(1)", "0"},
        {"LOG(1)", "0"},
        {"LOG(2, 8)", "3"},
        {"LOG2(8)", "3"},
        {"LOG10(1000)", "3"},
        {"SIN(0)", "0"},
        {"COS(0)", "1"},
        {"TAN(0)", "0"},
        {"ROUND(COT(1), 6)", "0.642093"},
        {"ASIN(0)", "0"},
        {"ACOS(1)", "0"},
        {"ROUND(ATAN(1), 6)", "0.785398"},
        {"ROUND(ATAN2(-1, -1), 6)", "-2.356194"},
        {"DEGREES(PI())", "180"},
        {"RADIANS(180)", "3.141592653589793"},
    });
}

TEST_F(NumberFunctions, OutsideTheDomainIsNullAndOutsideTheRangeIsAnError) {
    expectAll({
        {"SQRT(-1)", "NULL"},
        {"ASIN(2)", "NULL"},
        {"LN(0)", "NULL, warning 1365"},
        {"LOG(1, 2)", "NULL, warning 1365"},
        {"EXP(1000)", "error 1690"},
        {"POW(-1, 0.5)", "error 1690"},
        {"COT(0)", "error 1690"},
    });
}

TEST_F(NumberFunctions, NumbersAreWrittenInOtherBases) {
    expectAll({
        {"CONV('ff', 16, 10)", "255"},
        {"CONV(-1, 10, 16)", "FFFFFFFFFFFFFFFF"},
        {"CONV(-1, 10, -16)", "-1"},
        {"CONV('zz', 36, 2)", "10100001111"},
        {"CONV('ffffffffffffffffff', 16, 10)", "18446744073709551615"},
        {"CONV('ffffffffffffffff', -16, 10)", "9223372036854775807"},
        {"CONV('12x', 10, 10)", "12"},
        {"CONV('', 10, 2)", "NULL"},
        {"CONV(1, 37, 2)", "NULL"},
        {"BIN(5)", "101"},
        {"OCT(8)", "10"},
        {"HEX(255)", "FF"},
        {"HEX(-1.5)", "FFFFFFFFFFFFFFFE"},
        {"HEX(1e30)", "FFFFFFFFFFFFFFFF"},
        {"BIT_COUNT(-1)", "64"},
        {"BIT_COUNT(1e19)", "19"},
        {"INET_ATON('1.2.3.4')", "16909060"},
        {"INET_ATON('127.1')", "2130706433"},
        {"INET_ATON('1.256')", "NULL"},
        {"INET_NTOA(16909060)", "1.2.3.4"},
        {"INET_NTOA(-1)", "NULL"},
    });
}

TEST_F(NumberFunctions, FormatPutsCommasAndRounds) {
    expectAll({
        {"FORMAT(1234567.891, 2)", "1,234,567.89"},
        {"FORMAT(-123456, 1)", "-123,456.0"},
        {"FORMAT(999.5, 0)", "1,000"},
        {"FORMAT(1234.5e0, 0)", "1,234"},
        {"FORMAT(-0.001, 2)", "0.00"},
        {"FORMAT(1, -1)", "1"},
        {"FORMAT('1234.567', 4)", "1,234.5670"},
    });
}

TEST_F(NumberFunctions, ASeedGivesMySqlsRandomNumbers) {
    expectAll({
        {"RAND(1)", "0.40540353712197724"},
        {"RAND(-1)", "0.9050373219931845"},
        {"RAND(NULL)", "0.15522042769493574"},
    });
}

} // namespace
} // namespace fernbench::test
