// The binary protocol's parameters and rows.
#include "tests/mysql/wire/raw_client.h"

#include <cmath>

namespace fernbench::test {
namespace {

using mysql::wire::FieldType;

std::string signedType(FieldType type) {
    return packed(type, '\0');
}
std::string unsignedOne(FieldType type) {
    return packed(type, '\x80');
}
std::string day(std::uint16_t year, char month, char dayOfMonth) {
    return packed(year, month, dayOfMonth);
}

class WirePrepared : public ServerTest {
protected:
    /// A parameter as the server writes it, or the error's number.
    std::string textOfParameter(const std::string& type, const std::string& value) {
        const Reply reply = anna.execute(concatenation, "\0"s, type, value);
        return reply.error != 0 ? std::to_string(reply.error) : reply.rows.at(0).substr(3);
    }
    void sendLongData(std::uint32_t statement, std::uint16_t parameter, const std::string& part) {
        anna.send(Command::SendLongData, packed(statement, parameter) + part);
    }

    RawClient anna = client();
    std::uint32_t concatenation = anna.prepare("SELECT CONCAT(?)");
};

TEST_F(WirePrepared, EachTypeOfParameterKeepsItsValue) {
    using enum FieldType;
    EXPECT_EQ(textOfParameter(signedType(Tiny), "\xff"), "-1");
    EXPECT_EQ(textOfParameter(unsignedOne(Tiny), "\xff"), "255");
    EXPECT_EQ(textOfParameter(signedType(Short), packed<std::int16_t>(-300)), "-300");
    EXPECT_EQ(textOfParameter(signedType(Long), packed(INT32_MIN)), "-2147483648");
    EXPECT_EQ(textOfParameter(unsignedOne(LongLong), packed(UINT64_MAX)), "18446744073709551615");
    EXPECT_EQ(textOfParameter(signedType(Float), packed(0.25F)), "0.25");
    EXPECT_EQ(textOfParameter(signedType(Double), packed(0.1)), "0.1");
    EXPECT_EQ(textOfParameter(signedType(Decimal), counted("-1.500")), "-1.500");
    EXPECT_EQ(textOfParameter(signedType(Date), counted(day(2024, 2, 29))), "2024-02-29");
    EXPECT_EQ(textOfParameter(signedType(DateTime), counted(day(2024, 2, 29))),
              "2024-02-29 00:00:00");
    EXPECT_EQ(
        textOfParameter(signedType(Timestamp), counted(day(1969, 1, 2) + "\3\4\5" + packed(6))),
        "1969-01-02 03:04:05.000006");
    EXPECT_EQ(textOfParameter(signedType(Time), counted(packed('\1', 2) + "\3\4\5")), "-51:04:05");
    EXPECT_EQ(textOfParameter(signedType(String), counted("Zürich")), "Zürich");
    EXPECT_EQ(textOfParameter("", counted("the same type")), "the same type");
}

TEST_F(WirePrepared, ABadParameterIsRefusedAndTheStatementLives) {
    using enum FieldType;
    EXPECT_EQ(textOfParameter("", ""), "1835");
    EXPECT_EQ(textOfParameter(signedType(Long), "\1\2"), "1835");
    EXPECT_EQ(textOfParameter(signedType(String), "\xfe" + packed(UINT64_MAX)), "1835");
    EXPECT_EQ(textOfParameter(signedType(Double), packed(std::nan(""))), "1367");
    EXPECT_EQ(textOfParameter(signedType(Decimal), counted("1." + std::string(38, '0'))), "1235");
    EXPECT_EQ(textOfParameter(signedType(Date), counted("")), "1235");
    EXPECT_EQ(textOfParameter(signedType(Date), counted(day(2023, 2, 29))), "1292");
    EXPECT_EQ(textOfParameter(signedType(Time), counted(packed('\0', -1) + "\3\4\5")), "1292");
    EXPECT_EQ(textOfParameter(signedType(FieldType{255}), counted("")), "1235");
    EXPECT_EQ(textOfParameter(signedType(Tiny), "\1"), "1");
}

TEST_F(WirePrepared, BlobsAndBytesThatAreNoTextAreBinary) {
    const std::uint32_t length = anna.prepare("SELECT CONCAT(CHAR_LENGTH(?))");
    const auto charactersIn = [&](FieldType type, Bytes bytes) {
        return anna.execute(length, "\0"s, signedType(type), counted(bytes)).rows.at(0).substr(3);
    };
    EXPECT_EQ(charactersIn(FieldType::String, "ü"), "1");
    EXPECT_EQ(charactersIn(FieldType::Blob, "ü"), "2");
    EXPECT_EQ(charactersIn(FieldType::String, "ü\xff"), "3");
}

TEST_F(WirePrepared, ARowHasEachValueInItsTypesForm) {
    run("CREATE TABLE t (a TINYINT, b SMALLINT, c MEDIUMINT, d BIGINT UNSIGNED, e FLOAT, f DOUBLE, "
        "g INT, h DECIMAL(5, 2), i DATE, j DATETIME(3), k ENUM('x', 'y'));"
        "INSERT INTO t VALUES (-1, -2, -3, 18446744073709551615, 0.5, 0.1, NULL, 1.5, "
        "'2024-02-29', '2024-02-29 03:04:05.006', 'y')");
    const Reply reply = anna.execute(anna.prepare("SELECT t.*, TIME '-51:04:05' FROM t"));
    EXPECT_THAT(reply.rows,
                ElementsAre("\0\0\1"s +
                            packed('\xff', std::int16_t{-2}, -3, UINT64_MAX, 0.5F, 0.1) +
                            counted("1.50") + counted(day(2024, 2, 29)) +
                            counted(day(2024, 2, 29) + "\3\4\5" + packed(6000)) + counted("y") +
                            counted(packed('\1', 2) + "\3\4\5")));
}

TEST_F(WirePrepared, ThousandsOfParametersWithNullsAmongThemAreBound) {
    run("CREATE TABLE t (n INT)");
    std::string text = "INSERT INTO t VALUES (?)";
    std::string types = signedType(FieldType::Long);
    std::string values;
    for (int i = 1; i < 8000; ++i) {
        text += ",(?)";
        types += signedType(FieldType::Long);
        values += i % 8 == 0 ? "" : packed(i);
    }
    EXPECT_EQ(anna.execute(anna.prepare(text), std::string(1000, 1), types, values).affectedRows,
              8000);
    EXPECT_THAT(rows("SELECT COUNT(n), SUM(n) FROM t"), ElementsAre("7000 28000000"));
}

TEST_F(WirePrepared, LongDataServesOneExecution) {
    const std::string type = signedType(FieldType::String);
    sendLongData(concatenation, 0, "Z\xc3");
    sendLongData(concatenation, 0, "\xbcrich");
    EXPECT_EQ(textOfParameter(type, ""), "Zürich");
    EXPECT_EQ(textOfParameter(type, counted("Bern")), "Bern");

    sendLongData(concatenation, 0, "lost");
    EXPECT_EQ(anna.ask(Command::ResetStatement, packed(concatenation)).error, 0);
    EXPECT_EQ(textOfParameter(type, counted("Chur")), "Chur");
    sendLongData(concatenation, 1, "astray");
    EXPECT_EQ(textOfParameter(type, counted("Chur")), "1210");
}

TEST_F(WirePrepared, AConnectionsStatementsShareTheLimitOnLongData) {
    const std::uint32_t other = anna.prepare("SELECT ?");
    const std::string quarter(mysql::packetLimitBytes / 4, 'x');
    for (int i = 0; i < 4; ++i) {
        sendLongData(other, 0, quarter);
    }
    sendLongData(concatenation, 0, "more");
    EXPECT_EQ(textOfParameter(signedType(FieldType::Blob), ""), "1153");
    anna.send(Command::CloseStatement, packed(other));
    sendLongData(concatenation, 0, "more");
    EXPECT_EQ(textOfParameter("", ""), "more");
    EXPECT_EQ(anna.execute(other).error, 1243);
}

TEST_F(WirePrepared, ARequestForACursorGetsTheRowsAtOnce) {
    const std::uint32_t statement = anna.prepare("SELECT 1 UNION ALL SELECT 2");
    const Reply reply = anna.ask(Command::Execute, packed(statement, '\1', 1));
    EXPECT_EQ(reply.rows.size(), 2);
    EXPECT_EQ(reply.status, mysql::wire::status::autocommit);
    EXPECT_EQ(anna.ask(Command::Fetch, packed(statement, 1)).error, 1421);
}

} // namespace
} // namespace fernbench::test
