#include "tests/mysql/functions/function_test.h"

namespace fernbench::test {
namespace {

using DateFunctions = FunctionTest;

TEST_F(DateFunctions, PartsAreTakenFromDatesTextsAndNumbers) {
    expectAll({
        {"YEAR('2020-02-29')", "2020"},
        {"QUARTER(20200401)", "2"},
        {"MONTH(TIMESTAMP'1960-02-29 23:59:59.9')", "2"},
        {"DAY('2020-02-30')", "NULL, warning 1292"},
        {"HOUR('-100:11:12')", "100"},
        {"MINUTE('2020-01-31 10:11:12')", "11"},
        {"SECOND(101112)", "12"},
        {"MICROSECOND('10:11:12.5')", "500000"},
        {"DAYOFYEAR('2020-12-31')", "366"},
        {"DAYOFWEEK('2021-01-03')", "1"},
        {"WEEKDAY('1969-12-28')", "6"},
        {"DAYNAME('0001-01-01')", "Monday"},
        {"MONTHNAME('2020-09-01')", "September"},
        {"DATE('1969-12-31 23:59:59')", "1969-12-31"},
        {"TIME('2020-01-31 10:11:12.50')", "10:11:12.50"},
        {"LAST_DAY('2100-02-01')", "2100-02-28"},
    });
}

TEST_F(DateFunctions, ExtractPutsFieldsSideBySide) {
    expectAll({
        {"EXTRACT(YEAR_MONTH FROM '2020-01-31')", "202001"},
        {"EXTRACT(WEEK FROM '2020-01-05')", "1"},
        {"EXTRACT(DAY FROM '2020-01-31')", "31"},
        {"EXTRACT(DAY_MICROSECOND FROM TIMESTAMP'2020-01-05 10:11:12.5')", "5101112500000"},
        {"EXTRACT(DAY_HOUR FROM '100:00:00')", "404"},
        {"EXTRACT(HOUR_MINUTE FROM TIME'-10:11:12')", "-1011"},
        {"EXTRACT(MINUTE FROM '2020-01-31 10:11:12')", "11"},
    });
}

TEST_F(DateFunctions, WeeksFollowTheirMode) {
    expectAll({
        {"WEEK('2021-01-01')", "0"},
        {"WEEK('2019-01-01', 1)", "1"},
        {"WEEK('2021-01-01', 2)", "52"},
        {"WEEK('2024-12-30', 3)", "1"},
        {"WEEK('2020-01-01', 4)", "1"},
        {"WEEK('2019-01-01', 5)", "0"},
        {"WEEK('2019-12-29', 6)", "1"},
        {"WEEK('2019-01-01', 7)", "53"},
        {"WEEKOFYEAR('2021-01-03')", "53"},
        {"YEARWEEK('2021-01-01')", "202052"},
        {"YEARWEEK('2024-12-30', 1)", "202501"},
    });
}

TEST_F(DateFunctions, DatesAndTimesBecomeNumbersAndBack) {
    expectAll({
        {"TO_DAYS('2020-01-31')", "737820"},
        {"FROM_DAYS(737820)", "2020-01-31"},
        {"TO_SECONDS('2020-01-01 00:00:01')", "63745056001"},
        {"MAKEDATE(70, 366)", "1971-01-01"},
        {"MAKEDATE(2020, 0)", "NULL"},
        {"MAKEDATE(9999, 366)", "NULL"},
        {"MAKETIME(-1, 2, 3.50)", "-01:02:03.50"},
        {"MAKETIME(1, 60, 0)", "NULL"},
        {"TIME_TO_SEC('-01:00:00.50')", "-3600.50"},
        {"SEC_TO_TIME(3661)", "01:01:01"},
        {"SEC_TO_TIME(100000000)", "838:59:59, warning 1292"},
        {"UNIX_TIMESTAMP('2020-01-01')", "1577836800"},
        {"UNIX_TIMESTAMP('2020-01-01 00:00:00.50')", "1577836800.50"},
        {"UNIX_TIMESTAMP('1969-12-31')", "NULL"},
        {"FROM_UNIXTIME(1.50)", "1970-01-01 00:00:01.50"},
        {"FROM_UNIXTIME('60')", "1970-01-01 00:01:00"},
        {"FROM_UNIXTIME(1.5e0)", "1970-01-01 00:00:01.500000"},
        {"FROM_UNIXTIME(-1)", "NULL"},
        {"FROM_UNIXTIME(2147483648)", "NULL, warning 1292"},
        {"FROM_UNIXTIME(86400, '%e %M')", "2 January"},
    });
}

TEST_F(DateFunctions, IntervalsAreAdded) {
    expectAll({
        {"DATE'2020-01-31' + INTERVAL 1 MONTH", "2020-02-29"},
        {"DATE'2020-02-29' - INTERVAL 1 YEAR", "2019-02-28"},
        {"DATE'2020-01-31' + INTERVAL 1 HOUR", "2020-01-31 01:00:00"},
        {"DATE'2020-01-31' + INTERVAL 1.5 SECOND", "2020-01-31 00:00:01.5"},
        {"DATE_ADD('2020-01-31', INTERVAL 2 WEEK)", "2020-02-14"},
        {"DATE_SUB('2020-01-01 00:00:00.5', INTERVAL 1 QUARTER)", "2019-10-01 00:00:00.5"},
        {"'2020-01-31' + INTERVAL '1 2' DAY_HOUR", "2020-02-01 02:00:00"},
        {"'2020-01-31' + INTERVAL '2' DAY_HOUR", "2020-01-31 02:00:00"},
        {"'2020-01-31' + INTERVAL '1 2 3' DAY_HOUR", "NULL"},
        {"'2020-01-31' + INTERVAL '-1.5' SECOND_MICROSECOND", "2020-01-30 23:59:58.500000"},
        {"'2020-01-31' + INTERVAL '1-1' YEAR_MONTH", "2021-02-28"},
        {"TIME'10:00:00' - INTERVAL 11 HOUR", "-01:00:00"},
        {"ADDDATE(20200131, 1)", "2020-02-01"},
        {"SUBDATE('2020-03-01', 1)", "2020-02-29"},
        {"TIMESTAMPADD(MINUTE, 90, '2020-01-31')", "2020-01-31 01:30:00"},
        {"DATE'9999-12-31' + INTERVAL 1 DAY", "NULL, warning 1441"},
        {"DATE'2020-01-31' - INTERVAL 99999 YEAR", "NULL, warning 1441"},
        {"'x' + INTERVAL 1 DAY", "NULL, warning 1292"},
    });
}

TEST_F(DateFunctions, TimesAreAdded) {
    expectAll({
        {"ADDTIME('2020-01-31 23:00:00', '1:00:00.5')", "2020-02-01 00:00:00.500000"},
        {"ADDTIME(DATE'2020-01-31', '1:00:00')", "2020-01-31 01:00:00"},
        {"SUBTIME('01:00:00', '02:00:00')", "-01:00:00"},
        {"ADDTIME(TIME'800:00:00', '100:00:00')", "838:59:59, warning 1292"},
        {"ADDTIME('1:00:00', '2020-01-31 01:00:00')", "NULL, warning 1292"},
        {"TIMESTAMP('2020-01-31')", "2020-01-31 00:00:00"},
        {"TIMESTAMP('2020-01-31', '25:00:00.5')", "2020-02-01 01:00:00.5"},
    });
}

TEST_F(DateFunctions, DifferencesCountWholeUnits) {
    expectAll({
        {"DATEDIFF('2020-03-01 00:00:00', '2020-02-28 23:59:59')", "2"},
        {"TIMESTAMPDIFF(MONTH, '2020-01-31', '2020-02-29')", "0"},
        {"TIMESTAMPDIFF(YEAR, '2021-01-01', '2019-01-01 00:00:01')", "-1"},
        {"TIMESTAMPDIFF(HOUR, '2020-01-02', '2020-01-01 00:00:01')", "-23"},
        {"TIMESTAMPDIFF(MICROSECOND, '0001-01-01', '9999-12-31')", "315537811200000000"},
        {"TIMEDIFF('1:00:00', '2:00:00.50')", "-01:00:00.50"},
        {"TIMEDIFF('2020-01-02 00:00:00', '2020-01-01 01:00:00')", "23:00:00"},
        {"TIMEDIFF('2020-01-01 00:00:00', '1:00:00')", "NULL"},
    });
}

TEST_F(DateFunctions, FormatsWriteEachPart) {
    expectAll({
        {"DATE_FORMAT('2020-01-05 13:04:05.6', '%a %b %c %D %d %e %f')",
         "Sun Jan 1 5th 05 5 600000"},
        {"DATE_FORMAT('2020-01-05 13:04:05', '%H %h %I %i %j %k %l %M')",
         "13 01 01 04 005 13 1 January"},
        {"DATE_FORMAT('2020-01-05 00:04:05', '%m %p %r %S %s %T')",
         "01 AM 12:04:05 AM 05 05 00:04:05"},
        {"DATE_FORMAT('2021-01-01', '%U %u %V %v %W %w %X %x')", "00 00 52 53 Friday 5 2020 2020"},
        {"DATE_FORMAT('2020-01-12', '%D %Y %y %% %q é %')", "12th 2020 20 % q é %"},
        {"DATE_FORMAT('2020-01-05', '')", "NULL"},
        {"TIME_FORMAT('-100:00:00', '%H %h %p')", "-100 04 AM"},
        {"TIME_FORMAT('10:00:00', '%Y')", "NULL"},
    });
}

TEST_F(DateFunctions, FormatsReadEachPart) {
    expectAll({
        {"STR_TO_DATE('5/3/2020', '%d/%m/%Y')", "2020-03-05"},
        {"STR_TO_DATE('jan 5th 69', '%b %D %y')", "2069-01-05"},
        {"STR_TO_DATE('Monday March 2 2020', '%W %M %e %Y')", "2020-03-02"},
        {"STR_TO_DATE('2020 060', '%Y %j')", "2020-02-29"},
        {"STR_TO_DATE('2020-01-05 12:30:00 AM', '%Y-%m-%d %r')", "2020-01-05 00:30:00"},
        {"STR_TO_DATE('2020-01-05', '%Y-%m-%d %T')", "2020-01-05 00:00:00"},
        {"STR_TO_DATE('1:02 pm', '%l:%i %p')", "13:02:00"},
        {"STR_TO_DATE('1.5', '%s.%f')", "00:00:01.500000"},
        {"STR_TO_DATE('2020--03x02', '%Y%.%m%@%d')", "2020-03-02"},
        {"STR_TO_DATE('2020-01-05x', '%Y-%m-%d')", "2020-01-05, warning 1292"},
        {"STR_TO_DATE('2020-13-05', '%Y-%m-%d')", "NULL, warning 1411"},
        {"STR_TO_DATE('13 PM', '%H %p')", "NULL, warning 1411"},
    });
}

} // namespace
} // namespace fernbench::test
