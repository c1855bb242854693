// What is worked out from a sweep's samples.
#include "harness/results/analysis/cycles.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/analysis/overtaking.h"
#include "harness/results/analysis/stall_list.h"
#include "harness/results/analysis/time_left.h"
#include "harness/results/tables/figure_tables.h"
#include "tests/support/example_run.h"
#include "tests/support/expect.h"

namespace fernbench::test {

namespace {

using namespace results;

std::vector<double> steps(std::initializer_list<std::pair<std::size_t, double>> parts) {
    std::vector<double> rates;
    for (const auto& [samples, rate] : parts) {
        rates.insert(rates.end(), samples, rate);
    }
    return rates;
}

std::array<results::Run, 1> runOf(std::vector<Trial> trials) {
    std::array runs{exampleSweep()};
    runs[0].trials = std::move(trials);
    return runs;
}

TEST(Findings, SayWhichDifferencesAreWithinTheSpread) {
    std::array runs{exampleSweep()};
    EXPECT_THAT(
        findings(runs, ""),
        ElementsAre("ft: Throughput went from 1.05K/s (interval 2s) to 1.10K/s (interval 9s), "
                    "which is within the spread of the repeats. Time stalled was 0 s for each. "
                    "Recovery went from 1.10 s (interval 2s) to 4.10 s (interval 9s)."));
    EXPECT_THAT(summaryTable(runs, "").rows[0],
                testing::IsSupersetOf({"ft, interval 2s", "1.05K", "±4.8%", "1.10 s"}));
    for (Trial& trial : runs[0].trials) {
        trial.summary.recovery.shareOfPeak = 0.6;
    }
    EXPECT_THAT(findings(runs, "").at(0), Not(HasSubstr("Recovery")));
    runs[0].trials.resize(2);
    EXPECT_THAT(findings(runs, "").at(0),
                AllOf(Not(HasSubstr("within the spread")), HasSubstr("Without repeats")));
}

TEST(Findings, AWideSpreadDoesNotCoverAFigureThatIsManyTimesSmaller) {
    const results::Spread wide{313, 171, 1290, {171, 313, 1290}};
    EXPECT_FALSE(isWithinSpread({0.24, 0.23, 0.24, {0.23, 0.24}}, wide));
    EXPECT_TRUE(isWithinSpread({160, 150, 170, {150, 170}}, wide));
}

TEST(Findings, TheCaveatNamesOnlyWhatWasMeasuredSo) {
    std::array runs{exampleRun()};
    runs[0].trials.push_back({{.target = "ft", .title = "Fractal tree"}});
    runs[0].trials.push_back(trialAt("sysbench", {1}));
    EXPECT_EQ(caveatOf(runs), "Fractal tree: embedded calls. InnoDB: SQL over a socket.");
}

TEST(Findings, TheCaveatPointsToTheLikeForLikeTargetAndGoesWithIt) {
    const auto without = [](std::ptrdiff_t trial) {
        results::Run run = exampleRunWithTwin();
        run.trials.erase(run.trials.begin() + trial);
        return caveatOf({&run, 1});
    };
    EXPECT_EQ(without(0), "");
    EXPECT_EQ(without(2), "Fractal tree: embedded calls. InnoDB: SQL over a socket. The target "
                          "ft-sql is like for like.");
    EXPECT_EQ(caveatOf(std::array{exampleRunWithTwin()}),
              "Fractal tree: embedded calls. InnoDB, Fractal tree via SQL: SQL over a socket.");
}

TEST(Findings, BesideTheEmbeddedEngineItsServerMeetsInnodbToo) {
    EXPECT_THAT(findings(std::array{exampleRunWithTwin()}, ""),
                testing::IsSupersetOf(
                    {HasSubstr("Fractal tree ran at 5.00× the rate of InnoDB"),
                     HasSubstr("Fractal tree ran at 2.00× the rate of Fractal tree via SQL"),
                     HasSubstr("Fractal tree via SQL ran at 2.50× the rate of InnoDB")}));
}

TEST(Spread, APercentileOfRepeatsComesFromTheirMergedHistograms) {
    std::array runs{exampleSweep()};
    for (const auto& [trial, latency, count] :
         {std::tuple(0, 1ms, 1000), std::tuple(3, 100ms, 5)}) {
        PhaseSummary& phase = runs[0].trials[trial].summary.phases[0];
        for (int i = 0; i < count; ++i) {
            phase.latencies.add(latency);
        }
        phase.latencyP99Ms = phase.latencies.percentile(0.99);
    }
    const Spread spread = spreadOf(variantsOf(runs)[0], results::Outcome::P99, "");
    EXPECT_NEAR(spread.centre, 1, 0.02);
    EXPECT_NEAR(spread.most, 100, 2);
}

TEST(Overtaking, IsFoundWhereTheFasterEngineFallsBehindForGood) {
    const Trial steady = trialAt("ft", steps({{100, 1000}}));
    const auto runs = runOf({steady, trialAt("innodb", steps({{20, 2000}, {200, 300}}))});
    const std::vector<Overtaking> found = overtakingsIn(runs, "");
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].winner.label, "ft");
    EXPECT_NEAR(found[0].rows, 4000, 250);
    EXPECT_THAT(findings(runs, ""),
                testing::Contains(HasSubstr("ft overtook innodb at about 4.00K rows")));
    EXPECT_TRUE(overtakingsIn(runOf({steady, trialAt("innodb", steps({{200, 500}}))}), "").empty());
    EXPECT_TRUE(
        overtakingsIn(runOf({steady, trialAt("innodb", steps({{50, 1010}, {50, 990}}))}), "")
            .empty());
}

