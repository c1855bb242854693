#include "tests/mysql/values/outcome_test.h"

namespace fernbench::test {
namespace {

using MysqlStoring = OutcomeTest;

TEST_F(MysqlStoring, NumbersAreRoundedAndMustBeInRange) {
    expectStored("TINYINT", {
                                {"127", "127"},
                                {"-128", "-128"},
                                {"128", "error 1264"},
                                {"-129", "error 1264"},
                                {"2.5", "3"},
                                {"2.5e0", "2"},
                                {"127.5", "error 1264"},
                                {"NULL", "NULL"},
                                {"0x10", "16"},
                            });
    expectStored("BIGINT UNSIGNED", {
                                        {"18446744073709551615", "18446744073709551615"},
                                        {"18446744073709551616", "error 1264"},
                                        {"-1", "error 1264"},
                                        {"-0.4", "error 1264"},
                                        {"-0.4e0", "0"},
                                        {"1e19", "10000000000000000000"},
                                    });
    expectStored("DECIMAL(5,2)", {
                                     {"1", "1.00"},
                                     {"1.235", "1.24, warning 1265"},
                                     {"-1.234e0", "-1.23, warning 1265"},
                                     {"999.995", "error 1264"},
                                     {"2 / 3", "0.67, warning 1265"},
                                     {"1e300", "error 1264"},
                                 });
    expectStored("FLOAT", {
                              {"0.1", "0.1"},
                              {"1e39", "error 1264"},
                              {"16777217", "16777200"},
                          });
}

TEST_F(MysqlStoring, ATextMustBeANumberToBeStoredAsOne) {
    expectStored("INT", {
                            {"'1.5'", "2"},
                            {"'1e2'", "100"},
                            {"' 1'", "1"},
                            {"'1 '", "1, warning 1265"},
                            {"'1x'", "error 1265"},
                            {"'x'", "error 1366"},
                            {"''", "error 1366"},
                            {"'99999999999'", "error 1264"},
                            {"'1x' + 0", "error 1292"},
                            {"1 / 0", "error 1365"},
                        });
    expectStored("DECIMAL(5,2)", {
                                     {"'1.235'", "1.24, warning 1265"},
                                     {"'1x'", "error 1265"},
                                     {"'x'", "error 1366"},
                                     {"'1e3'", "error 1264"},
                                 });
    expectStored("DOUBLE", {
                               {"'1e-3'", "0.001"},
                               {"'1x'", "error 1265"},
                               {"'x'", "error 1366"},
                               {"'1e999'", "error 1264"},
                           });
}

TEST_F(MysqlStoring, OnlySpacesAreCutOffAText) {
    expectStored("VARCHAR(3)", {
                                   {"'ééé'", "ééé"},
                                   {"'abcd'", "error 1406"},
                                   {"'a '", "a "},
                                   {"'ab   '", "ab , warning 1265"},
                                   {"123", "123"},
                                   {"1.25", "error 1406"},
                                   {"0xc3a9", "é"},
                                   {"0xff", "error 1366"},
                                   {"1.2345e0", "error 1235"},
                               });
    expectStored("CHAR(3)", {
                                {"'a    '", "a"},
                            });
    expectStored("VARBINARY(2)", {
                                     {"'é'", "é"},
                                     {"'ab '", "error 1406"},
                                 });
    expectStored("VARCHAR(30)", {
                                    {"1 / 3", "0.333333333"},
                                    {"1e15", "1e15"},
                                    {"TIMESTAMP'2020-01-02 03:04:05.6'", "2020-01-02 03:04:05.6"},
                                });
}

TEST_F(MysqlStoring, ADateMustExist) {
    expectStored("DATE", {
                             {"'2020-1-2'", "2020-01-02"},
                             {"20200102", "2020-01-02"},
                             {"'2020-01-02 03:04:05'", "2020-01-02, warning 1265"},
                             {"'2021-02-29'", "error 1292"},
                             {"'2020-01-02x'", "error 1292"},
                             {"5", "error 1292"},
                             {"'0000-00-00'", "error 1235"},
                         });
    expectStored("DATETIME(1)", {
                                    {"'2020-01-02 03:04:05.99'", "2020-01-02 03:04:05.9"},
                                    {"DATE'2020-01-02'", "2020-01-02 00:00:00.0"},
                                });
    expectStored("TIMESTAMP NULL", {
                                       {"'2038-01-19 03:14:07'", "2038-01-19 03:14:07"},
                                       {"'2038-01-19 03:14:08'", "error 1292"},
                                       {"'1969-12-31'", "error 1292"},
                                   });
}

TEST_F(MysqlStoring, AnEnumTakesANameOrAPlace) {
    expectStored("ENUM('b','a','1')", {
                                          {"'a'", "a"},
                                          {"'a '", "a"},
                                          {"'A'", "error 1265"},
                                          {"'1'", "1"},
                                          {"'2'", "a"},
                                          {"1", "b"},
                                          {"1.6", "b"},
                                          {"0", "error 1265"},
                                          {"4", "error 1265"},
                                          {"''", "error 1265"},
                                      });
}

TEST_F(MysqlStoring, JsonMustBeValid) {
    expectStored("JSON", {
                             {R"('{"a": [1, null]}')", R"({"a": [1, null]})"},
                             {"5", "5"},
                             {"'{'", "error 4025"},
                             {"''", "error 4025"},
                             {R"('1\0x')", "error 4025"},
                         });
}

TEST_F(MysqlStoring, OutsideStrictModeTheNearestValueIsStoredWithAWarning) {
    run("SET sql_mode = ''");
    expectStored("TINYINT", {
                                {"300", "127, warning 1264"},
                                {"-1e30", "-128, warning 1264"},
                                {"'12x'", "12, warning 1265"},
                                {"'x'", "0, warning 1366"},
                                {"1 / 0", "NULL"},
                            });
    expectStored("DECIMAL(3,1) UNSIGNED", {
                                              {"100", "99.9, warning 1264"},
                                              {"-1", "0.0, warning 1264"},
                                          });
    expectStored("FLOAT", {
                              {"-1e39", "-3.40282e38, warning 1264"},
                          });
    expectStored("VARCHAR(3)", {
                                   {"'ééééé'", "ééé, warning 1265"},
                                   {"0x61ff62", "a?b, warning 1366"},
                               });
    expectStored("CHAR(3)", {
                                {"'a  b'", "a, warning 1265"},
                            });
    expectStored("DATE", {
                             {"'2020-01-02x'", "2020-01-02, warning 1265"},
                             {"'x'", "error 1235"},
                         });
    expectStored("ENUM('a')", {
                                  {"'b'", "error 1235"},
                              });
}

} // namespace
} // namespace fernbench::test
