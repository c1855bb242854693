#include "harness/results/analysis/findings.h"
#include "harness/results/data_export.h"
#include "harness/results/storage/encoding.h"
#include "harness/results/tables/figure_tables.h"
#include "harness/results/visible_text.h"
#include "tests/support/example_run.h"
#include "tests/support/expect.h"

#include <nlohmann/json.hpp>

namespace fernbench::test {
namespace {

void makeBusy(results::Trial& trial) {
    trial.summary.phases[0].interference = {.watchedSeconds = 2, .busySeconds = 1};
}

TEST(Evidence, NoFindingIsDrawnFromATrialOnABusyMachine) {
    std::array runs{exampleRun()};
    makeBusy(runs[0].trials[1]);
    EXPECT_THAT(
        results::findings(runs, ""),
        ElementsAre("The machine was busy with other work, so no finding is drawn from InnoDB."));
    EXPECT_EQ(summaryTable(runs, "").rows[1][0], "InnoDB (busy machine)");
}

TEST(Evidence, ABusyRepeatIsLeftOutOfItsVariant) {
    std::array runs{exampleSweep()};
    makeBusy(runs[0].trials[0]);
    EXPECT_THAT(
        results::findings(runs, ""),
        ElementsAre(HasSubstr("from ft, interval 2s, repeat 1."),
                    AllOf(HasSubstr("Recovery went from 1.20 s"), HasSubstr("Without repeats"))));
    EXPECT_THAT(summaryTable(runs, "").rows[0],
                testing::IsSupersetOf({"ft, interval 2s", "1.10K"}));
}

TEST(Evidence, NoFindingIsDrawnAboutAnIntervalThatItsTrialIsTooShortFor) {
    std::array runs{exampleSweep()};
    runs[0].trials = {trialAt("innodb", std::vector<double>(60, 500))};
    for (const auto& [interval, rate] : {std::pair("1s", 1000), {"3s", 2000}, {"20s", 9000}}) {
        results::TrialSummary& trial =
            runs[0].trials.emplace_back(trialAt("ft", std::vector<double>(60, rate))).summary;
        trial.variation = {{"ft.checkpoint_interval", interval}};
        trial.settings = {{"ft.checkpoint_interval", interval}};
    }
    EXPECT_THAT(results::findings(runs, ""),
                ElementsAre(HasSubstr("checkpoints every 20s: that takes at least 40s."),
                            "innodb ran at 0.250× the rate of ft, interval 3s.",
                            HasSubstr("from 1.00K/s (interval 1s) to 2.00K/s (interval 3s).")));
    for (results::Trial& trial : runs[0].trials) {
        trial.summary.settings["warmup"] = "5.5s";
        results::PhaseSummary& phase = trial.summary.phases[0];
        phase.warmupRows = phase.rows * 5.5 / 6;
        phase.warmupSeconds = 5.5;
    }
    EXPECT_THAT(results::findings(runs, ""),
                ElementsAre(HasSubstr("every 1s or 3s or 20s"),
                            "innodb ran at 0.500× the rate of ft, interval 1s."));
    EXPECT_EQ(summaryTable(runs, "").rows[3][0], "ft, interval 20s (too short)");
}

TEST(Evidence, NoFindingIsDrawnAboutASettingThatCouldNotBeReadBack) {
    std::array runs{exampleSweep()};
    for (results::Trial& trial : runs[0].trials) {
        trial.summary.variation[0].first = "server.Some-X";
        trial.summary.settingsInEffect = {{"memory", "pool=1"}};
    }
    EXPECT_THAT(
        results::findings(runs, ""),
        ElementsAre("No finding is drawn about server.Some-X, which could not be read back."));
    EXPECT_THAT(summaryTable(runs, "").rows[0][0], HasSubstr("(not read back)"));
    for (results::Trial& trial : runs[0].trials) {
        trial.summary.settingsInEffect["server.some_x"] = trial.summary.variation[0].second;
    }
    EXPECT_THAT(results::findings(runs, ""), ElementsAre(HasSubstr("went from")));
}

TEST(Evidence, ARedoLogThatNeverFilledIsNamed) {
    std::array runs{exampleSweep()};
    for (results::Trial& trial : runs[0].trials) {
        auto& choice = trial.summary.variation[0];
        choice = {"innodb.redo_size", choice.second == "2s" ? "32MiB" : "2GiB"};
        trial.summary.phases[0].writtenBytes = 1e8;
    }
    EXPECT_THAT(results::findings(runs, ""),
                ElementsAre(HasSubstr("never filled (redo size 2GiB)")));
}

TEST(Evidence, SizesAreNotComparedWhileTheyAreNotKnown) {
    std::array runs{exampleRun()};
    results::PhaseSummary& ours = runs[0].trials[0].summary.phases[0];
    results::PhaseSummary& theirs = runs[0].trials[1].summary.phases[0];
    const auto finding = [&] { return results::findings(runs, "").at(0); };
    theirs.awaitsWriting = true;
    EXPECT_EQ(finding(), "Fractal tree ran at 5.00× the rate of InnoDB.");
    theirs.awaitsWriting = false;
    ours.logicalBytes = theirs.logicalBytes = 5e6;
    EXPECT_EQ(finding(), "Fractal tree ran at 5.00× the rate of InnoDB.");
    ours.logicalBytes = 5e3;
    EXPECT_FALSE(results::isKnown(ours.compressionRatio()));
}

TEST(Evidence, TheRecoveryAndTheMachineAreStoredAndShown) {
    std::array runs{exampleRun()};
    results::TrialSummary& trial = runs[0].trials[0].summary;
    makeBusy(runs[0].trials[0]);
    trial.recovery = {.seconds = 2, .rowsChecked = 1234, .shareOfPeak = 0.95};
    trial = must(results::decodeTrialSummary(encode(trial)));
    const auto trials = nlohmann::json::parse(toJson(runs[0]))["trials"];
    EXPECT_EQ(trials[0]["recovery"],
              nlohmann::json({{"rows_checked", 1234}, {"share_of_peak", 0.95}}));
    EXPECT_EQ(trials[0]["interference"]["busy_machine"], true);
    EXPECT_EQ(trials[1]["interference"], nullptr);
    EXPECT_THAT(recoveryTable(runs).rows,
                ElementsAre(ElementsAre("Fractal tree", "2.00 s", "–", "95.0%", "1,234")));
}

TEST(VisibleText, SpellsOutWhatWouldSteerATerminalAndNothingElse) {
    for (const auto& [text, shown] :
         TextPairs{{"\x1b[2J\a", "\\u001b[2J\\u0007"},
                   {"a\rb\b\x7f", "a\\u000db\\u0008\\u007f"},
                   {"\xc2\x9b \x9b \xe2\x80", "\\u009b \\x9b \\xe2\\x80"},
                   {"a\0b"s, "a\\u0000b"},
                   {{'\xe2', '\x80', '\xae'}, "\\u202e"},
                   {"Größe × 日本 🙂\t\r\n", "Größe × 日本 🙂\t\r\n"}}) {
        EXPECT_EQ(results::visibleText(text), shown);
    }
    EXPECT_EQ(results::visibleLine("a\nb\tc"), "a b c");
}

} // namespace
} // namespace fernbench::test
