// Cutting a dump into statements, restoring it, and choosing its database.
#include "harness/replay/dump_reader.h"
#include "harness/replay/dump_restore.h"
#include "harness/replay/file_mark.h"
#include "harness/replay/replay_profile.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"
#include "tests/support/written_log.h"

#include <zlib.h>

namespace fernbench::test {
namespace {

using Texts = std::vector<std::string>;

class ReplayDump : public testing::Test {
protected:
    static Result<std::vector<replay::DumpStatement>> statementsIn(const std::string& path) {
        replay::DumpReader reader = FB_TRY(replay::DumpReader::open(path));
        std::vector<replay::DumpStatement> all;
        for (replay::DumpStatement statement; FB_TRY(reader.next(statement));) {
            all.push_back(statement);
        }
        return all;
    }

    Texts textsOf(std::string_view dump) const {
        Texts texts;
        for (const replay::DumpStatement& one : must(statementsIn(folder.write("d.sql", dump)))) {
            texts.push_back(one.text);
        }
        return texts;
    }

    /// On a target that refuses each statement with the word `odd`.
    replay::RestoreReport restore(std::string_view dump) {
        const auto send = [this](std::string_view text) -> Result<targets::SqlReply> {
            sent.emplace_back(text);
            const bool isOdd = text.find("odd") != std::string_view::npos;
            return targets::SqlReply{.errorNumber = isOdd ? 1062 : 0, .message = "a secret"};
        };
        return must(replay::restoreDump({folder.write("d.sql", dump), "shop"}, {send, send}, {}));
    }

    Result<replay::OwnDatabase> ownDatabase(const Texts& logged, std::string_view dump,
                                            const std::string& chosen = {}) const {
        WrittenLog log;
        for (const std::string& schema : logged) {
            log.schema = schema;
            log.add(1, "SELECT 1");
        }
        return replay::findOwnDatabase({.log = folder.write("slow.log", log.text),
                                        .dump = folder.write("d.sql", dump),
                                        .database = chosen});
    }

