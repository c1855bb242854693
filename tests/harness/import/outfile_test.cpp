#include "harness/targets/mysql/client/connection.h"
#include "harness/targets/mysql/private_server.h"
#include "tests/harness/import/loaded_file.h"

namespace fernbench::test {
namespace {

constexpr auto notesTable =
    "CREATE TABLE t (id INT PRIMARY KEY, body VARCHAR(40), tag VARCHAR(10))";
constexpr auto blobsTable = "CREATE TABLE t (id INT PRIMARY KEY, content BLOB, name TEXT)";

TEST(Outfile, WhatAServerWritesIsReadBack) {
    const TempFolder folder;
    workload::Settings settings;
    must(settings.set("innodb.redo_size", "32MiB"));
    const auto server = must(targets::PrivateServer::start(folder.path(), settings));
    auto root = must(targets::Connection::open(server->address()));
    const std::string table = "CREATE TABLE t (id INT PRIMARY KEY, bytes BLOB, bits BIT(16), "
                              "old TEXT CHARACTER SET latin1, body TEXT CHARACTER SET utf8mb4)";
    for (const std::string& sql : {"CREATE DATABASE d"s, "USE d"s, table}) {
        must(root.execute(sql));
    }
    std::string everyByte;
    for (int byte = 0; byte < 256; ++byte) {
        everyByte += static_cast<char>(byte);
    }
    Lines expected{"0|∅|∅|∅|∅"};
    must(root.execute("INSERT INTO t (id) VALUES (0)"));
    for (const std::string& text :
         Lines{"\"Hamlet\"", "", "NULL", "NA", "\\N", "N", "C:\\temp\\new\\", "two\nlines",
               "a\r\nb", "a\rb", "end\r", "a\tb", "a,b;c|d", " spaced ", "\"", "say \"\"no\"\"",
               "nul\0!"s, "0xCAFE", "Köln €"}) {
        const std::size_t id = expected.size();
        // The server does not escape a BIT, so these have no byte of a separator.
        const std::size_t bits = 256 * (128 + id) + 1 + id % 8;
        const std::string bytes = id == 1 ? everyByte : text;
        const auto spelled = [](const std::string& value) {
            std::string digits;
            for (const char byte : value) {
                digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
            }
            return digits;
        };
        must(root.execute(
            fmt::format("INSERT INTO t VALUES ({}, x'{}', {}, _utf8mb4 x'{}', _utf8mb4 x'{}')", id,
                        spelled(bytes), bits, spelled(text), spelled(text))));
        expected.push_back(fmt::format("{}|{}|{}|{}|{}", id, bytes, bits, text, text));
    }
    const std::string schemaFile = folder.write("t.sql", table);
    const std::string exports = server->loadDirectory();
    int count = 0;
    for (const std::string format :
         {"", R"(LINES TERMINATED BY '\r\n')", R"(FIELDS OPTIONALLY ENCLOSED BY '"')",
          "FIELDS TERMINATED BY ','", "FIELDS TERMINATED BY '|'",
          R"(FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"')",
          R"(FIELDS TERMINATED BY ';' ENCLOSED BY '"' LINES TERMINATED BY '\r\n')"}) {
        const std::string file = fmt::format("{}/t{}.txt", exports, ++count);
        must(root.execute(fmt::format("SELECT * FROM t INTO OUTFILE '{}' {}", file, format)));
        const Lines loaded = must(load({.file = file, .schemaFile = schemaFile}));
        EXPECT_EQ(Lines(loaded.begin() + 1, loaded.end()), expected) << format;
    }
}

TEST(Outfile, EscapesAreReadWithoutTabsOrWithoutNulls) {
    EXPECT_THAT(rowsLoadedFrom("1\tC:\\\\temp\\\\new\ta\n2\tplain\tb\n", notesTable),
                ElementsAre("1|C:\\temp\\new|a", "2|plain|b"));
    EXPECT_THAT(rowsLoadedFrom("1,\"C:\\\\temp\",\\N\n2,\"two\\\nlines\",\"b\"\n", notesTable),
                ElementsAre("1|C:\\temp|∅", "2|two\nlines|b"));
    EXPECT_THAT(rowsLoadedFrom("1,a\\,b,c\n2,d,e\n3,f,g\n", notesTable),
                ElementsAre("1|a,b|c", "2|d|e", "3|f|g"));
}

TEST(Outfile, BackslashesThatNoDumpWritesStay) {
    EXPECT_THAT(rowsLoadedFrom("1,C:\\temp\\new,\\N\n", notesTable),
                ElementsAre("1|C:\\temp\\new|∅"));
    EXPECT_THAT(rowsLoadedFrom("1\t\\\\host\\share\ta\n", notesTable),
                ElementsAre("1|\\\\host\\share|a"));
    EXPECT_THAT(rowsLoadedFrom("1,\"C:\\\",a\n2,D:\\,b\n", notesTable),
                ElementsAre("1|C:\\|a", "2|D:\\|b"));
    const std::string doubtful = "1,a\\\\b,c\n";
    EXPECT_THAT(rowsLoadedFrom(doubtful, notesTable), ElementsAre("1|a\\\\b|c"));
    EXPECT_THAT(decisionsOn(doubtful, notesTable), HasSubstr("use --escapes backslash"));
    EXPECT_THAT(rowsLoadedFrom(doubtful, notesTable, {{"escapes", "backslash"}}),
                ElementsAre("1|a\\b|c"));
}

TEST(Outfile, OnlyItsOwnMarkIsNullAndQuotesAreText) {
    const std::string text = "1\t\"Hamlet\"\t\\N\n2\t\ta\n3\tNULL\tb\n";
    const auto asLoadData = ElementsAre("1|\"Hamlet\"|∅", "2||a", "3|NULL|b");
    EXPECT_THAT(rowsLoadedFrom(text, notesTable), asLoadData);
    EXPECT_THAT(rowsLoadedFrom(text), asLoadData);
    EXPECT_THAT(rowsLoadedFrom(text, notesTable, {{"escapes", "backslash"}}), asLoadData);
    EXPECT_THAT(rowsLoadedFrom("1,\"Hamlet\",\\N\n2,,a\n3,NULL,b\n", notesTable), asLoadData);
    EXPECT_THAT(rowsLoadedFrom(text, notesTable, {{"quotes", "enclose"}}),
                ElementsAre("1|Hamlet|∅", "2||a", "3|∅|b"));
    EXPECT_THAT(rowsLoadedFrom("\t\na\t\\N\n\t\n"), ElementsAre("|", "a|∅", "|"));
    EXPECT_THAT(rowsLoadedFrom("1\tnull\n2\t\\N\n", "CREATE TABLE t (a INT, b JSON)"),
                ElementsAre("1|null", "2|∅"));
}

TEST(Outfile, TheClientsBatchOutputSpellsNullAsAWord) {
    const std::string text = "id\tbody\ttag\n1\ta\\nb\tNULL\n";
    EXPECT_THAT(decisionsOn(text, notesTable), HasSubstr("use --escapes backslash"));
    EXPECT_THAT(rowsLoadedFrom(text, notesTable, {{"escapes", "backslash"}}),
                ElementsAre("1|a\nb|∅"));
}

TEST(Outfile, TheLastLineCanShowWhatTheBackslashesAre) {
    const Lines late = rowsLoadedFrom("1\t\"a\"\t\n" + manyLinesOf("2\tsome plain text\tb\n") +
                                      "3\tc\\\nd\t\\N\n");
    EXPECT_EQ(late.front(), "1|\"a\"|");
    EXPECT_EQ(late.back(), "3|c\nd|∅");
    EXPECT_EQ(rowsLoadedFrom(manyLinesOf("1,some plain text,\\N\n") + "2,C:\\dir,a\n").back(),
              "2|C:\\dir|a");
}

TEST(Outfile, BinaryColumnsKeepTheirBytesBesideText) {
    EXPECT_THAT(rowsLoadedFrom("1\t\x89PNG\xff\xd8\t\\N\n2\t\xc0\xff\xee\tKöln\n", blobsTable),
                ElementsAre("1|\x89PNG\xff\xd8|∅", "2|\xc0\xff\xee|Köln"));
    EXPECT_THAT(rowsLoadedFrom("id,content,name\n1,\xf6,K\xf6ln\n", blobsTable),
                ElementsAre("1|\xf6|Köln"));
}

TEST(Outfile, HexadecimalIsReadWhereAllCellsHaveItAndTheFileIsNoDump) {
    EXPECT_THAT(rowsLoadedFrom("1,0xCAFE,0xCAFE\n2,,a\n3,0x,b\n", blobsTable),
                ElementsAre("1|\xca\xfe|0xCAFE", "2|∅|a", "3||b"));
    EXPECT_THAT(rowsLoadedFrom("1,0xCAFE,a\n2,tea,b\n", blobsTable),
                ElementsAre("1|0xCAFE|a", "2|tea|b"));
    EXPECT_THAT(rowsLoadedFrom("1\t0xCAFE\t\\N\n", blobsTable), ElementsAre("1|0xCAFE|∅"));
    EXPECT_THAT(rowsLoadedFrom("1,0xCAFE,a\n", blobsTable, {{"binary", "raw"}}),
                ElementsAre("1|0xCAFE|a"));
    EXPECT_THAT(rowsLoadedFrom("1,cafe,a\n", blobsTable, {{"binary", "hex"}}),
                ElementsAre("1|\xca\xfe|a"));
    EXPECT_THAT(errorOf(loadText("1,tea,a\n", blobsTable, {{"binary", "hex"}})),
                HasSubstr("line 1, column 'content'"));
}

TEST(Outfile, BitsAreReadAsBytesOrAsNumbers) {
    for (const std::string& text : Lines{"1\t\1\n2\t\0\n3\t\\N\n"s, "1\t\1\n2\t\\0\n3\t\\N\n",
                                         "1,1\n2,0\n3,\n", "1,0x01\n2,0x00\n3,NULL\n"}) {
        EXPECT_THAT(rowsLoadedFrom(text, "CREATE TABLE t (id INT, is_on BIT(1))"),
                    ElementsAre("1|1", "2|0", "3|∅"))
            << text;
    }
    EXPECT_THAT(errorOf(loadText("1\t\1\n2\t\\N\n", "CREATE TABLE t (id INT, is_on INT)")),
                HasSubstr("use --bits"));
    EXPECT_THAT(rowsLoadedFrom("1\t\1\n2\t\\N\n", "CREATE TABLE t (id INT, is_on INT)",
                               {{"bits", "is_on"}}),
                ElementsAre("1|1", "2|∅"));
    EXPECT_THAT(rowsLoadedFrom("1\t\0\n2\t\0\n3\t\0\n"s, "CREATE TABLE t (id INT, is_on BIT(1))"),
                ElementsAre("1|0", "2|0", "3|0"));
}

TEST(Outfile, AnSqlDumpIsToldFromADataFile) {
    const std::string rows = "INSERT INTO t VALUES (1,'a','b');\n";
    for (const std::string start : {"", "-- MySQL dump\n\n/*!40101 SET NAMES utf8 */;\n",
                                    "/*\n Source: a, b\n*/\nSET NAMES utf8;\nDROP TABLE t;\n"}) {
        for (const std::string sql : {"", notesTable}) {
            EXPECT_THAT(errorOf(loadText(start + rows, sql)), HasSubstr("it is an SQL dump"));
        }
    }
    EXPECT_THAT(rowsLoadedFrom("Use case,n\ndrop table t,1\n"), ElementsAre("drop table t|1"));
    EXPECT_THAT(rowsLoadedFrom("drop table t,1\n", "", {{"separator", "comma"}}),
                ElementsAre("drop table t|1"));
}

TEST(Outfile, TheZeroDateIsNull) {
    const std::string text = "1\t0000-00-00 00:00:00\n2\t2020-01-02 03:04:05\n";
    const std::string sql =
        "CREATE TABLE t (id INT PRIMARY KEY, at DATETIME NOT NULL DEFAULT '0000-00-00 00:00:00')";
    const auto withNull = ElementsAre("1|∅", "2|2020-01-02 03:04:05");
    EXPECT_THAT(rowsLoadedFrom(text, sql), withNull);
    EXPECT_THAT(rowsLoadedFrom(text, sql, {{"null", "0000-00-00 00:00:00"}}), withNull);
    EXPECT_THAT(decisionsOn(text, sql),
                AllOf(HasSubstr("zero date is read as NULL"), HasSubstr("at loses its NOT NULL")));
    EXPECT_THAT(errorOf(loadText(text, "CREATE TABLE t (id INT, at DATETIME PRIMARY KEY)")),
                HasSubstr("make the column a VARCHAR(26)"));
    EXPECT_THAT(errorOf(loadText("1\t2020-05-00\n", sql)),
                HasSubstr("take NOT NULL off the column and use --null"));
}

} // namespace
} // namespace fernbench::test
