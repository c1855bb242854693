// From a log to the cues of each client: lanes, sessions, pace, and the bound on reading ahead.
#include "harness/replay/read_ahead.h"
#include "harness/replay/script.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"
#include "tests/support/written_log.h"

#include <future>

namespace fernbench::test {
namespace {

using replay::Cue;

class ReplayScript : public testing::Test {
protected:
    Result<std::vector<Cue>> cuesAt(std::string_view speed, std::size_t connections = 256) {
        const workload::NamedFile file{folder.write("slow.log", log.text), "shop"};
        const replay::PlayOptions options{must(replay::Speed::parse(speed)), connections};
        survey = must(replay::surveyLog(file, UINT64_MAX, {}));
        const replay::Timetable timetable(survey.seconds, options.speed.factor);
        const auto script = must(replay::Script::open(
            file, survey, options, options.speed.isPaced() ? &timetable : nullptr));
        std::vector<Cue> cues;
        while (FB_TRY(script->next(cues))) {
        }
        return cues;
    }

    /// "0 SELECT 1", or "0 close".
    std::vector<std::string> shown(std::string_view speed, std::size_t connections = 256) {
        std::vector<std::string> lines;
        for (const Cue& cue : must(cuesAt(speed, connections))) {
            lines.push_back(
                fmt::format("{} {}", cue.lane, cue.kind == Cue::Kind::Close ? "close" : cue.text));
        }
        return lines;
    }

