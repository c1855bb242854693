// A tuning run in words, in tables and in JSON.
#include "engine/base/text.h"
#include "harness/results/analysis/limits.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/analysis/tuning_answer.h"
#include "harness/results/data_export.h"
#include "harness/results/tables/tuning_tables.h"
#include "tests/support/example_tuning.h"
#include "tests/support/expect.h"

#include <nlohmann/json.hpp>

namespace fernbench::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class TuningAnswer : public testing::Test {
protected:
    using Figure = results::Limit::Figure;
    using Verdict = results::TargetTuning::Verdict;

    results::TargetTuning& target(std::size_t index = 0) {
        return run.summary.tuning->targets.at(index);
    }
    std::string words(results::Reader reader = results::Reader::Terminal) const {
        return join(tuningFindings(run, reader), "\n");
    }
    nlohmann::json json() const { return nlohmann::json::parse(toJson(run)); }

    results::Run run = exampleTuning();
};

TEST_F(TuningAnswer, OnlyASensibleGoalIsTaken) {
    EXPECT_EQ(describe(results::parseGoal("Throughput", true).value()), "the most throughput");
    EXPECT_EQ(describe(results::parseGoal("p99", false).value()), "the lowest p99");
    EXPECT_THAT(errorOf(results::parseGoal("p99", true)), HasSubstr("p99 is better when lower"));
    EXPECT_THAT(errorOf(results::parseGoal("throughput", false)), HasSubstr("when higher"));
    EXPECT_THAT(errorOf(results::parseGoal("joy", true)), HasSubstr("there is no figure 'joy'"));
    EXPECT_EQ(questionOf(*run.summary.tuning),
              "The most throughput, with p99 < 20 ms and recovery < 3 s");
}

TEST_F(TuningAnswer, AGainHasTheDigitsThatItsIntervalNeeds) {
    EXPECT_EQ(results::formatGain({1.8, 1.6, 2.1}), "1.8× (1.6 to 2.1)");
    EXPECT_EQ(results::formatGain({1.3, 1.04, 1.62}), "1.30× (1.04 to 1.62)");
    EXPECT_EQ(results::formatGain({2, 1.96, 2.04}), "2.00× (1.96 to 2.04)");
    EXPECT_EQ(results::formatGain({2.5}), "2.5×");
    EXPECT_EQ(results::formatGain({}), "–");
}

TEST_F(TuningAnswer, AnImprovementTellsItsGainAndItsPrice) {
    target().gain = {1.8, 1.6, 2.1};
    EXPECT_THAT(words(), AllOf(StartsWith("InnoDB: 2 changes take throughput from "),
                               HasSubstr("a gain of 1.8× (1.6 to 2.1), within the limits."),
                               HasSubstr("Worse than before: p99 ("), HasSubstr(" recovery ("),
                               Not(HasSubstr("memory (")), Not(HasSubstr("written (")),
                               Not(HasSubstr("stalled (")), EndsWith("No safety is given up.")));
    target().changes[1].setting = "server.anything";
    EXPECT_THAT(words(), EndsWith("No change is known to cost safety."));
    target().changes[1].givesUp = "A power cut can spoil a table.";
    target().finalist.known.erase(Figure::Recovery);
    EXPECT_THAT(words(), AllOf(HasSubstr("Recovery was not timed"), Not(HasSubstr("No safety")),
                               EndsWith("Given up: A power cut can spoil a table.")));
    EXPECT_EQ(headlineOf(run), "tuned throughput: innodb 1.8×");
}

TEST_F(TuningAnswer, AGoalIsANounInItsSentence) {
    run.summary.tuning->goal = {Figure::Written, false};
    EXPECT_THAT(words(), HasSubstr("2 changes take the bytes written from "));
}

TEST_F(TuningAnswer, SettingsThatOnlyMeetTheLimitsAreNotCalledAGain) {
    target().gain = {0.8, 0.7, 0.9};
    target().baseline.known[Figure::Recovery] = 4.5;
    target().brokenByBaseline = {run.summary.tuning->limits[1]};
    EXPECT_THAT(words(),
                AllOf(HasSubstr("the baseline misses recovery < 3 s by 50% (4.50 s)"),
                      HasSubstr("a loss at 0.80× (0.70 to 0.90)"), Not(HasSubstr("a gain"))));
}

