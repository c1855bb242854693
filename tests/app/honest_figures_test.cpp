// What keeps a real run's figures from misleading, and users' text from steering the terminal.
#include "engine/base/text.h"
#include "tests/app/command_line.h"

#include <sched.h>

#include <algorithm>
#include <thread>

namespace fernbench::test {
namespace {

using HonestFigures = CommandLine;

TEST_F(HonestFigures, ASweepFailsWhereTheServerMakesTwoValuesOne) {
    const Outcome outcome =
        fernbench({"sweep", "checkpoints", "--target=innodb", "--rows=1K", smallRedoLog,
                   "--no-recovery", "--vary=server.InnoDB-io-capacity=1,2,500", "--json"});
    EXPECT_EQ(outcome.end, status(1));
    EXPECT_THAT(outcome.errors, HasSubstr("both read back as innodb_io_capacity=100"));
    const Json trials = Json::parse(outcome.output)["trials"];
    EXPECT_THAT(trials[0]["notes"].dump(),
                HasSubstr("was given server.innodb_io_capacity=1, and has"));
    EXPECT_EQ(trials[1]["status"], "failed");
    EXPECT_EQ(trials[1]["phases"], Json::array());
    EXPECT_EQ(trials[2]["message"], "it never began");
    EXPECT_TRUE(box.isClean());
}

TEST_F(HonestFigures, ASweepFailsWhereTheEngineIgnoresTheSetting) {
    const Outcome outcome = fernbench(
        {"run", "checkpoints", "--target=myisam", "--rows=1K", "--vary=durability=commit,1s"});
    EXPECT_EQ(outcome.end, status(1));
    EXPECT_THAT(outcome.errors, HasSubstr("MyISAM ignores that setting"));
}

TEST_F(HonestFigures, ATargetThatIgnoresTheSettingDoesNotEndTheSweepOfAnother) {
    const Json run = json({"run", "checkpoints", "--target=myisam,ft", "--rows=1K",
                           "--vary=durability=commit,1s", "--repeat=2"});
    Words states;
    for (const Json& trial : run["trials"]) {
        if (trial["target"] == "myisam") {
            states.push_back(trial["status"]);
        } else {
            EXPECT_EQ(trial["status"], "finished");
        }
    }
    EXPECT_THAT(states,
                testing::UnorderedElementsAre("finished", "skipped", "finished", "skipped"));
    EXPECT_THAT(run["trials"].dump(), HasSubstr("MyISAM ignores durability"));
    EXPECT_EQ(run["equal_contents"], true);
}

TEST_F(HonestFigures, AShortSweepWarnsBeforeItStartsAndHasNoFinding) {
    const Outcome outcome = fernbench({"sweep", "checkpoints", "--target=ft", "--duration=200ms",
                                       "--no-recovery", "--vary=ft.checkpoint_interval=5s,60s"});
    EXPECT_EQ(outcome.end, status(0));
    EXPECT_THAT(outcome.errors, AllOf(testing::StartsWith("Warning: Trials of 200ms are too short"),
                                      HasSubstr("at least 2m, and trials of 138s leave a margin"),
                                      HasSubstr("--duration 138s")));
    EXPECT_THAT(outcome.output, AllOf(HasSubstr("too short for a finding"),
                                      HasSubstr("at least 2m."), Not(HasSubstr("went from"))));
}

TEST_F(HonestFigures, ATrialBesideARealLoadIsMarked) {
    const int cpu = ::sched_getcpu();
    const std::jthread load([cpu](const std::stop_token& stop) {
        cpu_set_t one{};
        CPU_SET(cpu, &one);
        ::sched_setaffinity(0, sizeof one, &one);
        while (!stop.stop_requested()) {
        }
    });
    // The shell stays the program's parent, which would not count as another.
    const Outcome outcome =
        box.run({"FERNBENCH_SYSTEM_ROOT=", "sh", "-c", "\"$@\"; exit", "sh", "taskset", "-c",
                 std::to_string(cpu), program, "run", "checkpoints", "--target=null",
                 "--duration=1s", "--set=warmup=0s", "--set=rate=1K", "--set=batch=10", "--json"});
    const Json trial = Json::parse(outcome.output)["trials"][0];
    EXPECT_EQ(trial["interference"]["busy_machine"], true) << trial["interference"];
    EXPECT_EQ(trial["marks"].at(0)["kind"], "busy_machine");
    EXPECT_THAT(outcome.errors, HasSubstr("machine busy"));
}

TEST_F(HonestFigures, TheCompressionRatioIsAbsentUntilTheDataIsWritten) {
    json({"run", "checkpoints", "--target=ft", "--rows=30K", "--set=rate=60K",
          "--set=ft.checkpoint_interval=1h"});
    fernbench({"export", "last", "--out=a.csv"});
    const std::vector<std::string> lines = split(trimmed(contentsOf(box / "a.csv")), '\n');
    const std::vector<std::string> heads = split(lines[0], ',');
    const auto ratioIn = [&](const std::string& line) {
        return split(line, ',').at(std::ranges::find(heads, "compression_ratio") - heads.begin());
    };
    for (const std::string& line : lines) {
        if (split(line, ',')[3] == "insert") {
            EXPECT_EQ(ratioIn(line), "") << line;
        }
    }
    EXPECT_THAT(lines[1], HasSubstr(",insert,"));
    EXPECT_THAT(std::stod(ratioIn(lines.back())), AllOf(testing::Gt(1), testing::Lt(20)));
}

TEST_F(HonestFigures, TheMachinesMemoryIsCheckedBeforeTheRun) {
    std::filesystem::create_directories(box / "system/proc");
    box.write("system/proc/meminfo", "MemTotal: 2097152 kB\nMemAvailable: 1048576 kB\n");
    EXPECT_THAT(
        fernbench({"run", "checkpoints", "--target=ft", "--rows=1K", "--set=memory=1TiB"}).errors,
        testing::StartsWith("Warning: memory=1TiB may not fit: this machine has 2.00 GiB"));
    EXPECT_THAT(json({"run", "checkpoints", "--target=ft", "--duration=1s", "--set=rate=1K",
                      "--at=0.1s:memory=8GiB"})["trials"][0]["notes"]
                    .dump(),
                HasSubstr("was refused: this machine has only 2.00 GiB"));
    const Outcome refused = fernbench({"run", "checkpoints", "--target=null", "--duration=1s",
                                       "--set=threads=256", "--set=batch=100K"});
    EXPECT_EQ(refused.end, status(2));
    EXPECT_THAT(refused.errors, HasSubstr("threads=256 and batch=100K"));
}

TEST_F(HonestFigures, EscapeSequencesInAProfileAreShownAsText) {
    const std::string odd = R"(\u001b]0;x\u0007\u009b)";
    box.write(
        "odd.toml",
        "title = \"" + odd + "\"\ndescription = \"" + odd +
            "\"\nschema = 'CREATE TABLE t (id INT PRIMARY KEY)'\noperations.add.type = 'insert'\n"
            "[published]\nsource = \"" +
            odd + "\"\n[[phases]]\nname = 'fill'\nrows = 10\nmix.add = 1\n");
    const Outcome run = fernbench({"run", "odd.toml", "--target=ft"});
    EXPECT_THAT(run.output, HasSubstr(odd));
    EXPECT_THAT(fernbench({"run", "no\x1b[2J.toml"}).errors, HasSubstr("no\\u001b[2J.toml"));
    fernbench({"export", "last", "--out=a.html"});
    EXPECT_THAT(contentsOf(box / "a.html"), HasSubstr(odd));
    for (const std::string& text : {run.output, run.errors, contentsOf(box / "a.html")}) {
        EXPECT_THAT(text, AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("\xc2\x9b"))));
    }
}

TEST_F(HonestFigures, AStoresTextIsExactInAPipeAndShownAsTextOnATerminal) {
    const std::string create = "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))";
    json({"load", box.write("t.csv", "id,v\n1,a\n"), "--schema", box.write("t.sql", create),
          "--table=t", "--target=ft", "--keep=store"});
    const std::string query = "SELECT char(27) || v AS x FROM t";
    EXPECT_EQ(fernbench({"sql", "store", query}).output, "x\n\033a\n");
    EXPECT_THAT(
        box.run({"script", "-qec", "'" + program + "' sql store '" + query + "'", "/dev/null"})
            .output,
        HasSubstr("\\u001ba"));
}

} // namespace
} // namespace fernbench::test
