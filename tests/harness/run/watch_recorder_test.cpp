// What a watched server's readings come to, and how its stalls are told from idleness.
#include "harness/results/analysis/limits.h"
#include "harness/results/analysis/series.h"
#include "harness/results/analysis/stall_list.h"
#include "harness/watch/holdup.h"
#include "harness/watch/watch_recorder.h"
#include "tests/support/expect.h"

namespace fernbench::test {
namespace {

class WatchRecording : public testing::Test {
protected:
    static TimePoint timeAt(double seconds) { return TimePoint() + fromSeconds(1000 + seconds); }

    /// Of a server that started at `start`.
    static watch::Reading readingAt(double seconds, double rows, double start = -500) {
        return {.seen = {.time = timeAt(seconds)},
                .askedAt = timeAt(seconds),
                .uptimeSeconds = std::floor(seconds - start),
                .rowsWritten = rows,
                .holdup = watch::Holdup::None,
                .variables = {{"version", "10.11.6-MariaDB"}, {"innodb_io_capacity", "200"}}};
    }

    results::Trial recorded() {
        const results::TrialUpdate news = recorder.takeUpdate();
        results::Trial trial{news.summary};
        trial.add(news);
        return trial;
    }

    /// With -1 for a sample that has none.
    static std::vector<double> ratesOf(const results::Trial& trial) {
        std::vector<double> rates(trial.samples.size());
        std::ranges::transform(trial.samples, rates.begin(), [](const results::Sample& sample) {
            return std::fmax(sample.readings[results::Metric::RowsPerSecond], -1);
        });
        return rates;
    }

    static std::vector<std::string> marksOf(const results::Trial& trial) {
        std::vector<std::string> texts(trial.summary.marks.size());
        std::ranges::transform(trial.summary.marks, texts.begin(), &results::Mark::text);
        return texts;
    }