TEST_F(TuningAnswer, EachChangeHasItsServersNameAndSaysWhatIsOnlyEstimated) {
    run.trials[24].summary.settingsInEffect = {{"innodb.redo_size", "innodb_log_file_size=4096"}};
    run.trials[25].summary.settingsInEffect = {
        {"innodb.redo_size", "innodb_log_file_size=536870912"}};
    target().changes[0].contribution = {1.5, 1.3, 1.7};
    target().changes[1].contribution = {1.25};
    target().changes[1].trialsWithout = 0;
    target().changes[1].neededFor = {run.summary.tuning->limits[1]};
    const std::vector<results::TextTable> tables = tuningTables(run);
    ASSERT_EQ(tables.size(), 2U);
    EXPECT_THAT(tables[0].rows,
                ElementsAre(ElementsAre("innodb.redo_size", "innodb_log_file_size", "32MiB (4096)",
                                        "512MiB", "1.5× (1.3 to 1.7)"),
                            ElementsAre("innodb.io_capacity", "", "200", "2000",
                                        "1.2×, estimated; needed for recovery < 3 s")));
    EXPECT_THAT(tables[1].heads, ElementsAre("Figure", "Asked", "Before", "After", "Change"));
    EXPECT_EQ(tables[1].rows.size(), 7U);

    const nlohmann::json answer = json()["tuning"];
    EXPECT_EQ(answer["verdict"], "improved");
    EXPECT_EQ(answer["settings"],
              nlohmann::json({{"innodb.redo_size", "512MiB"}, {"innodb.io_capacity", "2000"}}));
    EXPECT_EQ(answer["gain"]["least"], target().gain.least);
    EXPECT_EQ(answer["confirmed"]["p99"], target().finalist[Figure::P99]);
    EXPECT_EQ(answer["baseline"].size(), 7U);
    EXPECT_EQ(answer["changes"][0]["server_variable"], "innodb_log_file_size");
    EXPECT_EQ(answer["changes"][1]["estimated"], true);
    EXPECT_EQ(answer["rounds"]["finalist"], nlohmann::json({26, 28, 30}));
}

TEST_F(TuningAnswer, AFinalistThatIsNoBetterIsNeverGivenAsTheAnswer) {
    run = exampleTuning({.verdict = Verdict::NoBetter});
    EXPECT_THAT(words(),
                AllOf(StartsWith("InnoDB: No better than what you have. In 3 fresh rounds"),
                      EndsWith("which is no proven gain.")));
    EXPECT_THAT(tuningTables(run).front().title, HasSubstr("not recommended"));
    const nlohmann::json answer = json()["tuning"];
    EXPECT_EQ(answer["verdict"], "no_better");
    EXPECT_EQ(answer["settings"], nlohmann::json::object());
    EXPECT_EQ(answer["gain"], nlohmann::json({{"ratio", 1}, {"least", 1}, {"most", 1}}));
    EXPECT_EQ(answer["confirmed"], answer["baseline"]);
    EXPECT_EQ(answer["finalist"]["settings"].size(), 2U);
    EXPECT_TRUE(answer["nearest_miss"].is_null());
}

TEST_F(TuningAnswer, TheNearestMissIsNamedWithItsDistance) {
    run = exampleTuning({.verdict = Verdict::Infeasible});
    EXPECT_LT(target().finalist[Figure::Recovery], target().baseline[Figure::Recovery]);
    target().finalist.known[Figure::Recovery] = 0.125;
    EXPECT_THAT(words(), AllOf(StartsWith("InnoDB: Nothing meets these limits"),
                               EndsWith("2 changes, misses recovery < 100 ms by 25% (125 ms).")));
    target().finalist.known[Figure::Recovery] = 0.09;
    EXPECT_THAT(words(), HasSubstr("recovery < 100 ms in 3 of 3 rounds (at worst "));
    const nlohmann::json answer = json()["tuning"];
    EXPECT_EQ(answer["settings"], nlohmann::json::object());
    EXPECT_EQ(answer["nearest_miss"]["missed"][0]["limit"], "recovery<100ms");
    EXPECT_EQ(answer["nearest_miss"]["figures"]["recovery"], 0.09);
}