    TempFolder folder;
    Texts sent;
};

TEST_F(ReplayDump, ADelimiterCountsOnlyOutsideQuotationsAndComments) {
    EXPECT_THAT(textsOf("\xef\xbb\xbf/*M!999999\\- enable the sandbox mode */\r\n-- it's; a\r\n"
                        "INSERT INTO `a;``b` VALUES ('x\\';', \"y;\\\\\", 'z'';', '\0\xff;');;\r\n"
                        "SELECT 1--1 /* ; ' */, 2 # ;\n;\n"
                        "delimiter ;;\r\n/*!50003 TRIGGER t BEGIN DO 1; END */;;\nDELIMITER ;\n"
                        "DO 2"sv),
                ElementsAre("INSERT INTO `a;``b` VALUES ('x\\';', \"y;\\\\\", 'z'';', '\0\xff;')"s,
                            "SELECT 1--1 /* ; ' */, 2 # ;", "/*!50003 TRIGGER t BEGIN DO 1; END */",
                            "DO 2"));
}

TEST_F(ReplayDump, ALogThatHasBeenDigestedIsNotReadAgainForItsDatabases) {
    WrittenLog log;
    log.add(1, "SELECT 1");
    const replay::ReplayChoice choice{
        .log = folder / "gone.log",
        .dump = folder.write("d.sql", "CREATE TABLE t (n INT);"),
        .logSchemas = must(workload::digestLog(folder.write("slow.log", log.text))).schemas};
    EXPECT_EQ(must(replay::findOwnDatabase(choice)).inLog, "shop");
}

TEST_F(ReplayDump, ADumpThatGivesNoTableSaysWhy) {
    EXPECT_THAT(errorOf(ownDatabase({"a"}, "-- a dump\rCREATE TABLE t (n INT);\r")),
                HasSubstr("end in CR alone"));
    EXPECT_THAT(errorOf(ownDatabase({"a"}, "\3757zXZ'")), HasSubstr("other than gzip or zstd"));
    EXPECT_THAT(restore("").dumpNotes, ElementsAre(HasSubstr("makes no table")));
}

TEST_F(ReplayDump, APackedDumpOfManyPiecesGivesEachStatementWhole) {
    Texts written;
    const std::string path = folder / "d.sql.gz";
    gzFile file = gzopen(path.c_str(), "wb1");
    for (std::size_t i = 0; i < 1500; ++i) {
        written.push_back(fmt::format("INSERT INTO t VALUES ('{}\\';') /* ; */ , ({})",
                                      std::string(i == 700 ? 600'000 : 2 * i, '\\'), i));
        gzputs(file, (written.back() + ";\n").c_str());
    }
    gzclose(file);
    const auto read = must(statementsIn(path));
    ASSERT_EQ(read.size(), written.size());
    EXPECT_TRUE(std::ranges::equal(read, written, {}, &replay::DumpStatement::text));
    EXPECT_EQ(read.back().line, 1500U);
}

TEST_F(ReplayDump, ADumpThatIsCutShortIsRefusedWithoutItsValues) {
    for (const char* dump : {"INSERT INTO t VALUES (1);\nINSERT INTO t VALUES ('secret",
                             "-- MySQL dump 10.13\nINSERT INTO t VALUES ('secret')"}) {
        EXPECT_THAT(
            errorOf(statementsIn(folder.write("d.sql", dump))),
            AllOf(HasSubstr("d.sql: line 2"), HasSubstr("cut short"), Not(HasSubstr("secret"))));
    }
}

TEST_F(ReplayDump, WhatIsNotRestoredIsNamed) {
    const replay::RestoreReport report = restore(R"(
        CREATE DATABASE /*!32312 IF NOT EXISTS*/ `shop`; USE `shop`;
        CREATE TABLE `good` (a INT); LOCK TABLES `good` WRITE;
        /*!40000 ALTER TABLE `good` DISABLE KEYS */;
        INSERT INTO shop.`good` VALUES (1); INSERT INTO `good` VALUES ('odd'); UNLOCK TABLES;
        CREATE TABLE `odd` (a INT); INSERT INTO `odd` VALUES (1);
        /*!50001 CREATE ALGORITHM=UNDEFINED */ /*!50013 DEFINER=`root`@`localhost` */
        /*!50001 VIEW `seen` AS SELECT 1 */;
        /*!50003 CREATE*/ /*!50017 DEFINER=`a`@`b`*/ /*!50003 TRIGGER watch BEFORE INSERT ON good
        FOR EACH ROW DO 1 */;
        GRANT ALL ON *.* TO thief;
        USE `other`; CREATE TABLE `theirs` (a INT); INSERT INTO `theirs` VALUES (1);)");
    EXPECT_THAT(sent,
                ElementsAre("SET foreign_key_checks = 0", "CREATE TABLE `good` (a INT)", "BEGIN",
                            "INSERT INTO `good` VALUES (1)", "INSERT INTO `good` VALUES ('odd')",
                            "COMMIT", "CREATE TABLE `odd` (a INT)"));
    EXPECT_THAT(report.dumpNotes,
                testing::UnorderedElementsAre("The dump's views were left out: seen.",
                                              "The dump's triggers were left out: watch.",
                                              "The dump's other databases were left out: other.",
                                              HasSubstr("GRANT was left out at line 11")));
    EXPECT_THAT(report.targetNotes,
                ElementsAre(HasSubstr("CREATE TABLE at odd"),
                            HasSubstr("Rows of the dump are missing from good")));
}

TEST_F(ReplayDump, TheOwnDatabaseIsTheBusiestThatBothFilesHave) {
    const auto two = "USE a; CREATE TABLE t (n INT); USE b; CREATE TABLE t (n INT);"sv;
    const replay::OwnDatabase busiest = must(ownDatabase({"c", "c", "c", "a", "b", "b"}, two));
    EXPECT_EQ(busiest.inDump + busiest.inLog, "bb");
    EXPECT_THAT(busiest.note, HasSubstr("--database chooses another: a."));
    EXPECT_EQ(must(ownDatabase({"a", "b", "b"}, two, "a")).inLog, "a");
    EXPECT_THAT(errorOf(ownDatabase({"c"}, two)), HasSubstr("choose one with --database: a, b"));
    EXPECT_THAT(errorOf(ownDatabase({"a"}, two, "typo")), HasSubstr("no database 'typo'"));

    const replay::OwnDatabase copied = must(ownDatabase(
        {"mysql", "mysql", "live"}, "-- Host: x    Database: copy\nCREATE TABLE t (n INT);"));
    EXPECT_EQ(copied.inLog + " " + copied.inDump, "live copy");
}

TEST_F(ReplayDump, AFileThatIsNoDumpOfTablesIsRefused) {
    EXPECT_THAT(errorOf(ownDatabase({"a"}, "id,name\n1,x\n")), HasSubstr("is no SQL dump"));
    EXPECT_THAT(errorOf(ownDatabase({"a"}, "INSERT INTO t VALUES (1);")),
                HasSubstr("has rows but no CREATE TABLE"));
    EXPECT_THAT(errorOf(ownDatabase({"a"}, WrittenLog().add(1, "DO 1").text)),
                HasSubstr("is a query log"));
}

TEST_F(ReplayDump, AChangeOfOneByteIsNoticed) {
    std::string text(3'000'000, 'a');
    const std::string path = folder.write("d.sql", text);
    const workload::NamedFile file{path, "", must(replay::markOf(path))};
    must(replay::checkMark(file));
    text[1'500'000] = 'b';
    folder.write("d.sql", text);
    EXPECT_THAT(errorOf(replay::checkMark(file)), HasSubstr("d.sql has changed"));
}

} // namespace
} // namespace fernbench::test