    TempFolder folder;
    WrittenLog log;
    replay::LogSurvey survey;
};

TEST_F(ReplayScript, ASessionEndsWithItsLastStatementThoughTheLogHasNoQuit) {
    log.add(7, "BEGIN").add(8, "SELECT 1").add(7, "SELECT 2").add(9, "SELECT 3");
    EXPECT_THAT(shown("serial"), ElementsAre("0 BEGIN", "1 SELECT 1", "1 close", "0 SELECT 2",
                                             "0 close", "1 SELECT 3", "1 close"));
}

TEST_F(ReplayScript, ShortConnectionsShareAFewClients) {
    for (int connection = 1; connection <= 1000; ++connection) {
        log.add(connection, "SELECT 1");
    }
    EXPECT_EQ(std::ranges::max(must(cuesAt("max")), {}, &Cue::lane).lane, 7U);
}

TEST_F(ReplayScript, AtTheLimitAnIdleConnectionGivesUpItsSessionAndGetsItsSettingsBack) {
    log.add(1, "BEGIN").add(2, "SET @a = 1").add(2, "SET @a = 2").add(3, "SELECT 3");
    log.add(2, "SELECT @a").add(1, "COMMIT");
    EXPECT_THAT(shown("max", 2), ElementsAre("0 BEGIN", "1 SET @a = 1", "1 SET @a = 2", "1 close",
                                             "1 SELECT 3", "1 close", "1 SET @a = 2", "1 SELECT @a",
                                             "1 close", "0 COMMIT", "0 close"));
    EXPECT_THAT(errorOf(cuesAt("max", 1)), HasSubstr("more than 1 transaction open at once"));
}

TEST_F(ReplayScript, StatementsAreSpreadOverTheirSecondAndALongPauseIsCut) {
    log.add(1, "SELECT 1").add(1, "SELECT 2");
    log.second += 3;
    log.add(1, "SELECT 3");
    log.second += 86'400;
    log.add(1, "SELECT 4");
    std::vector<double> due;
    for (const Cue& cue : must(cuesAt("2"))) {
        due.push_back(toSeconds(cue.due));
    }
    EXPECT_THAT(due, ElementsAre(0, 0.25, 1.5, 62, 62));
}

TEST_F(ReplayScript, ClassesPastTheLimitAreCountedAsOne) {
    for (int i = 0; i < 1200; ++i) {
        log.add(1, fmt::format("SELECT {:c}{:c}{:c}_ FROM t", 'a' + i % 26, 'a' + i / 26 % 26,
                               'a' + i / 676));
    }
    const std::vector<Cue> cues = must(cuesAt("max"));
    ASSERT_EQ(survey.classes.size(), results::operationLimit);
    EXPECT_EQ(survey.classes.back().name, results::otherClasses);
    EXPECT_EQ(survey.classes.back().logged.count, 201U);
    EXPECT_EQ(std::ranges::count(cues, results::operationLimit - 1, &Cue::operation), 201);
}

TEST_F(ReplayScript, AnUpsertOfSeveralRowsIsKnownThoughItsFingerprintIsThatOfAnInsert) {
    log.add(1, "INSERT INTO t (n) VALUES ('duplicate'), ('select')");
    must(cuesAt("serial"));
    EXPECT_FALSE(survey.classes.at(0).maySkipNumbers);
    log.add(1, "INSERT INTO t (n) VALUES (1), (2) ON DUPLICATE KEY UPDATE m = 0");
    must(cuesAt("serial"));
    ASSERT_EQ(survey.classes.size(), 1U);
    EXPECT_TRUE(survey.classes[0].maySkipNumbers);
}

TEST_F(ReplayScript, ATransactionWithoutItsStartOrItsEndGetsANote) {
    log.add(1, "UPDATE t SET n = 1").add(1, "ROLLBACK");
    log.add(2, "SET autocommit=0").add(2, "UPDATE t SET n = 1").add(2, "COMMIT");
    log.add(3, "BEGIN").add(3, "DELETE FROM t").add(3, "BEGIN").add(3, "BEGIN");
    must(cuesAt("max"));
    EXPECT_THAT(survey.notes, testing::Contains(HasSubstr("lacks the end of 1 transaction,")));
    EXPECT_THAT(survey.notes, testing::Contains(HasSubstr("lacks the start of 1 transaction,")));
}

TEST_F(ReplayScript, ConnectionsThatBeganBeforeAGeneralLogGetANote) {
    log.text = "2024-01-01T00:00:00.000001Z\t    7 Connect\tapp@localhost on shop using Socket\n"
               "2024-01-01T00:00:00.000002Z\t    7 Query\tDELETE FROM t\n"
               "2024-01-01T00:00:00.000003Z\t    5 Query\tDELETE FROM t\n"
               "2024-01-01T00:00:00.000004Z\t    5 Query\tDELETE FROM t\n"
               "2024-01-01T00:00:00.000005Z\t    5 Quit\t\n";
    must(cuesAt("serial"));
    EXPECT_THAT(survey.notes, testing::Contains(HasSubstr("no database for 1 connection ")));
}

TEST(ReplayAdmission, WhatTheLogsServerRefusedOrRolledBackIsLeftOut) {
    workload::StatementGuard guard("shop");
    const auto admitted = [&](std::string_view text, int error) {
        workload::LogEntry entry;
        entry.statement = text;
        entry.error = error;
        return replay::admit(entry, guard);
    };
    EXPECT_EQ(admitted("DELETE FROM t", 1142).whyLeftOut, "it was refused in the log");
    EXPECT_EQ(admitted("DELETE FROM t", 1142).text, "");
    EXPECT_EQ(admitted("COMMIT", 1290).text, "ROLLBACK");
    EXPECT_EQ(admitted("DELETE FROM t", 1020).text, "ROLLBACK");
}

TEST(ReplayTransactions, AreFollowedThroughEachWayOfBeginningAndEnding) {
    replay::TransactionState state;
    for (const auto& [statement, mayHoldLocks] : std::vector<std::pair<const char*, bool>>{
             {"UPDATE t SET n = 1", false},
             {"/* app */ START TRANSACTION", true},
             {"ROLLBACK WORK TO SAVEPOINT a", true},
             {"COMMIT AND CHAIN", true},
             {"CREATE TEMPORARY TABLE t (n INT)", true},
             {"ALTER TABLE t FORCE", false},
             {"SET @autocommit = 0", false},
             {"SELECT 1", false},
             {"SET NAMES utf8mb4, @@session.autocommit = OFF", false},
             {"(SELECT 1)", true},
             {"commit", false},
             {"DELETE FROM t", true},
             {"/*!40101 SET autocommit=1 */", false},
             {"LOCK TABLES t WRITE", true},
             {"COMMIT", true},
             {"UNLOCK TABLES", false}}) {
        state.follow(replay::effectOf(statement));
        EXPECT_EQ(state.mayHoldLocks(), mayHoldLocks) << statement;
    }
}

// Lane 1 takes nothing, as if it waited for a lock of lane 0, and its cues fill the usual room.
TEST(ReplayReadAhead, TheHolderOfALockGetsItsCommitThoughAWaiterFillsTheRoom) {
    constexpr std::size_t roomCues = 100;
    replay::ReadAhead ahead(2, roomCues * sizeof(Cue));
    std::atomic<std::size_t> pushed = 0;
    const auto reading = std::async(std::launch::async, [&] {
        for (std::size_t i = 0; i < 100 * roomCues; ++i) {
            std::vector<Cue> one{{.lane = i == 0 || i == 3 * roomCues ? 0U : 1U, .index = i}};
            one.front().after.follow(i == 0 ? replay::Effect::Begin : replay::Effect::End);
            ++pushed;
            if (!ahead.push(one)) {
                return;
            }
        }
    });
    ahead.awaitFilled();
    EXPECT_EQ(pushed, roomCues);
    ahead.open(systemClock().now());
    EXPECT_EQ(ahead.take(0).value_or(Cue{.index = 1}).index, 0U);
    EXPECT_EQ(ahead.take(0).value_or(Cue()).index, 3 * roomCues);
    ahead.close();
    reading.wait();
    EXPECT_EQ(pushed, 3 * roomCues + 1);
}

} // namespace
} // namespace fernbench::test