TEST_F(TuningAnswer, WinnersAreComparedWithTheirLossesAndTheCaveat) {
    run = exampleTuning({.targets = 2});
    run.trials[target().baselineTrials[0]].summary.serverVariables = {{"version", "11"}};
    EXPECT_THAT(words(), AllOf(HasSubstr("Fractal tree beats InnoDB in throughput"),
                               HasSubstr(") over the rounds. Fractal tree is worse in "),
                               EndsWith("InnoDB: SQL over a socket.")));
    EXPECT_EQ(json()["tuning"]["target"], "ft");
    EXPECT_EQ(json()["tuning"]["targets"].size(), 2U);
    EXPECT_THAT(tuningTables(run).back().heads,
                ElementsAre("Figure", "Asked", "Fractal tree", "InnoDB"));

    target(1).verdict = Verdict::Infeasible;
    target(1).missedByFinalist = {run.summary.tuning->limits[0]};
    EXPECT_THAT(words(), HasSubstr("InnoDB meets the limits, and Fractal tree does not."));
    EXPECT_EQ(json()["tuning"]["target"], "innodb");
}

TEST_F(TuningAnswer, ABusyMachineIsNamedInTheAnswerAndNotForEachRound) {
    for (std::size_t place = 24; place < 28; ++place) {
        results::TrialSummary& trial = run.trials[place].summary;
        trial.phases.back().interference = {.watchedSeconds = 8, .busySeconds = 8};
        trial.notes = {"The machine was busy for 8 s of 8 s.",
                       fmt::format("It held {} MiB.", place)};
    }
    EXPECT_THAT(answerOf(run, target()), HasSubstr("other work in 4 of 6 confirming trials"));
    EXPECT_THAT(join(results::notesOf({&run, 1}), "\n"),
                AllOf(HasSubstr("InnoDB, before, in some rounds: It held 24 MiB.\n"),
                      Not(HasSubstr("busy"))));
}

TEST_F(TuningAnswer, AStoppedRunClaimsNothingAndSaysHowToGoOn) {
    run = exampleTuning({.isSearching = true});
    EXPECT_THAT(tuningProgress(run),
                AllOf(StartsWith("InnoDB, searching, trial 13, about 8 min left; best so far "),
                      EndsWith("× (not confirmed)")));
    run.summary.state = run.trials.back().summary.state = results::State::Stopped;
    EXPECT_EQ(tuningProgress(run), "");
    EXPECT_THAT(words(), AllOf(HasSubstr("stopped after 12 trials"), Not(HasSubstr("×")),
                               EndsWith("fernbench tune --resume 1")));
    EXPECT_THAT(words(results::Reader::Window), Not(HasSubstr("--")));
    EXPECT_TRUE(tuningTables(run).empty());
    const nlohmann::json answer = json()["tuning"];
    EXPECT_TRUE(answer["verdict"].is_null());
    EXPECT_TRUE(answer["gain"]["ratio"].is_null());
    EXPECT_TRUE(answer["confirmed"]["throughput"].is_null());
}

TEST_F(TuningAnswer, ABudgetTooShortToMeasureAnythingSaysSo) {
    run.trials.clear();
    target() = {"innodb", "InnoDB", results::TargetTuning::Stage::Done, Verdict::NoBetter};
    EXPECT_THAT(words(), AllOf(HasSubstr("too short to measure anything"),
                               EndsWith("--resume 1 --budget TIME")));
    EXPECT_TRUE(tuningTables(run).empty());
}

TEST_F(TuningAnswer, TheExportsHaveEveryTrialWithItsRole) {
    const nlohmann::json trials = json()["trials"];
    ASSERT_EQ(trials.size(), 30U);
    EXPECT_EQ(trials[0]["role"], "baseline");
    EXPECT_EQ(trials[22]["role"], "pruning");
    const std::vector<std::string> lines = split(trimmed(results::toCsv({&run, 1})), '\n');
    EXPECT_EQ(lines.size(), 1 + 30 * 80U);
    EXPECT_THAT(lines[0], EndsWith(",role,statements_per_second"));
    EXPECT_THAT(lines[81], EndsWith(",search,"));
    EXPECT_THAT(lines.back(), EndsWith(",confirming,"));
    const results::TextTable table = searchTable(run);
    EXPECT_THAT(table.heads, ElementsAre("Trial", "Role", "Changes", "Outcome", "Throughput", "p99",
                                         "Recovery"));
    EXPECT_EQ(table.rows.at(6).at(3), "failed");
}

} // namespace
} // namespace fernbench::test
