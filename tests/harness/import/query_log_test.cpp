#include "harness/import/query_log/digest.h"
#include "tests/support/expect.h"
#include "tests/support/sample_data.h"
#include "tests/support/temp_folder.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>

namespace fernbench::test {
namespace {

using workload::LogEntry;

class QueryLog : public testing::Test {
protected:
    /// An entry with its own copy of the texts.
    struct Kept {
        LogEntry entry;
        std::string schema;
        std::string statement;
    };

    std::vector<Kept> read(const std::string& text) {
        workload::LogReader reader = must(workload::LogReader::open(folder.write("q.log", text)));
        std::vector<Kept> kept;
        for (LogEntry entry; must(reader.next(entry));) {
            kept.push_back({entry, std::string(entry.schema), std::string(entry.statement)});
        }
        facts = reader.facts();
        return kept;
    }

    std::vector<std::string> statements(const std::string& text) {
        std::vector<std::string> texts;
        for (const Kept& kept : read(text)) {
            texts.push_back(kept.statement);
        }
        return texts;
    }

    Result<workload::LogDigest> digest(const std::string& text) const {
        return workload::digestLog(folder.write("q.log", text));
    }

    static std::string banner(const std::string& version = "8.4.0") {
        return "/usr/sbin/mysqld, Version: " + version +
               " (Source). started with:\nTcp port: 0  Unix socket: /s\n"
               "Time                 Id Command    Argument\n";
    }

    static std::string header(const std::string& seconds = "0.000100") {
        return "# Time: 2024-01-31T09:05:00.250000Z\n# User@Host: app[app] @ localhost []  Id:     "
               "8\n# Query_time: " +
               seconds + "  Lock_time: 0.000000 Rows_sent: 1  Rows_examined: 1\n" +
               "SET timestamp=1706691900;\n";
    }

    static std::string slow(const std::string& statement, const std::string& seconds = "0.000100") {
        return header(seconds) + statement + ";\n";
    }

    static std::string general(int id, const std::string& command, const std::string& argument) {
        return fmt::format("2024-01-31T10:05:00.500000+01:00\t{:5} {}\t{}\n", id, command,
                           argument);
    }

