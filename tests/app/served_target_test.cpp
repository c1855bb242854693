// What is particular to `ft-sql`. The suites for each target cover the rest.
#include "harness/results/analysis/notes.h"
#include "harness/results/storage/history.h"
#include "tests/app/command_line.h"

#include <filesystem>
#include <set>

namespace fernbench::test {
namespace {

class ServedTarget : public CommandLine {
protected:
    results::Run recorded(Words words) const {
        words.emplace_back("--history=history");
        json(words);
        return must(must(results::History::open(box / "history")).load(1));
    }
};

std::set<std::string_view> tracksIn(const results::Trial& trial) {
    std::set<std::string_view> names;
    for (const results::Sample& sample : trial.samples) {
        for (const results::MetricInfo& row : results::metrics) {
            if (results::isKnown(sample.readings[row.metric])) {
                names.insert(row.name);
            }
        }
    }
    return names;
}

TEST_F(ServedTarget, HasTheTracksCheckpointsAndTreesOfTheEmbeddedEngine) {
    const results::Run run =
        recorded({"run", "checkpoints", "--target=ft,ft-sql", "--duration=1500ms", "--set=rate=5K",
                  "--set=warmup=0s", "--set=ft.checkpoint_interval=1h",
                  "--at=200ms:ft.checkpoint_interval=200ms"});
    const results::Trial& embedded = run.trials.at(0);
    const results::Trial& served = run.trials.at(1);
    EXPECT_THAT(tracksIn(served), testing::IsSupersetOf(tracksIn(embedded)));
    EXPECT_GT(served.phase(run.summary.mainPhase)->checkpoints, 0);
    EXPECT_THAT(served.summary.marks, testing::Contains(testing::Field(
                                          &results::Mark::kind, results::Mark::Kind::Change)));
    ASSERT_EQ(served.shapes.size(), embedded.shapes.size());
    EXPECT_EQ(served.shapes.back().name, embedded.shapes.back().name);
    EXPECT_TRUE(served.shapes.back().buffered);
    EXPECT_FALSE(served.replay.empty());
    EXPECT_EQ(results::caveatOf({&run, 1}),
              "Fractal tree: embedded calls. Fractal tree via SQL: SQL over a socket.");
}

TEST_F(ServedTarget, FollowsTheUpsertSettingAndSaysWhichKindItUsed) {
    const Json run = json(
        {"run", "upsert-counters", "--target=ft-sql", "--rows=2K", "--vary=ft.upsert=blind,read"});
    EXPECT_EQ(run["equal_contents"], true);
    EXPECT_THAT(run["trials"][0]["notes"].dump(),
                AllOf(HasSubstr("Upserts were blind"), Not(HasSubstr("Upserts read"))));
    EXPECT_THAT(run["trials"][1]["notes"].dump(),
                AllOf(HasSubstr("Upserts read the row first"), Not(HasSubstr("blind"))));
}

TEST_F(ServedTarget, KeepsAStoreWhoseTablesHaveTheirOwnNamesAndClusteringIndexes) {
    box.write("wide.toml", R"toml(
schema = "CREATE TABLE t (id INT PRIMARY KEY, v INT, note CHAR(60), CLUSTERING KEY (v), KEY plain (v))"
columns.t = { id = "sequential()", v = "uniform(1, 9)", note = "text('??????????????????????????????')" }
operations.add = { type = "insert" }
phases = [{ name = "fill", rows = 2000, mix = { add = 1 } }]
)toml");
    for (const std::string when : {"during", "after"}) {
        const Json run = json(
            {"run", "wide.toml", "--target=ft-sql", "--set=indexes=" + when, "--keep=" + when});
        const Json& sizes = run["trials"][0]["phases"].back()["sizes"];
        EXPECT_GT(sizes.at(1)["bytes"].get<double>(), 4 * sizes.at(2)["bytes"].get<double>());
        EXPECT_THAT(fernbench({"sql", when, "SELECT count(*) FROM t"}).output, HasSubstr("2000"));
        EXPECT_EQ(fernbench({"check", when}).end, status(0));
    }
    EXPECT_THAT(fernbench({"run", "wide.toml", "--target=ft,ft-sql", "--keep=both"}).errors,
                HasSubstr("ft and ft-sql each make one"));
}

TEST_F(ServedTarget, RunsInAScratchFolderWhosePathIsTooLongForASocket) {
    const std::string deep = box / std::string(120, 'd');
    std::filesystem::create_directory(deep);
    const Json run = json({"run", "rollup", "--target=ft-sql", "--rows=10", "--scratch=" + deep});
    EXPECT_EQ(run["trials"][0]["rows"], 10);
}

TEST_F(ServedTarget, ItsServerIsNotForStartingByHand) {
    const Outcome outcome = fernbench({"--private-serve"});
    EXPECT_EQ(outcome.end, status(1));
    EXPECT_THAT(outcome.errors, HasSubstr("for Fernbench's own use"));
}

} // namespace
} // namespace fernbench::test