    watch::WatchRecorder recorder{readingAt(0, 5000)};
};

TEST_F(WatchRecording, ARestartIsAGapEvenIfTheNewCountersAreHigher) {
    recorder.add(readingAt(1, 5100));
    recorder.addSilence(timeAt(2), "gone");
    recorder.add(readingAt(9, 9000, 4));
    recorder.add(readingAt(10, 9100, 4));
    const results::Trial trial = recorded();
    EXPECT_THAT(ratesOf(trial), ElementsAre(100, -1, -1, 100));
    EXPECT_THAT(marksOf(trial), ElementsAre("no answer", "server restarted"));
    EXPECT_EQ(trial.phase(0)->rows, 100 + 9000 + 100);
    EXPECT_EQ(trial.phase(0)->stalls, 0);
    EXPECT_THAT(trial.summary.notes, testing::Contains(HasSubstr("in 1 gap")));
}

TEST_F(WatchRecording, TheRowsOfAGapCountButMakeNoSpikeInTheAverage) {
    recorder.add(readingAt(1, 5100));
    recorder.addSilence(timeAt(2), "gone");
    recorder.add(readingAt(20, 7000));
    recorder.add(readingAt(21, 7100));
    const results::Trial trial = recorded();
    EXPECT_EQ(trial.phase(0)->rows, 2100);
    EXPECT_THAT(marksOf(trial), ElementsAre("no answer", "answers again"));
    EXPECT_THAT(results::PhaseSeries(trial, 0, results::Axis::Seconds).averageThroughput(60),
                AllOf(testing::SizeIs(2), testing::Each(testing::Field(&results::Point::y, 100))));
}

TEST_F(WatchRecording, ALimitOnStallsIsUnknownIfTheGapsCouldBreakIt) {
    const auto verdictOn = [this](std::string_view limit) {
        results::TrialSummary summary = recorded().summary;
        summary.state = results::State::Finished;
        return results::judge(summary, 0, must(results::parseLimit(limit)));
    };
    recorder.add(readingAt(1, 5100));
    recorder.addSilence(timeAt(2), "gone");
    recorder.add(readingAt(20, 7000));
    EXPECT_EQ(verdictOn("stalled<10s"), results::Verdict::Unknown);
    EXPECT_EQ(verdictOn("stalled<30s"), results::Verdict::Passes);
    recorder.addSilence(timeAt(40), "gone");
    EXPECT_EQ(verdictOn("stalled<30s"), results::Verdict::Unknown);
}

TEST_F(WatchRecording, AnotherServerBehindTheAddressAddsNoneOfItsPast) {
    recorder.add(readingAt(1, 900'000, -9000));
    recorder.add(readingAt(2, 900'050, -9000));
    const results::Trial trial = recorded();
    EXPECT_THAT(ratesOf(trial), ElementsAre(-1, 50));
    EXPECT_EQ(trial.phase(0)->rows, 50);
}

TEST_F(WatchRecording, OneLowerReadingIsPassedOverAndASecondIsAReset) {
    for (double seconds = 1; const double rows : {3000, 5200, 10, 20, 50}) {
        recorder.add(readingAt(seconds++, rows));
    }
    const results::Trial trial = recorded();
    EXPECT_THAT(ratesOf(trial), ElementsAre(100, -1, 30));
    EXPECT_THAT(marksOf(trial), ElementsAre("counters jumped"));
}

TEST_F(WatchRecording, AStallLastsWhileClientsAreHeldUpAndIdlenessIsNone) {
    using enum watch::Holdup;
    for (double seconds = 1; const watch::Holdup holdup : {None, Locks, Locks, None, Other}) {
        watch::Reading reading = readingAt(seconds++, 5000);
        reading.holdup = holdup;
        reading.seen.readings[results::Metric::CheckpointAge] = holdup == Other ? 99 : 10;
        recorder.add(reading);
    }
    const results::Trial trial = recorded();
    EXPECT_EQ(trial.phase(0)->stalledSeconds, 3);
    const std::vector<const results::Span*> stalls = results::stallSpans(trial, 0);
    ASSERT_EQ(stalls.size(), 2U);
    EXPECT_EQ(results::explain(trial, 0, *stalls[0]).cause, "lock");
    EXPECT_EQ(results::explain(trial, 0, *stalls[1]).cause, "checkpoint age");
}

TEST_F(WatchRecording, AChangedVariableIsMarkedAndMarksAreBounded) {
    watch::Reading changed = readingAt(1, 5000);
    changed.variables["innodb_io_capacity"] = "900";
    recorder.add(changed);
    for (int seconds = 2; seconds < 600; seconds += 2) {
        recorder.addSilence(timeAt(seconds), "gone");
        recorder.add(readingAt(seconds + 1, 5000));
    }
    const results::Trial trial = recorded();
    EXPECT_EQ(marksOf(trial).front(), "innodb_io_capacity to 900");
    EXPECT_EQ(trial.summary.marks.size(), watch::markLimit);
    EXPECT_THAT(trial.summary.notes, testing::Contains(HasSubstr("in 299 gaps")));
    recorder.add(readingAt(600, 5000));
    EXPECT_NEAR(recorded().phase(0)->unwatchedSeconds, 598, 1e-6); // The unmarked gaps too.
    EXPECT_TRUE(recorded().samples.empty());
}

TEST(WatchHoldup, OnlyAWriteOrAWaitForALockThatHasLastedASecondCounts) {
    using enum watch::Holdup;
    const auto of = [](const char* seconds, const char* state,
                       const std::optional<std::string>& statement, double rowLockWaits = 0) {
        return watch::holdupAmong(
            {{"7", "app", "host", "shop", "Query", seconds, state, statement}}, rowLockWaits);
    };
    EXPECT_EQ(of("900", "Waiting on empty queue", std::nullopt, 1), None);
    EXPECT_EQ(of("900", "Sending data", "SELECT 'update'"), None);
    EXPECT_EQ(of("900", "altering table", "ALTER TABLE t FORCE"), None);
    EXPECT_EQ(of("0", "Update", "INSERT INTO t VALUES (1)"), None);
    EXPECT_EQ(of("1", "Update", " /* cart */ -- x\n insert into t VALUES (1)"), Other);
    EXPECT_EQ(of("1", "updating", "/* a label that is cut sh"), Other);
    EXPECT_EQ(of("1", "Commit", "COMMIT"), Other);
    EXPECT_EQ(of("1", "Updating", "UPDATE t SET n = 1", 1), Locks);
    EXPECT_EQ(of("1", "Statistics", "SELECT n FROM t FOR UPDATE", 1), Locks);
    EXPECT_EQ(of("1", "Waiting for table metadata lock", "SELECT n FROM t"), Locks);
}

} // namespace
} // namespace fernbench::test
