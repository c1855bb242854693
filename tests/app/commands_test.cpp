
#include "tests/app/command_line.h"

#include <unistd.h>

namespace fernbench::test {
namespace {

TEST_F(CommandLine, SeveralThreadsEndWithEqualContents) {
    EXPECT_EQ(json({"run", "rollup", "--rows=4K", "--set=threads=4", "--set=batch=5",
                    smallRedoLog})["equal_contents"],
              true);
}

TEST_F(CommandLine, ThreadsThatDeadlockOnHotRowsAllFinish) {
    box.write("hot.toml", R"toml(schema = "CREATE TABLE t (id INT PRIMARY KEY, n BIGINT)"
[operations]
fill = { type = "insert" }
bump = { type = "update", pick = "zipfian", add = ["n"] }
[[phases]]
name = "fill"
times = 10_000
mix = { fill = 1 }
[[phases]]
name = "bump"
main = true
rows = 40_000
mix = { bump = 1 }
)toml");
    const auto tablesWith = [&](const std::string& threads) {
        return json(
            {"run", "hot.toml", "--target=ft", "--set=threads=" + threads})["trials"][0]["tables"];
    };
    EXPECT_EQ(tablesWith("8"), tablesWith("1"));
}

TEST_F(CommandLine, EveryCodecAndModeStoresTheSameRows) {
    const Json plain = json(
        {"run", "rollup", "--rows=2K", "--target=ft", "--set=ft.compression=none"})["trials"][0];
    for (const char* change : {"ft.compression=lz4", "ft.compression=zlib", "ft.compression=lzma",
                               "ft.upsert=read", "unique_checks=off"}) {
        const Json trial =
            json({"run", "rollup", "--rows=2K", "--target=ft", "--set", change})["trials"][0];
        EXPECT_EQ(trial["tables"], plain["tables"]) << change;
        EXPECT_LT(trial["disk_bytes"], plain["disk_bytes"]) << change;
    }
}

TEST_F(CommandLine, AFixedRateIsNeverExceededAndFallingBehindIsNoted) {
    const Json paced =
        json({"run", "rollup", "--rows=4", "--target=ft", "--set=rate=5"})["trials"][0];
    EXPECT_LE(paced["rows_per_second"], 5);
    EXPECT_THAT(json({"run", "rollup", "--rows=5K", "--target=ft", "--set=rate=1G"}).dump(),
                HasSubstr("fell behind"));
}

TEST_F(CommandLine, AFileWithManyTextColumnsFitsInnodbToo) {
    std::string line = "1";
    for (int i = 0; i < 200; ++i) {
        line += "," + std::string(60, 'x');
    }
    box.write("wide.csv", line);
    EXPECT_EQ(json({"load", "wide.csv", smallRedoLog})["equal_contents"], true);
    EXPECT_THAT(fernbench({"export", "1", "--out=wide.csv"}).errors, HasSubstr("is not an export"));
    EXPECT_EQ(contentsOf(box / "wide.csv"), line);
}

TEST_F(CommandLine, LoadsAFileAndPrintsATable) {
    box.write("my flights.csv",
              "day;\"from `x`\";delay\r\n2019-01-06;Zürich;-2.00\r\n2019-01-06;'); --;\r\n");
    const Outcome outcome =
        fernbench({"load", "my flights.csv", "--index", "day,delay", smallRedoLog});
    EXPECT_EQ(outcome.end, status(0)) << outcome.errors;
    EXPECT_THAT(outcome.output, AllOf(HasSubstr("Run 1: my flights, finished"),
                                      HasSubstr("The contents are equal: 2 rows")));
    EXPECT_THAT(outcome.errors, HasSubstr("InnoDB: finished"));
}

TEST_F(CommandLine, ADuplicateKeyInAFileFailsTheRunAndIsNamed) {
    box.write("t.csv", "id\n1\n7\n7\n");
    box.write("t.sql", "CREATE TABLE t (id INT PRIMARY KEY)");
    const Outcome outcome = fernbench({"load", "t.csv", "--schema=t.sql", "--target=ft"});
    EXPECT_EQ(outcome.end, status(1));
    EXPECT_THAT(outcome.errors, HasSubstr("duplicate entry '7'"));
}

TEST_F(CommandLine, ExportsWithoutADisplay) {
    json({"run", "rollup", "--rows=2K", "--target=ft,null"});
    for (const auto& [name, start] : TextPairs{{"a.png", "\x89PNG"},
                                               {"a.svg", "<?xml"},
                                               {"a.PDF", "%PDF"},
                                               {"a.csv", "run,trial,"},
                                               {"a.json", "{"}}) {
        const Outcome outcome = fernbench({"export", "1", "--out", name});
        EXPECT_EQ(outcome.end + outcome.errors, status(0));
        EXPECT_THAT(contentsOf(box / name), testing::StartsWith(start));
    }
}

TEST_F(CommandLine, KeepsAStoreButNeverWritesOverOne) {
    const Words words{"run", "rollup", "--rows=500", "--target=ft", "--keep=kept"};
    json(words);
    EXPECT_THAT(fernbench(words).errors, HasSubstr("kept exists already"));
    EXPECT_EQ(json({"sql", "kept", "SELECT count(*) AS n FROM sbtest_r10"})[0]["n"], 51);
}

TEST_F(CommandLine, BadInputIsNamedAndStartsNothing) {
    for (const auto& [words, error] : std::vector<std::pair<Words, std::string>>{
             {{"run"}, "PROFILE is required"},
             {{"run", "iibnech"}, "did you mean 'iibench'?"},
             {{"run", "gone.toml"}, "gone.toml: it cannot be read"},
             {{"run", "rollup", "--set", "memroy=1G"}, "did you mean 'memory'?"},
             {{"run", "rollup", "--set", "memory=5s"}, "memory: '5s' is not a size"},
             {{"run", "rollup", "--set", "ft.node_size=200MiB"}, "the memory must be at least"},
             {{"run", "rollup", "--rows", "0"}, "above zero"},
             {{"run", "rollup", "--rows", "5", "--duration", "5s"}, "not both"},
             {{"run", "rollup", "--target", "ft,inodb"}, "did you mean 'innodb'?"},
             {{"run", "rollup", "--server", "mysql://me@localhost?socket=" + box / "none"},
              "cannot connect to"},
             {{"load", "."}, "Is a directory"},
             {{"export", "9", "--out", "a.png"}, "has no run 9"},
             {{}, "there is no display"}}) {
        const Outcome outcome = fernbench(words);
        EXPECT_EQ(outcome.end, status(2)) << error;
        EXPECT_THAT(outcome.errors, HasSubstr(error));
        EXPECT_EQ(outcome.output, "");
    }
    EXPECT_EQ(json({"history"}), Json::array());
    EXPECT_TRUE(box.isClean());
}

TEST_F(CommandLine, WithoutAServerTheEngineRunsAlone) {
    const Outcome outcome = box.run(
        {"FERNBENCH_MYSQLD=" + box / "none", program, "run", "rollup", "--rows=100", "--json"});
    EXPECT_EQ(outcome.end, status(0));
    EXPECT_THAT(outcome.errors, HasSubstr("install MariaDB"));
    const Json run = Json::parse(outcome.output);
    EXPECT_EQ(run["trials"][0]["status"], "finished");
    EXPECT_EQ(run["trials"][1]["status"], "skipped");
    EXPECT_EQ(run["equal_contents"], nullptr);
}

TEST_F(CommandLine, AnOrdinaryUserGetsAPrivateServerToo) {
    Words words{box / "fernbench", "run", "rollup", "--rows=100", smallRedoLog};
    std::filesystem::copy_file(program, words[0]);
    if (::geteuid() == 0) {
        words.insert(words.begin(),
                     {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
        ASSERT_EQ(::chown(box.path().c_str(), 65534, 65534) +
                      ::chown(box.scratch().c_str(), 65534, 65534),
                  0);
    }
    const Outcome outcome = box.run(words);
    EXPECT_THAT(outcome.output, HasSubstr("The contents are equal")) << outcome.errors;
    EXPECT_TRUE(box.isClean());
}

} // namespace
} // namespace fernbench::test
