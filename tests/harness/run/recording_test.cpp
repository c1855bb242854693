// From what the clients did to samples, sizes and the verdict on the contents.
#include "engine/schema/create_table.h"
#include "harness/plan/request.h"
#include "harness/run/contents.h"
#include "harness/trial/logical_size.h"
#include "harness/trial/pacer.h"
#include "harness/trial/phase_recorder.h"
#include "tests/support/example_run.h"
#include "tests/support/expect.h"

namespace fernbench::test {
namespace {

using results::Contents;
using results::Metric;

TEST(PhaseRecorder, ASampleWithoutCommitsHasZeroThroughputAndNoLatency) {
    results::TrialUpdate update;
    const TimePoint start;
    run::PhaseRecorder recorder(update, "work", start, start);
    run::Tally busy{.rows = 50, .longestGap = 2ms};
    busy.latencies.add(2ms);
    recorder.addSample(start + 100ms, busy, {}, 0);
    recorder.addSample(start + 200ms, {}, {}, 0);
    busy.longGaps = {{start + 100ms, start + 250ms, 50}};
    recorder.addSample(start + 400ms, busy, {}, 0);
    recorder.beginDrain();
    recorder.addSample(start + 900ms, {}, {}, 0);

    const auto& samples = update.samples;
    EXPECT_DOUBLE_EQ(samples[0].readings[Metric::RowsPerSecond], 500);
    EXPECT_EQ(samples[1].readings[Metric::RowsPerSecond], 0);
    EXPECT_FALSE(results::isKnown(samples[1].readings[Metric::LatencyMax]));
    EXPECT_DOUBLE_EQ(samples[2].readings[Metric::RowsPerSecond], 250);
    EXPECT_TRUE(samples[3].inDrain);
    const results::PhaseSummary& phase = update.summary.phases[0];
    EXPECT_DOUBLE_EQ(phase.rowsPerSecond(), 250);
    EXPECT_DOUBLE_EQ(phase.stalledSeconds, 0.15);
    EXPECT_FALSE(results::isKnown(phase.diskBytes));
}

TEST(PhaseRecorder, AStallCountsWhileItLastsAndOnlyOnce) {
    results::TrialUpdate update;
    const TimePoint start;
    run::PhaseRecorder recorder(update, "work", start, start);
    const results::PhaseSummary& phase = update.summary.phases[0];
    recorder.addSample(start + 100ms, {.rows = 1, .longestGap = 1ms}, {}, 0);
    recorder.addSample(start + 1100ms, {.openGap = {{start + 100ms, start + 1100ms}}}, {}, 0);
    EXPECT_DOUBLE_EQ(phase.stalledSeconds, 1);
    recorder.addSample(start + 3s, {.longGaps = {{start + 100ms, start + 2100ms}}}, {}, 0);
    EXPECT_DOUBLE_EQ(phase.stalledSeconds, 2);
    EXPECT_EQ(phase.stalls, 1);
}

TEST(PhaseRecorder, TheSamplesThatAFrozenWorkerMissedAreZero) {
    results::TrialUpdate update;
    const TimePoint start;
    run::PhaseRecorder recorder(update, "work", start, start);
    recorder.addSample(start + 100ms, {.rows = 100, .longestGap = 1ms}, {}, 0);
    const targets::Observation seen{
        .waits = {{results::Wait::FlushDebt, start + 139ms, start + 690ms, 0.551}}};
    recorder.addSample(start + 700ms,
                       {.rows = 50, .longGaps = {{start + 140ms, start + 690ms, 140}}}, seen, 0);
    std::vector<long> rates;
    rates.reserve(update.samples.size());
    for (const results::Sample& sample : update.samples) {
        rates.push_back(std::lround(sample.readings[Metric::RowsPerSecond]));
    }
    EXPECT_THAT(rates, ElementsAre(1000, 400, 0, 0, 0, 0, 100));
    EXPECT_EQ(update.summary.phases[0].rows, 150);
    EXPECT_NEAR(update.spans.at(0).pausedSeconds, 0.49, 1e-9);
    EXPECT_THAT(update.spans[0].waited, testing::Each(0))
        << "a wait that was frozen too explains nothing";
}

TEST(PhaseRecorder, AWaitThatIsReportedLateStillExplainsItsStall) {
    results::TrialUpdate update;
    const TimePoint start;
    run::PhaseRecorder recorder(update, "work", start, start);
    recorder.addSample(start + 100ms, {.rows = 100, .longestGap = 1ms}, {}, 0);
    recorder.addSample(start + 300ms,
                       {.rows = 1, .longGaps = {{start + 100ms, start + 290ms, 100}}}, {}, 0);
    recorder.addSample(start + 400ms, {.rows = 100},
                       {.waits = {{results::Wait::LogSync, start + 50ms, start + 250ms, 0.2}},
                        .time = start + 350ms},
                       0);
    results::Trial trial;
    trial.add(update);
    ASSERT_EQ(trial.spans.size(), 1U);
    EXPECT_NEAR(trial.spans[0].waited[static_cast<std::size_t>(results::Wait::LogSync)], 0.15,
                1e-9);
}

TEST(PhaseRecorder, TheWarmupCountsInTheRowsAndInNothingElse) {
    results::TrialUpdate update;
    const TimePoint start;
    run::PhaseRecorder recorder(update, "work", start, start, false, 100ms);
    const results::PhaseSummary& phase = update.summary.phases[0];
    for (const auto& [end, rows, latency] :
         {std::tuple(100ms, 10U, 50ms), std::tuple(200ms, 100U, 2ms)}) {
        run::Tally tally{.rows = rows};
        tally.latencies.add(latency);
        recorder.addSample(start + end, tally, {}, 0);
        EXPECT_NEAR(phase.rowsPerSecond(), 10 * rows, 1e-6);
    }
    EXPECT_EQ(phase.rows, 110);
    EXPECT_EQ(phase.latencyMaxMs, 2);
}

TEST(PhaseRecorder, OnlyThePartOfAStallAfterTheWarmupCounts) {
    results::TrialUpdate update;
    const TimePoint start;
    run::PhaseRecorder recorder(update, "work", start, start, false, 300ms);
    recorder.addSample(start + 100ms, {.rows = 1, .longestGap = 1ms}, {}, 0);
    recorder.addSample(start + 300ms, {.openGap = {{start + 100ms, start + 300ms}}}, {}, 0);
    recorder.addSample(start + 400ms, {.rows = 1, .longGaps = {{start + 100ms, start + 350ms}}}, {},
                       0);
    EXPECT_EQ(update.summary.phases[0].stalls, 1);
    EXPECT_NEAR(update.summary.phases[0].stalledSeconds, 0.05, 1e-6);
}

TEST(Pacer, DueTimesKeepToTheScheduleUntilTheRateChanges) {
    run::Pacer pacer(1000);
    const run::Pacer::Turn first = pacer.take(500);
    EXPECT_NEAR(toSeconds(pacer.take(250).due - first.due), 0.25, 1e-6);
    EXPECT_TRUE(pacer.holds(first));
    pacer.setRate(0);
    EXPECT_FALSE(pacer.holds(first));
    const TimePoint due = pacer.take(1'000'000).due;
    EXPECT_LE(due, systemClock().now());
    EXPECT_FALSE(results::isKnown(pacer.backlog(UINT64_MAX)));
}

TEST(PhaseRecorder, ALastSliverOfTimeIsNoBurstOfSpeed) {
    results::TrialUpdate update;
    const TimePoint start;
    run::PhaseRecorder recorder(update, "work", start, start);
    recorder.addSample(start + 100ms, {.rows = 1000}, {}, 0);
    recorder.addSample(start + 200ms, {}, {}, 0);
    recorder.addSample(start + 202ms, {.rows = 1000}, {}, 0);
    EXPECT_DOUBLE_EQ(update.samples[2].readings[Metric::RowsPerSecond], 2000 / 0.202);
}

TEST(LogicalSize, CountsARowAndItsIndexEntries) {
    const workload::RowSizer sizer(must(schema::readCreateTables(
        "CREATE TABLE t (id BIGINT PRIMARY KEY, s VARCHAR(9), n INT, KEY (s))"))[0]);
    EXPECT_EQ(sizer.bytesOf({Int128{1}, "abc", Int128{2}}), 2 * 8 + 2 * 3 + 4U);
    EXPECT_EQ(sizer.bytesOf({Int128{1}, schema::Null{}, schema::Null{}}), 2 * 8U);
}

TEST(LogicalSize, AnIndexOfAPrefixCountsNoMoreThanThat) {
    const workload::RowSizer sizer(
        must(schema::readSchema("CREATE TABLE t (body TEXT, KEY (body(3)))")).tables.at(0));
    EXPECT_EQ(sizer.bytesOf(schema::Row{schema::Value(std::string("abcdefgh"))}), 8 + 3U);
    const std::vector<std::optional<std::string>> cells(1, std::string("ab"));
    EXPECT_EQ(sizer.bytesOf(cells), 2 + 2U);
}

TEST(LogicalSize, DistinctKeysAreCountedClosely) {
    for (const std::uint64_t distinct : {100, 20'000, 1'000'000}) {
        run::DistinctCounter counter;
        for (std::uint64_t i = 0; i < 2 * distinct; ++i) {
            counter.add(run::hashOf({Int128{i / 2}}));
        }
        EXPECT_NEAR(counter.count() / static_cast<double>(distinct), 1, 0.03);
    }
}

TEST(Contents, TheDigestTellsNullFromEmptyAndOneColumnFromAnother) {
    EXPECT_NE(run::hashOf({schema::Null{}}), run::hashOf({""}));
    EXPECT_NE(run::hashOf({schema::Null{}}), run::hashOf({Int128{0}}));
    EXPECT_NE(run::hashOf({"ab", "c"}), run::hashOf({"a", "bc"}));
    EXPECT_NE(run::hashOf({Int128{1}, Int128{2}}), run::hashOf({Int128{2}, Int128{1}}));
}

TEST(Contents, AnyDifferenceIsNamed) {
    const auto verdict = [](std::uint64_t rows, std::uint64_t digest, const std::string& excuse) {
        results::Run record = exampleRun();
        record.trials[1].summary.contents = {{"t", rows, digest}};
        run::compareContents(record.summary, {record.trials.data(), &record.trials[1]}, excuse);
        return std::pair(record.summary.contents, record.summary.contentsNote);
    };
    using testing::Pair;
    EXPECT_THAT(verdict(2000, 42, ""), Pair(Contents::Equal, HasSubstr("2,000 rows")));
    EXPECT_THAT(verdict(1999, 42, ""),
                Pair(Contents::Different, HasSubstr("1,999 rows in InnoDB")));
    EXPECT_THAT(verdict(2000, 43, ""), Pair(Contents::Different, HasSubstr("other values")));
    EXPECT_THAT(verdict(1, 1, "it was timed"),
                Pair(Contents::NotCompared, HasSubstr("it was timed")));
}

TEST(Request, ItsCommandIsSafeToPasteAndHasNoPassword) {
    const run::Request request{{.profile = {.command = {"run", "my $(x)'s.toml"}},
                                .changes = {{"memory", "1 GB"}},
                                .rows = "2M"},
                               {"innodb"},
                               targets::ServerAddress{"me", "secret", "db"}};
    EXPECT_EQ(
        request.command(),
        R"(fernbench run 'my $(x)'\''s.toml' --target innodb --rows 2M --set 'memory=1 GB' --server mysql://me@db:3306)");
}

} // namespace
} // namespace fernbench::test
