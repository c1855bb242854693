// What is said, stored and exported of each operation and class of statement.
#include "engine/base/text.h"
#include "harness/results/analysis/class_comparison.h"
#include "harness/results/analysis/findings.h"
#include "harness/results/analysis/notes.h"
#include "harness/results/data_export.h"
#include "harness/results/storage/bundle.h"
#include "harness/results/storage/replay_reference.h"
#include "harness/results/tables/decision_tables.h"
#include "harness/results/tables/figure_tables.h"
#include "harness/results/tables/operation_tables.h"
#include "tests/support/example_operations.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace fernbench::test {
namespace {

using testing::Contains;

class OperationResults : public testing::Test {
protected:
    /// Its rows, with " | " between the cells.
    std::vector<std::string> table(const std::string& title, results::TableRoom room = {}) const {
        std::vector<std::string> lines;
        for (const results::TextTable& one : results::operationTables({&run, 1}, room)) {
            if (one.title == title) {
                for (const std::vector<std::string>& row : one.rows) {
                    lines.push_back(join(row, " | "));
                }
                lines.push_back(one.note);
            }
        }
        return lines;
    }

    std::vector<std::string> findings() const { return results::findings({&run, 1}, ""); }
    nlohmann::json json() const { return nlohmann::json::parse(toJson(run)); }