TEST(Cycles, ADipAtEachCheckpointSurvivesAndAStrayOneDoesNot) {
    std::vector<double> rates(110, 1000);
    std::vector<Span> spans;
    for (int start = 10; start < 110; start += 20) {
        rates[start + 2] = 100;
        spans.push_back({Span::Kind::Checkpoint, start / 10.0, start / 10.0 + 0.4});
    }
    rates[45] = 0;
    auto runs = runOf({trialAt("ft", rates)});
    runs[0].trials[0].spans = spans;
    const FoldedCycle folded = foldCycles(variantsOf(runs)[0], "");
    EXPECT_EQ(folded.cycles, 5U);
    EXPECT_NEAR(folded.checkpointSeconds, 0.4, 1e-9);
    ASSERT_EQ(folded.median.size(), 20U);
    for (std::size_t i = 0; i < 20; ++i) {
        EXPECT_NEAR(folded.median[i].y, i == 2 ? 100 : 1000, 1e-3) << i;
    }
    EXPECT_NEAR(folded.low[15].y, 400, 1e-3);
}

TEST(Stalls, EachHasItsLostWorkAndOnlyTheCausesThatWereRecorded) {
    Trial trial = trialAt("ft", steps({{20, 1000}, {5, 0}, {20, 1000}}));
    Span span{Span::Kind::Stall, 2, 2.5};
    const auto told = [&] {
        const Stall stall = explain(trial, 0, span);
        return stall.cause + ": " + stall.account;
    };
    EXPECT_NEAR(explain(trial, 0, span).lostRows, 500, 1e-6);
    EXPECT_EQ(told(), "unexplained: unexplained");
    span.waited[static_cast<std::size_t>(Wait::CacheMiss)] = 0.1;
    EXPECT_EQ(told(), "unexplained: cache miss 100 ms, unexplained 400 ms");
    span.waited[static_cast<std::size_t>(Wait::FlushDebt)] = 0.35;
    EXPECT_EQ(told(), "flush debt: flush debt 350 ms, cache miss 100 ms, unexplained 50.0 ms");

    span.waited = {};
    trial.summary.isEmbedded = false;
    trial.samples[10].readings[Metric::CheckpointAge] = 99;
    trial.samples[22].readings[Metric::CheckpointAge] = 12;
    EXPECT_EQ(told(), "unexplained: unexplained (checkpoint age 12%)");
    trial.samples[15].readings[Metric::WriteRate] = 1 << 20;
    trial.samples[23].readings[Metric::WriteRate] = 8 << 20;
    EXPECT_EQ(told(), "flush burst: flush burst 8.00 MiB/s (checkpoint age 12%)");
    trial.samples[23].readings[Metric::WriteRate] = 3 << 20;
    trial.samples[21].readings[Metric::FreePageWaits] = 3;
    trial.samples[25].readings[Metric::FreePageWaits] = 4;
    EXPECT_EQ(told(), "free-page waits: free-page waits 7 (checkpoint age 12%)");

    trial.summary.twin = "ft"; // Our own server times its waits, so a sign is no cause.
    EXPECT_EQ(told(), "unexplained: unexplained");
}

TEST(Selection, HasTheFiguresOfItsPartAlone) {
    auto runs = runOf({trialAt("ft", steps({{20, 1000}, {5, 0}, {20, 2000}}))});
    runs[0].trials[0].spans = {{Span::Kind::Stall, 2, 2.5}};
    EXPECT_THAT(selectionTable(runs, "", Axis::Seconds, {2.25, 3.25}).rows[0],
                ElementsAre("ft", "1,500", "1.50K", "0", "–", "250 ms", "–"));
    EXPECT_THAT(selectionTable(runs, "", Axis::Rows, {500, 1500}).rows[0],
                ElementsAre("ft", "1,000", "1.00K", "1.00K", "–", "0 s", "–"));
}

TEST(TimeLeft, GoesByTheSameVariantOrElseTheSameTarget) {
    results::Run run = exampleSweep();
    run.trials[0].summary.wallSeconds = 100;
    run.trials[1].summary = {.target = "ft",
                             .state = State::Running,
                             .variation = run.trials[1].summary.variation,
                             .wallSeconds = 40};
    run.trials[2].summary.state = run.trials[3].summary.state = State::Waiting;
    EXPECT_EQ(secondsLeft(run), 60 + 100 + 100);
    EXPECT_EQ(sweepProgress(run), "trial 2 of 4, about 4 min left");
}

} // namespace

} // namespace fernbench::test
