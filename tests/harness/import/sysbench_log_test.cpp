#include "harness/import/sysbench_log.h"
#include "harness/results/analysis/series.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

namespace fernbench::test {

namespace {

using results::Metric;
using testing::Contains;

class SysbenchLog : public testing::Test {
protected:
    Result<results::Run> read(const std::string& text) const {
        return workload::readSysbenchLog(folder.write("night.log", text));
    }

    static std::string line(int second, const std::string& rate, const std::string& end = "\n") {
        return fmt::format("[ {}s ] thds: 8 tps: {} qps: 900.00 (r/w/o: 1.00/2.00/3.00) lat "
                           "(ms,99%): 12.50 err/s: 0.00 reconn/s: 0.00{}",
                           second, rate, end);
    }

    static std::string summary(int slowest, int p99) {
        return fmt::format("Latency (ms):\n     max:   {}.00\n     99th percentile:  {}.00\n",
                           slowest, p99);
    }

    static inline const std::string heading =
        "sysbench 1.0.20 (using LuaJIT)\n\nThreads started!\n";
    TempFolder folder;
};

TEST_F(SysbenchLog, AnIntervalWithoutTransactionsIsAStallWithNoLatency) {
    for (const char* end : {"\n", "\r\n", "\r"}) {
        const results::Trial trial =
            must(read("\xef\xbb\xbfsysbench 1.0.20 (using LuaJIT)"s + end + line(2, "100.50", end) +
                      "12:00:04 " + line(4, "0.00", end) + line(6, "50", end) + "   max:   2345.6"))
                .trials.at(0);
        EXPECT_EQ(trial.summary.title + ", " + trial.summary.version, "night, sysbench 1.0.20");
        EXPECT_EQ(trial.phase(0)->rows, 301);
        EXPECT_EQ(trial.phase(0)->stalledSeconds, 2);
        EXPECT_EQ(trial.phase(0)->latencyMaxMs, 2345.6);
        EXPECT_EQ(trial.samples.at(0).readings[Metric::LatencyP99], 12.5);
        EXPECT_FALSE(results::isKnown(trial.samples.at(1).readings[Metric::LatencyP99]));
    }
}

TEST_F(SysbenchLog, TheOlderFormatIsReadAlsoWhereItCountsNoTransactions) {
    const results::Trial trial = must(read("[   1s] threads: 4, tps: 0.00, reads: 10.00, writes: "
                                           "30.00, response time: 1.25ms (95%), errors: 0.00\n"))
                                     .trials.at(0);
    EXPECT_EQ(trial.phase(0)->rowsPerSecond(), 40);
    EXPECT_EQ(trial.samples.at(0).readings[Metric::LatencyP95], 1.25);
    EXPECT_THAT(trial.summary.notes.at(0), HasSubstr("one of its queries"));
}

TEST_F(SysbenchLog, ATailAndALaterRunAreTrialsOfTheirOwn) {
    const results::Run run =
        must(read(line(500, "10") + line(510, "10") + line(10, "20") + "[ 20s ] thds: 8 tp"));
    ASSERT_EQ(run.trials.size(), 2U);
    EXPECT_EQ(run.trials[0].phase(0)->seconds, 20);
    EXPECT_EQ(run.trials[1].summary.title, "night, part 2");
    EXPECT_THAT(run.summary.notes, ElementsAre(HasSubstr("Line 4")));
}

TEST_F(SysbenchLog, WhatIsNoLogIsNamed) {
    EXPECT_THAT(errorOf(read("transactions: 5 (1.0 per sec.)\n")),
                AllOf(HasSubstr("night.log"), HasSubstr("--report-interval")));
    EXPECT_THAT(errorOf(read(line(1, "nan"))), HasSubstr("line 1"));
    EXPECT_THAT(errorOf(read("1,2,3,4,5,6,7,8,9,10\n")), HasSubstr("neither"));
    EXPECT_THAT(errorOf(read(heading + "FATAL: error 1045: Access denied\n")),
                HasSubstr("before its first report: FATAL: error 1045"));
}

TEST_F(SysbenchLog, LatencyIsReadInItsOwnUnit) {
    const results::Run run = must(read(
        "[   1s] threads: 4, tps: 100.00, reads: 14.00, writes: 4.00, response time: 12500.00us "
        "(99%), errors: 0.00\n    response time:\n  max:  20000.00us\n  approx.  99 percentile: "
        "13000.00us\n"
        "[ 1s ] thds: 4 eps: 9.00 lat (us,99%): 250.00\nLatency (us):\n  max:  500.00\n"
        "[ 1s ] thds: 4 eps: 9.00 lat (ticks,99%): 250.00\n"));
    ASSERT_EQ(run.trials.size(), 3U);
    EXPECT_EQ(run.trials[0].samples[0].readings[Metric::LatencyP99], 12.5);
    EXPECT_EQ(run.trials[0].phase(0)->latencyP99Ms, 13);
    EXPECT_EQ(run.trials[0].phase(0)->latencyMaxMs, 20);
    EXPECT_EQ(run.trials[1].samples[0].readings[Metric::LatencyP99], 0.25);
    EXPECT_EQ(run.trials[1].phase(0)->latencyMaxMs, 0.5);
    EXPECT_THAT(run.trials[2].summary.notes, Contains(HasSubstr("known unit")));
}

TEST_F(SysbenchLog, OnlyTheRunThatDiedHasFailed) {
    const results::Run run =
        must(read(heading + line(1, "5") + summary(9, 5) + "FATAL: in cleanup\n" + heading +
                  line(1, "5") + "FATAL: error 2013\nFATAL: another\n" + heading + line(1, "5")));
    ASSERT_EQ(run.trials.size(), 3U);
    EXPECT_EQ(run.summary.state, results::State::Failed);
    EXPECT_THAT(run.summary.notes, ElementsAre(HasSubstr("in cleanup")));
    EXPECT_EQ(run.trials[0].summary.state, results::State::Finished);
    EXPECT_EQ(run.trials[1].summary.state, results::State::Failed);
    EXPECT_EQ(run.trials[1].summary.message, "FATAL: error 2013");
    EXPECT_THAT(run.trials[2].summary.notes, Contains(HasSubstr("cut off")));
}

TEST_F(SysbenchLog, TheQueueIsTheBacklog) {
    const results::Trial trial =
        must(read(line(1, "5") + "[ 1s ] queue length: 50, concurrency: 8\n" + line(2, "5") +
                  "[ 2s ] queue length: 100 concurrency: 8\n"))
            .trials.at(0);
    EXPECT_EQ(trial.samples.at(0).readings[Metric::Backlog], 50);
    EXPECT_EQ(trial.samples.at(1).readings[Metric::Backlog], 100);
}

TEST_F(SysbenchLog, CheckpointReportsGiveTheSlowestOfAllAndNoPercentile) {
    const auto log = [](int first, const std::string& end) {
        return heading + line(1, "5") + "[ 2s ] Checkpoint report:\n" + summary(first, 5) +
               "[ 2s ] thds: 8 eps: 5.00 lat (ms,99%): 0.00\n" + line(3, "5") + end;
    };
    for (const auto& [first, last] : {std::pair(10, 900), std::pair(900, 10)}) {
        const results::Run run = must(read(log(first, summary(last, 7))));
        ASSERT_EQ(run.trials.size(), 1U);
        EXPECT_EQ(run.trials[0].phase(0)->latencyMaxMs, 900);
        EXPECT_FALSE(results::isKnown(run.trials[0].phase(0)->latencyP99Ms));
        EXPECT_FALSE(results::isKnown(run.trials[0].samples.at(1).readings[Metric::LatencyP99]));
    }
    EXPECT_FALSE(results::isKnown(must(read(log(10, ""))).trials[0].phase(0)->latencyMaxMs));
}

TEST_F(SysbenchLog, ARunThatReportsLessOftenIsATrialOfItsOwn) {
    const std::string first = line(1, "100") + line(2, "100") + line(3, "100");
    const std::string second = line(10, "900") + line(20, "900") + line(30, "900");
    for (const std::string& between : {heading, summary(10, 5), "Threads started!\n"s}) {
        const results::Run run =
            must(read(fmt::format("{}{}{}{}", first, between, second, summary(50, 5))));
        ASSERT_EQ(run.trials.size(), 2U);
        EXPECT_EQ(run.trials[0].phase(0)->rows, 300);
        EXPECT_EQ(run.trials[1].phase(0)->rows, 27'000);
        EXPECT_EQ(run.trials[1].phase(0)->latencyMaxMs, 50);
    }
    EXPECT_EQ(must(read(first + "[ 10s ] thds: 64 eps: 9.00 lat")).trials.size(), 2U);
    EXPECT_THAT(must(read(first + line(13, "9"))).trials[0].summary.notes,
                Contains(HasSubstr("10 s apart")));
}

TEST_F(SysbenchLog, CsvAndJsonReportsGiveTheSameTrial) {
    const auto report = [](const char* form) {
        return fmt::format(fmt::runtime(form), 1, 100) + fmt::format(fmt::runtime(form), 2, 0) +
               fmt::format(fmt::runtime(form), 3, 200);
    };
    for (const char* form :
         {"{},4,{}.00,20.00,14.00,4.00,2.00,12.50,0.00,0.00\n",
          "\"{}\";4;{},00;20;14;4;2;12,5;0;0;\r\n",
          "  {{\n    \"time\":    {},\n    \"threads\": 4,\n    \"tps\": {}.00,\n    \"qps\": {{\n"
          "      \"total\": 0.00\n    }},\n    \"latency\": 12.50,\n    \"reconnects\": 0.00\n  "
          "}},\n"}) {
        const results::Trial trial = must(read(report(form) + summary(1200, 11))).trials.at(0);
        EXPECT_EQ(trial.phase(0)->rows, 300) << form;
        EXPECT_EQ(trial.phase(0)->seconds, 3);
        EXPECT_EQ(trial.phase(0)->stalledSeconds, 1);
        EXPECT_EQ(trial.samples.at(0).readings[Metric::LatencyP99], 12.5);
        EXPECT_THAT(must(read(report(form))).trials.at(0).summary.notes,
                    Contains(HasSubstr("which percentile")));
    }
}

TEST_F(SysbenchLog, NoRowsAreCountedForAReportThatCannotBeRead) {
    const results::Run run = must(read("1,4,n/a,2,1,1,0,5,0,0\n2,4,10,2,1,1,0,5,0,0\n"
                                       "3,4,10,2,1,1,0,5,0,0\n4,4,1\n5,4,10,2,1,1,0,5,0,0\n"));
    EXPECT_EQ(run.trials.at(0).phase(0)->rows, 30);
    EXPECT_EQ(run.trials.at(0).phase(0)->rowsPerSecond(), 10);
    EXPECT_THAT(run.summary.notes, ElementsAre(HasSubstr("Line 1 and 1 more")));
}

TEST_F(SysbenchLog, AWildRateIsLeftOutAndDoesNotLowerTheMean) {
    for (const char* wild : {"18000000000000000000.00", "4294967196.00", "nan", "-5.00"}) {
        const results::Trial trial =
            must(read(line(1, "100") + line(2, wild) + line(3, "100"))).trials.at(0);
        EXPECT_EQ(trial.phase(0)->rows, 200) << wild;
        EXPECT_EQ(trial.phase(0)->rowsPerSecond(), 100);
        EXPECT_EQ(trial.phase(0)->stalls, 0);
        EXPECT_THAT(
            results::PhaseSeries(trial, 0, results::Axis::Seconds).averageThroughput(3),
            AllOf(testing::SizeIs(2), testing::Each(testing::Field(&results::Point::y, 100))));
        EXPECT_THAT(trial.summary.notes, Contains(HasSubstr("Line 2")));
    }
}

} // namespace

} // namespace fernbench::test
