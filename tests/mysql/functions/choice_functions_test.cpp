#include "tests/mysql/functions/function_test.h"

namespace fernbench::test {
namespace {

using ChoiceFunctions = FunctionTest;

TEST_F(ChoiceFunctions, ConditionsChooseOneArgumentInTheTypeOfAll) {
    expectAll({
        {"IF(1, 2, 3.50)", "2.00"},
        {"IF(0, 'a', 1)", "1"},
        {"IF(NULL, 1, 2)", "2"},
        {"IF(0.4, 1, 2)", "1"},
        {"IF('0', 1, 2)", "2"},
        {"IFNULL(NULL, 2)", "2"},
        {"IFNULL(1, 2.5)", "1.0"},
        {"COALESCE(NULL, NULL, 'x', 1)", "x"},
        {"COALESCE(NULL)", "NULL"},
        {"COALESCE(DATE'2020-01-31', TIMESTAMP'2020-01-01 00:00:00.5')", "2020-01-31 00:00:00.0"},
        {"NVL2(NULL, 1, 2)", "2"},
        {"NULLIF(1, 1.0)", "NULL"},
        {"NULLIF('1.0', 1)", "NULL"},
        {"NULLIF(1.50, 2)", "1.50"},
        {"NULLIF('a', NULL)", "a"},
        {"ISNULL(NULL)", "1"},
        {"ISNULL(0)", "0"},
    });
}

TEST_F(ChoiceFunctions, WhatIsNotChosenIsNotComputed) {
    expectAll({
        {"IF(1, 5, EXP(1000))", "5"},
        {"COALESCE(5, EXP(1000))", "5"},
        {"ELT(1, 'a', EXP(1000))", "a"},
    });
}

TEST_F(ChoiceFunctions, LeastAndGreatestCompareAsTheirArgumentsAsk) {
    expectAll({
        {"LEAST(3, 1, 2)", "1"},
        {"GREATEST(1, 2.50)", "2.50"},
        {"LEAST(1, NULL)", "NULL"},
        {"LEAST(-1, 18446744073709551615)", "-1"},
        {"GREATEST(-1, 18446744073709551615)", "18446744073709551615"},
        {"LEAST('10', '9')", "10"},
        {"LEAST('10', '9', 20)", "9"},
        {"GREATEST('a', 'B')", "a"},
        {"GREATEST(1.5e0, 1)", "1.5"},
        {"LEAST(DATE'2020-01-01', '2019-1-1')", "2019-01-01"},
        {"GREATEST(TIME'10:00:00', '9:00:00.5')", "10:00:00.0"},
        {"GREATEST(DATE'2020-01-01', TIMESTAMP'2019-01-01 10:00:00')", "2020-01-01 00:00:00"},
    });
}

TEST_F(ChoiceFunctions, PlacesInListsCountFromOne) {
    expectAll({
        {"INTERVAL(5, 1, 5, 7)", "2"},
        {"INTERVAL(NULL, 1)", "-1"},
        {"INTERVAL(5, NULL, 3, 7, 2)", "2"},
        {"INTERVAL(1.5, '1', 2)", "1"},
        {"FIELD('b', 'a', 'B', 'b')", "3"},
        {"FIELD(1, '2', '1.0')", "2"},
        {"FIELD(NULL, NULL)", "0"},
        {"ELT(2, 'a', 5)", "5"},
        {"ELT(0, 'a')", "NULL"},
        {"ELT(2, 'a')", "NULL"},
    });
}

} // namespace
} // namespace fernbench::test
