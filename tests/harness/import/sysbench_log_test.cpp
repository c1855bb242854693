#include "harness/import/sysbench_log.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

namespace fernbench::test {

namespace {

using results::Metric;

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
    EXPECT_THAT(errorOf(read(line(1, "5") + line(2, "nan") + line(3, "5"))), HasSubstr("line 2"));
}

} // namespace

} // namespace fernbench::test
