// A tuning run's budget, its cautions, and how it ends when it is resumed.
#include "harness/results/analysis/limits.h"
#include "harness/results/analysis/tuning_answer.h"
#include "harness/tuning/cautions.h"
#include "harness/tuning/ledger.h"
#include "harness/tuning/tuner.h"
#include "tests/harness/space/tuning_fixture.h"

namespace fernbench::test {
namespace {

using results::TargetTuning;

class TuningCourse : public TuningFixture {
protected:
    TuningCourse() {
        use("upsert-counters");
        request.experiment.rows = "2K";
        request.experiment.changes = {{"ft.compression", "none"}};
        request.tuning->goal = {results::Limit::Figure::Size, false};
        request.tuning->ranges = {{"ft.compression", "none,zstd:1"}};
        request.tuning->searchTrials = 2;
    }

    /// It is stopped when it reaches that stage.
    results::Run tune(run::Request asked, const std::string& program,
                      std::optional<TargetTuning::Stage> last = {}) {
        asked.scratchRoot = folder.path();
        run::Control control;
        const auto listener = [&](const results::Run& run, const results::RunUpdate&) {
            control.stop = control.stop || run.summary.tuning->targets[0].stage == last;
        };
        return must(tuning::runOrTune(asked, program, history, control, listener,
                                      [](const run::Briefing&) { return Status(); }));
    }

    std::string cautions(const results::Tuning& tuning) const {
        results::Run run;
        run.summary.tuning = tuning;
        return testing::PrintToString(tuning::cautionsAbout(run, {}, baseline()));
    }

    TempFolder home;
    results::History history = must(results::History::open(home / "history"));
};

TEST_F(TuningCourse, MoreTimeThatConfirmsNothingLeavesTheAnswer) {
    const results::Run first = tune(request, FERNBENCH_PROGRAM);
    const TargetTuning& before = first.summary.tuning->targets[0];
    ASSERT_EQ(before.verdict, TargetTuning::Verdict::Improved);
    for (std::size_t i = 0; i < first.trials.size(); ++i) {
        results::TrialSummary slow = first.trials[i].summary;
        slow.wallSeconds = 100;
        must(history.save(first.summary.id, i, {slow}));
    }
    const results::Run again =
        tune(must(tuning::resumption(first, std::chrono::minutes(1))), FERNBENCH_PROGRAM);
    const TargetTuning& after = again.summary.tuning->targets[0];
    EXPECT_EQ(after.verdict, TargetTuning::Verdict::Improved);
    EXPECT_EQ(after.finalistTrials, before.finalistTrials);
    EXPECT_EQ(after.gain.least, before.gain.least);
    EXPECT_THAT(after.notes, testing::Contains(HasSubstr("the earlier answer")));
}

TEST_F(TuningCourse, TrialsThatAllFailGiveNoVerdict) {
    const results::Run stopped = tune(request, FERNBENCH_PROGRAM, TargetTuning::Stage::Searching);
    ASSERT_EQ(stopped.summary.state, results::State::Stopped);
    const results::Run run = tune(must(tuning::resumption(stopped, {})), "/bin/false");
    EXPECT_EQ(run.summary.state, results::State::Failed);
    EXPECT_THAT(results::answerOf(run, run.summary.tuning->targets[0]),
                HasSubstr("no trial finished"));
}

TEST_F(TuningCourse, ANoteSaysThatTheConditionsAreNotChecked) {
    request.experiment.profile.text += "\n[conditions]\nsane.holds = 'SELECT 1'\n";
    const results::Run run = tune(request, FERNBENCH_PROGRAM, TargetTuning::Stage::Preparing);
    EXPECT_THAT(run.summary.tuning->notes, testing::Contains(HasSubstr("do not check")));
}

TEST_F(TuningCourse, WhatATargetSpentBeforeGivingUpIsLostToTheOthersEvenly) {
    results::RunSummary summary;
    summary.tuning = {
        .budgetSeconds = 1800,
        .spentSeconds = 400,
        .targets = {{}, {}, {.stage = TargetTuning::Stage::Done, .spentSeconds = 400}}};
    const run::RunListener listener;
    run::RunRecorder recorder(history, listener);
    tuning::Ledger ledger(recorder, summary, systemClock().now());
    EXPECT_NEAR(ledger.secondsLeft(ledger.tuning().targets[0]), 700, 60);
}

TEST_F(TuningCourse, ALimitThatGrowsWithTheWorkGetsACautionOnAShortenedTrial) {
    results::Tuning tuning{.limits = must(results::parseLimits("p99<20ms, size<2GiB"))};
    EXPECT_EQ(cautions(tuning), "{}");
    tuning.size.rows = "1000";
    EXPECT_THAT(cautions(tuning), AllOf(HasSubstr("may differ on size"), Not(HasSubstr("p99"))));
}

TEST_F(TuningCourse, ADurabilityBelowAServersOwnGetsACautionUnlessItWasAskedFor) {
    request.targets = {"innodb"};
    EXPECT_THAT(cautions({}), HasSubstr("durability=commit"));
    request.experiment.changes = {{"durability", "1s"}};
    EXPECT_EQ(cautions({}), "{}");
}

} // namespace
} // namespace fernbench::test