    results::Run run = exampleReplay();
    TempFolder folder;
};

TEST_F(OperationResults, ClassesAreJudgedOnlyFromEnoughSamplesAndAClearDifference) {
    EXPECT_THAT(table("Classes of statement"),
                ElementsAre("insert into t values(?+) | 4.00× faster | 1,000 | 1.00 ms / 3.00 ms | "
                            "4.00 ms / 12.0 ms",
                            HasSubstr("a=? | 2.00× slower; answers differ | 800"),
                            HasSubstr("update t set a=? | no clear difference"),
                            HasSubstr("delete from t | too few to judge"),
                            HasSubstr("call p | – | 90 | left out |"), HasSubstr("median / p99")));
    run.trials[0].operations[0][0].latency.medianMost = 3.9;
    EXPECT_THAT(table("Classes of statement").front(), HasSubstr("no clear difference"));
}

TEST_F(OperationResults, EachOfSeveralTargetsHasATableAgainstTheBaseline) {
    run.trials.push_back(run.trials[1]);
    run.trials[2].summary.target = run.trials[2].summary.title = "other";
    run.summary.review.baseline = 0;
    EXPECT_THAT(table("Classes of statement: other").front(), HasSubstr("4.00× slower"));
    EXPECT_THAT(findings(),
                Contains(HasSubstr("InnoDB and Fractal tree answered 1 class differently.")));
}

TEST_F(OperationResults, ATargetThatStoresNothingIsNoRival) {
    const std::vector<std::string> without = findings();
    const std::vector<std::string> classes = table("Classes of statement");
    run.trials.insert(run.trials.begin(), results::Trial(run.trials[0]));
    run.trials[0].summary.target = run.trials[0].summary.title = "null";
    run.trials[0].summary.storesRows = false;
    EXPECT_EQ(findings(), without);
    EXPECT_EQ(table("Classes of statement"), classes);
}

TEST_F(OperationResults, ALongerTailAndUnequalCountsAreTold) {
    run.trials[0].operations[0][0].latency.p99 = 50;
    run.trials[1].operations[0][0].succeeded = 700;
    EXPECT_THAT(findings(), Contains(AllOf(HasSubstr("by the median"), HasSubstr("longer in 1."))));
    EXPECT_THAT(table("Classes of statement"),
                AllOf(Contains(HasSubstr("| 1,000 / 700 |")),
                      Contains(HasSubstr("those of Fractal tree / InnoDB"))));
}

TEST_F(OperationResults, NoTailIsJudgedOnFewSamples) {
    run.trials[1].operations[0][0].latency.samples = 999;
    EXPECT_THAT(findings(),
                Contains(AllOf(HasSubstr("by the median"), testing::Not(HasSubstr("shorter in")))));
}

TEST_F(OperationResults, AReplayDiffersFromItsBaselineInStatements) {
    run.summary.review.baseline = 0;
    EXPECT_THAT(results::decisionTables({&run, 1}, ""),
                Contains(testing::Field(&results::TextTable::heads, Contains("Statements/s"))));
}

TEST_F(OperationResults, ATrialOnABusyMachineIsNotJudged) {
    for (results::Trial& trial : run.trials) {
        trial.summary.phases[0].interference = {.watchedSeconds = 2, .busySeconds = 1};
    }
    EXPECT_THAT(table("Classes of statement"),
                AllOf(Not(Contains(HasSubstr("× faster"))),
                      Contains(HasSubstr("InnoDB is not judged (busy machine)"))));
    EXPECT_THAT(findings(),
                Contains(HasSubstr("no finding is drawn from Fractal tree or InnoDB.")));
}

TEST_F(OperationResults, FailuresOmissionsAndPlansAreListedForEachSide) {
    EXPECT_THAT(
        table("Failed, left out or answered differently"),
        ElementsAre(HasSubstr("a=? | Fractal tree | Its answers differ from those of InnoDB"),
                    "call p | Fractal tree | 90 left out: it calls a procedure",
                    "update t set a=? | Fractal tree | 10 failed: duplicate key (1062)", ""));
    EXPECT_THAT(table("Plans"), ElementsAre(HasSubstr("| Fractal tree | scan t\nfilter"),
                                            " | InnoDB | t: ref on a", testing::_));
    EXPECT_THAT(
        table("Classes of statement", {.classes = 2}),
        ElementsAre(testing::_, testing::_, HasSubstr("the 2 that took the most time of 5")));
}

TEST_F(OperationResults, AnswersAreComparedOnlyAfterTheSameStatements) {
    results::OperationFigures& ours = run.trials[0].operations[0][1];
    const results::OperationFigures& theirs = run.trials[1].operations[0][1];
    EXPECT_TRUE(answersDiffer(ours, theirs));
    for (const auto& spoil : std::vector<std::function<void(results::OperationFigures&)>>{
             [](auto& one) { one.answerDigest.reset(); }, [](auto& one) { --one.succeeded; },
             [](auto& one) { one.whyAnswersMayDiffer = "it reads the clock"; }}) {
        results::OperationFigures changed = ours;
        spoil(changed);
        EXPECT_FALSE(answersDiffer(changed, theirs));
    }
}

TEST_F(OperationResults, EachFindingOfSpeedSaysWhoRanFewerStatements) {
    const auto saysSo = HasSubstr("Fractal tree ran fewer of its statements: it left out 90 and "
                                  "failed 10 of 2,000, and InnoDB ran all 2,000.");
    EXPECT_THAT(
        findings(),
        ElementsAre(AllOf(HasSubstr("ran at 4.75× the rate"), saysSo),
                    AllOf(HasSubstr("faster than InnoDB in 1 and slower in 1; 1 had too few"),
                          HasSubstr("Fractal tree ran fewer of its statements."))));
    EXPECT_THAT(headlineOf(run), HasSubstr("ft 950/s (5.00% not done)"));
    EXPECT_THAT(results::notesOf({&run, 1}),
                Contains(HasSubstr("Of 2,000 statements in “insert”, 10 failed: duplicate key")));
}

TEST_F(OperationResults, JsonHasEachClassAndCsvKeepsANameAsText) {
    const nlohmann::json classes = json()["trials"][0]["classes"];
    ASSERT_EQ(classes.size(), 5U);
    EXPECT_EQ(classes[1]["fingerprint"], "select <b> from t where a=?");
    EXPECT_EQ(classes[1]["latency_ms"]["p50"], 2);
    EXPECT_EQ(classes[1]["answers_differ"], true);
    EXPECT_EQ(classes[2]["count"], 100);
    EXPECT_EQ(classes[2]["errors"], 10);
    EXPECT_EQ(classes[4]["left_out"], 90);
    EXPECT_TRUE(classes[4]["latency_ms"]["p50"].is_null());

    run = exampleMix();
    run.trials[0].operations[0][1].name = "=put(\"a\",1)";
    EXPECT_EQ(json()["trials"][1]["operations"][0]["per_second"], 750);
    EXPECT_THAT(
        results::toOperationCsv({&run, 1}),
        HasSubstr("\n1,1,ft,,1,insert,2,operation,,\"'=put(\"\"a\"\",1)\",500,0,0,0,250,2,"));
    const std::vector<std::string> lines = split(results::toOperationSampleCsv({&run, 1}), '\n');
    EXPECT_THAT(lines.at(1), testing::EndsWith(",get,0.2000,0.2000,750,0,1,1,1,0,0"));
    EXPECT_THAT(lines.at(8), testing::EndsWith(",250,0,2,50,50,1,0")) << "in the checkpoint";
}

TEST_F(OperationResults, TheyCrossABundleAndAHistoryWholeAndGoWithTheirRun) {
    results::History history = must(results::History::open(folder / "history"));
    for (results::Run original : {exampleMix(), exampleReplay()}) {
        original.summary.id = must(history.adopt(must(results::readBundle(
                                       folder.write("a", results::toBundle({&original, 1}))))))
                                  .front();
        const results::Run loaded = must(history.load(original.summary.id));
        EXPECT_EQ(toJson(loaded), toJson(original));
        EXPECT_EQ(results::toOperationSampleCsv({&loaded, 1}),
                  results::toOperationSampleCsv({&original, 1}));
    }
    EXPECT_TRUE(must(history.list()).back().trials[0].operations.empty());
    must(history.remove(std::array<std::int64_t, 2>{1, 2}));
    EXPECT_EQ(must(must(results::Sqlite::open(folder / "history"))
                       .integer("SELECT (SELECT count(*) FROM operations) + count(*)"
                                " FROM operation_chunks")),
              0);
}

TEST_F(OperationResults, AReleasedHistoryChangesItsVersionOnlyWhenItGetsOperations) {
    const std::string path = folder / "history";
    std::filesystem::copy(FERNBENCH_SOURCE "/tests/released/8f6efdb/history.sqlite", path);
    const auto version = [&] {
        return must(must(results::Sqlite::open(path)).integer("PRAGMA user_version"));
    };
    results::History history = must(results::History::open(path));
    const std::string before = toJson(must(history.load(1)));
    must(history.remove(std::array<std::int64_t, 1>{3}));
    EXPECT_EQ(version(), 2);
    const std::int64_t added = must(history.adopt({&run, 1})).front();
    EXPECT_EQ(version(), results::History::formatVersion);
    EXPECT_EQ(toJson(must(history.load(1))), before);
    EXPECT_EQ(must(history.load(added)).trials[1].operationsOf(0).size(), 5U);
}

TEST_F(OperationResults, ABundleWithTooManyOrDisorderedIsRefused) {
    const auto refusal = [&] {
        return errorOf(results::readBundle(folder.write("a", results::toBundle({&run, 1}))));
    };
    run.trials[0].operations[0].resize(10 * results::operationLimit + 1);
    EXPECT_THAT(refusal(), HasSubstr("more than 10000 operations or classes"));
    run = exampleMix();
    run.trials[0].operationSamples.front().seconds = 99;
    EXPECT_THAT(refusal(), HasSubstr("do not fit its phases"));
}

TEST_F(OperationResults, AnInferredProfileStandsBesideTheReplayOfItsOwnLog) {
    results::History history = must(results::History::open(folder / "history"));
    results::Run ofAnotherLog = exampleReplay();
    for (results::Trial& trial : ofAnotherLog.trials) {
        trial.operations[0][0].logged.count = 7;
    }
    // The median of three repeats stands for the first target.
    run.trials.insert(run.trials.end(), 2, results::Trial(run.trials[0]));
    run.trials[2].summary.repeat = 2;
    run.trials[3].summary.repeat = 3;
    run.trials[0].operations[0][0].latency.median = 9;
    must(history.adopt(std::vector{run, ofAnotherLog}));

    run = exampleRun(3);
    run.summary.reference.classes = {{"insert into t values(?+)", "insert t", {1000, 3}},
                                     {"select <b> from t where a=?", "", {800, 1}},
                                     {"delete from t", "", {200, 1}}};
    for (results::Trial& trial : run.trials) {
        trial.operations[0] = {classAt("insert t", 600, 1.5),
                               classAt("select <b> from t where a=?", 400, 1.5)};
    }
    EXPECT_THAT(table("The profile beside its log").back(), HasSubstr("Replay the log first"));
    addReplayedFigures(run.summary.reference, history);
    EXPECT_THAT(
        table("The profile beside its log"),
        ElementsAre("insert t | 50.00% | 60.00% | 3.00 ms | 1.00 ms / 1.50 ms | 4.00 ms / 1.50 ms",
                    HasSubstr("| 40.00% | 40.00% |"), HasSubstr("delete from t | 10.00% | 0.00% |"),
                    HasSubstr("(run 1, speed serial)")));
    EXPECT_THAT(findings(),
                Contains(AllOf(HasSubstr("in 10.0% of the statements"),
                               HasSubstr("90.0% on Fractal tree and 40.0% on InnoDB"))));
    EXPECT_EQ(json()["likeness"]["replay_run"], 1);
}

TEST_F(OperationResults, ABrokenConditionIsAFault) {
    using enum results::ConditionResult::Outcome;
    run = exampleRun();
    run.trials[0].summary.conditions = run.trials[1].summary.conditions = {{"sums", Held}};
    EXPECT_FALSE(run.wentWrong());
    EXPECT_THAT(findings(), Contains("The profile's conditions held."));
    run.trials[1].summary.conditions = {{"sums", Broken, "3 rows break it"}};
    EXPECT_TRUE(run.wentWrong());
    EXPECT_EQ(whyFailed(run), "On InnoDB, the condition “sums” is broken: 3 rows break it");
    EXPECT_THAT(results::conditionTable({&run, 1}).rows,
                ElementsAre(ElementsAre("sums", "broken: 3 rows break it", "InnoDB"),
                            ElementsAre("sums", "held", "Fractal tree")));
    EXPECT_EQ(json()["trials"][1]["conditions"][0]["held"], false);
}

TEST_F(OperationResults, WatchedServersAreInNoContest) {
    std::array runs{exampleRun(1), exampleRun(2)};
    for (std::size_t i = 0; i < runs.size(); ++i) {
        runs[i].summary.isWatch = true;
        runs[i].trials = {runs[i].trials[i]};
    }
    EXPECT_THAT(results::findings(runs, ""),
                ElementsAre(HasSubstr("wrote 1.00K rows a second"), HasSubstr("stalled once"),
                            HasSubstr("a higher rate is no more speed")));
    runs[0].trials[0].summary.phases[0].unwatchedSeconds = 1;
    EXPECT_THAT(results::findings(runs, "").at(0), HasSubstr("1.00 s could not be watched"));
}

TEST_F(OperationResults, AReplaysSummaryCountsStatements) {
    const results::Run played = exampleReplay();
    EXPECT_THAT(results::summaryTable({&played, 1}, "").heads, testing::Contains("Statements/s"));
}

} // namespace
} // namespace fernbench::test