    static constexpr double moment = 1706691900;
    TempFolder folder;
    workload::LogFacts facts;
};

TEST_F(QueryLog, AnEntryOfMySqlHasAllThatAReplayNeeds) {
    const auto kept = read(
        banner() +
        "# Time: 2024-01-31T09:05:02.750000Z\n# User@Host: app[app] @ localhost [::1]  Id:    12\n"
        "# Query_time: 2.500000  Lock_time: 0.000001 Rows_sent: 3  Rows_examined: 9 Thread_id: 12 "
        "Errno: 1062 Killed: 0 Start: 2024-01-31T09:05:00.250000Z End: "
        "2024-01-31T09:05:02.750000Z\n"
        "use shop;\nSET last_insert_id=4,insert_id=5,timestamp=1706691900;\nINSERT INTO t\n"
        "VALUES (1);\n" +
        slow("SET timestamp=7") + slow("use other") + header() +
        "# administrator command: Quit;\n");
    ASSERT_EQ(kept.size(), 4);
    const LogEntry& first = kept[0].entry;
    EXPECT_EQ(kept[0].statement, "INSERT INTO t\nVALUES (1)");
    EXPECT_EQ(first.connection, 12);
    EXPECT_EQ(first.seconds, 2.5);
    EXPECT_DOUBLE_EQ(first.start, moment + 0.25);
    EXPECT_DOUBLE_EQ(first.timestamp, moment + 0.25);
    EXPECT_TRUE(first.isStartExact);
    EXPECT_EQ(first.insertId, 5);
    EXPECT_EQ(first.lastInsertId, 4);
    EXPECT_EQ(first.rowsSent, 3);
    EXPECT_EQ(first.error, 1062);
    EXPECT_EQ(kept[1].schema + ": " + kept[1].statement, "shop: SET timestamp=7");
    EXPECT_FALSE(kept[1].entry.error || kept[1].entry.insertId);
    EXPECT_EQ(kept[2].entry.kind, LogEntry::Kind::Command);
    EXPECT_EQ(kept[3].entry.kind, LogEntry::Kind::Quit);
    EXPECT_EQ(facts.server, "8.4.0");
    EXPECT_THAT(facts.notes(), ElementsAre());
}

TEST_F(QueryLog, MariaDbsStampIsTheStartAndItsPlanIsNoAttribute) {
    const auto kept =
        read(banner("10.11.6-MariaDB-log") +
             "# Time: 240131 10:05:03\n# User@Host: app[app] @ localhost []\n"
             "# Thread_id: 31  Schema: my shop  QC_hit: No\n"
             "# Query_time: 3.000100  Lock_time: 0.000000  Rows_sent: 0  Rows_examined: 2\n"
             "# Rows_affected: 2  Bytes_sent: 52\n#\n# explain: 1\tSIMPLE\tSchema: no\n#\n"
             "SET timestamp=1706691900;\nUPDATE t SET a = 1;\n"
             "# User@Host: app[app] @ localhost []\n# Thread_id: 32  Schema:   QC_hit: No\n"
             "# Query_time: 0.000010  Lock_time: 0.000000\nSET timestamp=1706691903;\nSELECT ?;\n");
    ASSERT_EQ(kept.size(), 2);
    EXPECT_EQ(kept[0].schema, "my shop");
    EXPECT_EQ(kept[0].entry.start, moment);
    EXPECT_FALSE(kept[0].entry.isStartExact);
    EXPECT_EQ(kept[0].entry.rowsAffected, 2);
    EXPECT_EQ(kept[1].schema, "");
    EXPECT_EQ(kept[1].entry.kind, LogEntry::Kind::Command);
    EXPECT_EQ(facts.unbound, 1);
}

TEST_F(QueryLog, BeforeMySql8TheStampIsTheEnd) {
    const auto kept =
        read(banner("5.6.51-log") + "# Time: 240131 10:05:03\n# Query_time: 3.0001\n"
                                    "SET timestamp=1706691903;\nDO 1;\n# Time: 240131 10:05:09\n"
                                    "# Query_time: 18446744073709.5\nDO 2;\n");
    ASSERT_EQ(kept.size(), 2);
    EXPECT_EQ(kept[0].entry.timestamp, moment);
    EXPECT_EQ(kept[1].entry.start, moment + 9);
    EXPECT_FALSE(results::isKnown(kept[1].entry.seconds));
}

TEST_F(QueryLog, AGeneralLogFollowsEachConnectionsSchemaAndHasNoTimes) {
    const std::string log =
        banner() + general(8, "Connect", "app@localhost on shop using Socket") +
        general(9, "Connect", "app@localhost on  using Socket") + general(9, "Init DB", "other") +
        general(8, "Prepare", "SELECT ?") + general(8, "Execute", "SELECT\n\t\t1 Time,\n  2") +
        "\t\t     9 Query\tUSE `third`\n" + general(9, "Query", "COMMIT") + general(8, "Quit", "");
    std::vector<std::string> seen;
    for (const Kept& kept : read(log)) {
        if (kept.entry.kind != LogEntry::Kind::Command) {
            seen.push_back(
                fmt::format("{} {}: {}", kept.entry.connection, kept.schema, kept.statement));
        }
        EXPECT_EQ(kept.entry.start, moment + 0.5);
    }
    EXPECT_THAT(seen, ElementsAre("8 shop: administrator command: Connect",
                                  "9 : administrator command: Connect",
                                  "8 shop: SELECT\n\t\t1 Time,\n  2", "9 third: COMMIT",
                                  "8 shop: administrator command: Quit"));
    const workload::LogDigest digested = must(digest(log));
    EXPECT_EQ(digested.statements, 8);
    EXPECT_FALSE(results::isKnown(digested.classes.at(0).seconds));
    EXPECT_FALSE(digested.facts.isSample());
}

TEST_F(QueryLog, ARestartGivesNewConnectionsButAFlushDoesNot) {
    auto kept = read(banner() + slow("BEGIN") + banner() + slow("FLUSH SLOW LOGS") + banner() +
                     slow("COMMIT"));
    ASSERT_EQ(kept.size(), 4);
    EXPECT_EQ(kept[1].entry.connection, kept[0].entry.connection);
    EXPECT_EQ(kept[2].entry.kind, LogEntry::Kind::Restart);
    EXPECT_NE(kept[3].entry.connection, kept[0].entry.connection);

    kept = read(general(8, "Query", "flush logs") + banner() + general(8, "Query", "BEGIN") +
                banner() + general(8, "Query", "COMMIT"));
    ASSERT_EQ(kept.size(), 4);
    EXPECT_EQ(kept[2].entry.kind, LogEntry::Kind::Restart);
    EXPECT_EQ(facts.entries, 3);
}

TEST_F(QueryLog, AStatementMayHoldSemicolonsCommentsAndEvenALog) {
    for (const std::string& statement : std::vector<std::string>{
             "SELECT 'a;\n# b;\n', 1\n# Time: to go\nFROM t", "# why\nSELECT 1",
             "CREATE PROCEDURE p() BEGIN\nSELECT 1;\nSELECT 2;\nEND", "SELECT 'O'Brien'",
             "INSERT INTO t VALUES ('\0\xff\r\n'), ('\\'')"s,
             "INSERT INTO t VALUES ('x;\n" + slow("SELECT 1") + "'), ('" + slow("DO 1") + "')",
             "SELECT 'x\n" + general(9, "Query", "DROP TABLE t") + "'"}) {
        EXPECT_THAT(statements(slow(statement) + slow("SELECT 'b'")),
                    ElementsAre(statement, "SELECT 'b'"));
        EXPECT_EQ(facts.damaged, 0) << statement;
        EXPECT_THAT(statements(general(8, "Query", statement) + general(8, "Query", "SELECT 'b'")),
                    ElementsAre(statement, "SELECT 'b'"));
        EXPECT_EQ(facts.damaged, 0) << statement;
    }
}

TEST_F(QueryLog, AZeroThatAClientSentAfterItsStatementIsNoDamage) {
    for (const std::string& sent : {"DO 1\0"s, "DO 1;\0"s}) {
        EXPECT_THAT(statements(slow(sent) + slow("DO 2")), ElementsAre("DO 1", "DO 2"));
        EXPECT_THAT(statements(general(8, "Query", sent) + general(8, "Query", "DO 2")),
                    ElementsAre("DO 1", "DO 2"));
        EXPECT_EQ(facts.damaged, 0);
    }
}

TEST_F(QueryLog, ACutOrDamagedEntryIsCountedAndPassedOver) {
    for (const std::string& damage : std::vector<std::string>{
             header() + "DELETE FROM t\n", header() + "SELECT 'secr\n", header() + "SELECT * FR",
             header(), "# Time: 2024-01-31T09:05:00.250000Z\n# User@Host: ap\n", "\0\0\x01junk\n"s,
             "SET timestamp=1;\nSELECT 2;\n", header() + "SELECT \0\0\0;\n"s}) {
        EXPECT_THAT(statements(slow("SELECT 'a'") + damage + slow("SELECT 'b'")),
                    ElementsAre("SELECT 'a'", "SELECT 'b'"))
            << damage;
        EXPECT_EQ(facts.damaged, 1) << damage;
    }
    const std::string whole = general(8, "Query", "SELECT 1");
    for (const std::string& end :
         std::vector<std::string>{"2024-01-3", "\t\t   8 Qu", "2024-01-31T09:05:00Z\t8 Quer\n",
                                  "\x01\x02\n", "\t\t   8 Query\tSELECT 'secr"}) {
        EXPECT_THAT(statements(whole + end), ElementsAre("SELECT 1")) << end;
        EXPECT_EQ(facts.damaged, 1) << end;
    }
}

TEST_F(QueryLog, WhereverASlowLogIsCutOnlyWholeStatementsAreGivenOut) {
    const std::string first = slow("SELECT 1");
    const std::string log = first + slow("UPDATE t SET a = 'x' WHERE b = 2");
    for (std::size_t length = first.size() + 1; length + 1 < log.size(); ++length) {
        EXPECT_THAT(statements(log.substr(0, length)), ElementsAre("SELECT 1")) << length;
        EXPECT_EQ(facts.damaged, 1) << length;
    }
}

TEST_F(QueryLog, TheSameLogIsReadHoweverItWasSaved) {
    const std::string plain = banner() + slow("SELECT 'a\nb'") + slow("COMMIT");
    std::string windows;
    std::string wide = "\xff\xfe";
    for (const char c : plain) {
        windows.append(c == '\n' ? 1 : 0, '\r').push_back(c);
        wide.append({c, '\0'});
    }
    gzFile packed = gzopen((folder / "q.gz").c_str(), "w");
    gzputs(packed, plain.c_str());
    gzclose(packed);
    for (const std::string& text : {windows, wide, contentsOf(folder / "q.gz"), "\ufeff" + plain,
                                    std::string(600'000, '\0') + plain, "\n\n" + plain + "\n"}) {
        EXPECT_THAT(statements(text), ElementsAre("SELECT 'a\nb'", "COMMIT"));
        EXPECT_EQ(facts.damaged, 0);
    }
    EXPECT_THAT(statements("$ tail slow.log\n" + plain), ElementsAre("SELECT 'a\nb'", "COMMIT"));
}

TEST_F(QueryLog, EntriesAreWholeAcrossThePiecesOfALongFile) {
    const std::string nested = "SELECT 'x;\n" + slow("SELECT 1") + "'";
    const std::string large = "SELECT '" + std::string(700'000, 'x') + "'";
    std::string log;
    for (int i = 0; i < 5000; ++i) {
        log += slow(i == 2500 ? large : nested);
    }
    const std::vector<std::string> all = statements(log);
    EXPECT_EQ(all.size(), 5000);
    EXPECT_EQ(std::ranges::count(all, nested), 4999);
    EXPECT_EQ(std::ranges::count(all, large), 1);
}

TEST_F(QueryLog, AFileThatIsNoLogIsNamedForWhatItIs) {
    EXPECT_THAT(errorOf(digest("BZh91AY")), HasSubstr("other than gzip or zstd"));
    for (const auto& [text, kind] : TextPairs{
             {"", "empty"},
             {"\376bin\1\2", "a binary log"},
             {"\177ELF\2\1\0\0"s, "binary data"},
             {"2024-01-31T09:05:00.1Z 0 [System] [MY-010116] [Server] starting\n", "error log"},
             {"-- MySQL dump 10.13\n" + slow("SELECT 1"), "an SQL dump"},
             {"CREATE TABLE t (a INT);\n", "an SQL dump or script"},
             {"id,name,city\n1,a,b\n", "CSV"},
             {"# Time: 240131  9:05:00\r# Query_time: 1\rDO 1;\r", "line ends"},
             {"Dear all\n", "no log entry"}}) {
        EXPECT_THAT(
            errorOf(digest(text)),
            AllOf(HasSubstr("q.log: it is not a slow or general query log"), HasSubstr(kind)));
        EXPECT_FALSE(workload::isQueryLog(folder / "q.log"));
    }
    EXPECT_EQ(must(digest(banner())).statements, 0);
    EXPECT_TRUE(workload::isQueryLog(folder / "q.log"));
}

TEST_F(QueryLog, ALogOfOnlySlowOrOnlySomeStatementsIsCalledASample) {
    read(slow("SET GLOBAL long_query_time = 1") + slow("SELECT 1", "1.2"));
    EXPECT_THAT(facts.notes(), ElementsAre(HasSubstr("biased sample")));
    read("# Query_time: 0.0001\n# Log_slow_rate_type: query  Log_slow_rate_limit: 20\nDO 1;\n");
    EXPECT_TRUE(facts.isSample());
    read(slow("SELECT 1", "1.2") + slow("COMMIT"));
    EXPECT_FALSE(facts.isSample());
}

TEST_F(QueryLog, AnEntryPastTheLimitIsPassedOver) {
    const std::string huge(workload::logEntryLimitBytes + 600'000, 'x');
    EXPECT_THAT(statements(slow("SELECT 1") + slow("SELECT '" + huge + "'") + slow("SELECT 2")),
                ElementsAre("SELECT 1", "SELECT 2"));
    EXPECT_THAT(facts.notes(), ElementsAre(HasSubstr("1 entry was longer than the limit of 16")));
}

TEST_F(QueryLog, ClassesPastTheLimitAreCountedTogether) {
    std::string log;
    for (std::size_t i = 0; i < workload::logClassLimit + 7; ++i) {
        log += fmt::format("\t\t1 Query\tCALL p{}\n", i);
    }
    const workload::LogDigest digested = must(digest(log));
    EXPECT_EQ(digested.classes.size(), workload::logClassLimit + 1);
    EXPECT_EQ(digested.classes[0].fingerprint, workload::otherLogClasses);
    EXPECT_EQ(digested.classes[0].count, 7);
    EXPECT_THAT(digested.notes().back(), HasSubstr("more than 50,000 classes"));
}

TEST_F(QueryLog, ADigestCanBeCancelled) {
    const std::string path = folder.write("q.log", slow("SELECT 1"));
    EXPECT_EQ(workload::digestLog(path, [](double) { return false; }).error().code,
              ErrorCode::Cancelled);
}

using QueryLogSample = SampleDataTest;

// From pt-query-digest 3.2.1: the count of each class, the largest first.
TEST_F(QueryLogSample, CountsAndClassesAgreeWithPtQueryDigest) {
    for (const auto& [name, expected] : TextPairs{{"genlog001", "2 2 1 1 1"},
                                                  {"genlog003", "2 2 1 1 1"},
                                                  {"genlog005", "2 1 1 1 1 1 1 1 1 1 1 1"},
                                                  {"slow001", "1 1"},
                                                  {"slow003", "1"},
                                                  {"slow005", "1"},
                                                  {"slow007", "1"},
                                                  {"slow011", "2 2"},
                                                  {"slow013", "2 1 1 1"},
                                                  {"slow015", ""},
                                                  {"slow017", ""},
                                                  {"slow019", "2 1"},
                                                  {"slow021", "1 1"},
                                                  {"slow023", "1"},
                                                  {"slow025", "1"},
                                                  {"slow029", "1 1 1"},
                                                  {"slow031", "1"},
                                                  {"slow033", "4 2"},
                                                  {"slow035", "1 1"},
                                                  {"slow037", "1"},
                                                  {"slow041", "2 1"},
                                                  {"slow043", "1"},
                                                  {"slow045", "1 1"},
                                                  {"slow047", "1"},
                                                  {"slow049", "5 2 1 1 1"},
                                                  {"slow051", "2"},
                                                  {"slow053", "5 3 2"},
                                                  {"slow055", "1 1 1"},
                                                  {"slow057", "2 2"},
                                                  {"slow059", "2 1"},
                                                  {"slow061", "1"}}) {
        std::vector<std::uint64_t> counts;
        for (const auto& each :
             must(workload::digestLog(sample("query-logs/" + name + ".txt"))).classes) {
            counts.push_back(each.count);
        }
        std::ranges::sort(counts, std::greater());
        EXPECT_EQ(fmt::format("{}", fmt::join(counts, " ")), expected) << name;
    }
}

} // namespace
} // namespace fernbench::test
