// The shipped profiles and the sample files, through the real program and a real server.
#include "engine/base/text.h"
#include "harness/workload/profile_source.h"
#include "tests/app/command_line.h"
#include "tests/support/sample_data.h"

namespace fernbench::test {

namespace {

Json phaseNamed(const Json& trial, const std::string& name) {
    return *std::ranges::find(trial.at("phases"), name, [](const Json& phase) {
        return phase.at("name").get<std::string>();
    });
}

class ShippedExperiment : public CommandLine, public testing::WithParamInterface<std::string> {};

TEST_P(ShippedExperiment, EndsWithEqualContentsAndAnswers) {
    EXPECT_THAT(fernbench({"profiles"}).output, HasSubstr(GetParam() + " "));
    const bool isSlow = GetParam().starts_with("ycsb") || GetParam().starts_with("oltp");
    const bool isTpcc = GetParam() == "tpcc-like";
    const int rows = isTpcc ? 100 : (isSlow ? 500 : 5000);
    Words words{
        "run",       GetParam(), "--rows", std::to_string(rows), "--target=ft,innodb,ft-sql",
        smallRedoLog};
    if (isTpcc) {
        words.insert(words.end(), {"--set=items=100", "--set=customers=10", "--set=threads=1"});
    }
    const Json run = json(words);
    const bool hasSql =
        !isTpcc && must(workload::findProfile(GetParam())).text.find("sql = ") != std::string::npos;
    EXPECT_EQ(run["equal_contents"], true);
    EXPECT_EQ(run["equal_answers"], hasSql ? Json(true) : Json());
    ASSERT_EQ(run["trials"].size(), 3U);
    for (const Json& trial : run["trials"]) {
        EXPECT_EQ(trial["status"], "finished");
        EXPECT_EQ(trial["rows"], rows);
        EXPECT_EQ(trial["logical_bytes"], run["trials"][0]["logical_bytes"]);
        for (const char* key : {"seconds", "disk_bytes", "peak_memory_bytes"}) {
            EXPECT_GT(trial.at(key).get<double>(), 0) << key;
        }
        EXPECT_EQ(trial["rows_per_second"] > 0, GetParam() != "video");
    }
    EXPECT_TRUE(run["trials"][1]["checkpoints"].is_number());
    EXPECT_EQ(json({"history"}).back(), run);
    EXPECT_TRUE(box.isClean());
}

std::vector<std::string> shippedNames() {
    std::vector<std::string> names;
    std::ranges::transform(workload::shippedProfiles(), std::back_inserter(names),
                           &workload::ProfileSource::name);
    return names;
}

INSTANTIATE_TEST_SUITE_P(Each, ShippedExperiment, testing::ValuesIn(shippedNames()),
                         [](const auto& each) { return join(split(each.param, '-'), "_"); });

TEST_F(CommandLine, IndexesAreKeptUpOrBuiltAfterwardsOrLeftOut) {
    std::set<Json> contents;
    for (const auto& [when, parts] :
         {std::pair<std::string, std::size_t>("none", 1), {"during", 5}, {"after", 5}}) {
        const Json run = json({"run", "ssb-words", "--rows=3K", "--set=indexes=" + when,
                               "--set=threads=2", "--target=ft,innodb,ft-sql", smallRedoLog});
        for (const Json& trial : run["trials"]) {
            EXPECT_EQ(trial["phases"].size(), when == "after" ? 2U : 1U);
            EXPECT_EQ(trial["phases"].front()["sizes"].size(), when == "during" ? 5U : 1U);
            EXPECT_EQ(trial["phases"].back()["sizes"].size(), parts);
            contents.insert(trial["tables"]);
        }
        EXPECT_THAT(run["trials"][1]["notes"].dump(), HasSubstr("2 LOAD DATA statements at once"));
        EXPECT_THAT(run["trials"][2]["notes"].dump(), HasSubstr("as batched inserts"));
    }
    EXPECT_EQ(contents.size(), 1U);
}

const std::string oneTable = R"toml(schema = "CREATE TABLE t (id INT PRIMARY KEY)"
[operations]
add = { type = "insert" }
[[phases]]
name = "fill"
main = true
rows = 10
mix = { add = 1 }
[[phases]]
name = "ask"
)toml";

TEST_F(CommandLine, AnswersThatDifferFailTheRun) {
    box.write("p.toml", oneTable + "sql = 'SELECT max(id) / 4 FROM t'"); // SQLite truncates this.
    const Outcome outcome = fernbench({"run", "p.toml", "--json", smallRedoLog});
    EXPECT_EQ(outcome.end, status(1));
    EXPECT_THAT(outcome.errors,
                HasSubstr("The answers to ask differ: 2 in Fractal tree, and 2.5 in InnoDB"));
    EXPECT_EQ(Json::parse(outcome.output)["equal_answers"], false);
}

TEST_F(CommandLine, ABadStatementIsNamedBeforeAnythingRuns) {
    box.write("p.toml", oneTable + "sql = 'DELETE FROM mysql.db'");
    EXPECT_THAT(fernbench({"run", "p.toml", "--target=innodb"}).errors,
                HasSubstr("cannot be named with its schema"));
    box.write("p.toml", oneTable + "sql = 'SELECT nope FROM t'");
    const Outcome outcome = fernbench({"run", "p.toml"});
    EXPECT_EQ(outcome.end, status(2));
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr("phase ask"), HasSubstr("nope")));
    EXPECT_EQ(json({"history"}), Json::array());
}

TEST_F(CommandLine, AParameterStaysTextInAStatement) {
    box.write("p.toml",
              oneTable +
                  "sql = 'SELECT :who, count(*) AS `update`, :zip, :code FROM "
                  "t'\n[parameters]\nwho = 'x'\nzip = '007'\ncode = { query = \"SELECT '5K'\" }");
    const std::string hostile = R"(\'); DELETE FROM t; -- "é)";
    const Json run = json({"run", "p.toml", "--set=who=" + hostile, smallRedoLog});
    for (const Json& trial : run["trials"]) {
        EXPECT_EQ(trial["phases"][1]["answer"]["rows"][0],
                  Json::array({hostile, "10", "007", "5K"}));
    }
}

TEST_F(CommandLine, AStatementThatOutlastsItsPhaseDoesNotDiluteTheRate) {
    box.write("p.toml", oneTable + R"toml(times = 5
groups = [{ name = "writer", mix = { add = 1 } }, { name = "slow", sql = "SELECT count(*) FROM t a, t b, t c, t d, t e, t f, t g" }])toml");
    const Json phase = json({"run", "p.toml", "--target=ft"})["trials"][0]["phases"][1];
    EXPECT_LT(phase["seconds"], phase["groups"][1]["end"]);
}

TEST_F(CommandLine, ABulkLoadStillChecksAUniqueKey) {
    box.write("t.csv", "id,code\n1,77\n2,77\n");
    box.write("t.sql", "CREATE TABLE t (id INT PRIMARY KEY, code INT, UNIQUE KEY (code))");
    const Json run = Json::parse(
        fernbench({"load", "t.csv", "--schema=t.sql", "--bulk", "--json", smallRedoLog}).output);
    for (const Json& trial : run["trials"]) {
        EXPECT_THAT(trial["message"].dump(), HasSubstr("'77'"));
    }
}

TEST_F(CommandLine, ADumpRunsWithTheSettingsOfAnOptionFile) {
    box.write("shop.sql", R"sql(-- MySQL dump
DROP TABLE IF EXISTS `orders`;
/*!40101 SET character_set_client = utf8 */;
CREATE TABLE `orders` (
  `id` bigint(20) unsigned NOT NULL AUTO_INCREMENT,
  `state` enum('new','it''s paid','2','1') NOT NULL DEFAULT 'new',
  `made` timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,
  `extra` json DEFAULT NULL,
  `note` text COMMENT 'a; b',
  `token` binary(16) NOT NULL,
  PRIMARY KEY (`id`), KEY `note` (`note`(10)), CLUSTERING KEY `made` (`made`)
) ENGINE=TokuDB DEFAULT CHARSET=latin1
/*!50100 PARTITION BY HASH (id) PARTITIONS 4 */;
INSERT INTO `orders` VALUES (1,'new',NULL,NULL,'x;','y');
CREATE TABLE `lines` (`order` int NOT NULL, `n` tinyint NOT NULL, `price` decimal(8,2), PRIMARY KEY (`order`,`n`));
)sql");
    box.write("my.cnf", "\xef\xbb\xbf[mysqld]\r\ntokudb_checkpointing_period = "
                        "60\r\ninnodb-io-capacity=777\r\nport=3307\r\n");
    const Outcome outcome =
        fernbench({"run", "shop.sql", "--rows=3K", "--my-cnf=my.cnf", smallRedoLog, "--json"});
    ASSERT_EQ(outcome.end, status(0)) << outcome.errors;
    EXPECT_THAT(outcome.errors, HasSubstr("port"));
    const Json run = Json::parse(outcome.output);
    EXPECT_EQ(run["equal_contents"], true);
    EXPECT_EQ(run["trials"][0]["tables"].size(), 2U);
    EXPECT_EQ(run["trials"][0]["settings"]["ft.checkpoint_interval"], "1m");
    EXPECT_EQ(run["trials"][1]["server_variables"]["innodb_io_capacity"], "777");
}

TEST_F(CommandLine, AnAmbiguousFileLoadsWithTheOptionThatItsMessageNames) {
    box.write("t.csv", "day,n\n03/04/2019,1\n");
    const Outcome refused = fernbench({"load", "t.csv"});
    EXPECT_EQ(refused.end, status(2));
    EXPECT_THAT(refused.errors,
                AllOf(HasSubstr("line 2"), HasSubstr("'day'"), HasSubstr("--date-order")));
    json({"load", "t.csv", "--date-order=dmy", "--target=ft", "--keep=kept"});
    EXPECT_EQ(json({"sql", "kept", "SELECT day FROM t"})[0]["day"], "2019-04-03");
}

TEST_F(CommandLine, AChosenEncodingReachesTheWorkerAndARepeat) {
    box.write("t.csv", "id,city\n1,\xce\xec\xf1\xea\n");
    json({"load", "t.csv", "--encoding=windows-1251", "--target=ft", "--keep=first"});
    json({"repeat", "last", "--keep=second"});
    for (const char* store : {"first", "second"}) {
        EXPECT_EQ(json({"sql", store, "SELECT city FROM t"})[0]["city"], "Омск");
    }
}

class SampleExperiment : public SampleDataTest, protected CommandRunner {};

TEST_F(SampleExperiment, RealFlightsGiveTheSameAnswers) {
    const Json run =
        json({"run", "ontime", "--data", sample("ontime/bts_2019_01.csv"), smallRedoLog});
    EXPECT_EQ(run["equal_contents"], true);
    EXPECT_EQ(run["equal_answers"], true);
    for (const Json& trial : run["trials"]) {
        EXPECT_EQ(phaseNamed(trial, "Q9")["answer"]["rows"].dump(), R"([["2019","4999"]])");
        for (std::size_t phase = 1; phase < trial["phases"].size(); ++phase) {
            EXPECT_GT(trial["phases"][phase]["answer"]["row_count"], 0) << phase;
        }
    }
}

TEST_F(SampleExperiment, AQueryIsSkippedIfTheFileLacksItsColumns) {
    const Json run =
        json({"run", "ontime", "--data", sample("ontime/dataexpo.csv.gz"), smallRedoLog});
    EXPECT_EQ(run["equal_answers"], true);
    EXPECT_EQ(run["trials"][0]["rows"], 43978);
    EXPECT_THAT(phaseNamed(run["trials"][0], "Q8 1y")["skipped"].dump(), HasSubstr("DestCityName"));
    EXPECT_NE(phaseNamed(run["trials"][0], "Q6")["answer"]["rows"][0][0], nullptr);
}

TEST_F(SampleExperiment, EveryDelimitedFileLoads) {
    std::size_t files = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(sample(""))) {
        if (const std::string path = entry.path();
            path.ends_with(".csv") || path.ends_with(".csv.gz") || path.ends_with(".tbl")) {
            EXPECT_EQ(json({"load", path, "--bulk", smallRedoLog})["equal_contents"], true) << path;
            ++files;
        }
    }
    EXPECT_GE(files, 14U);
}

TEST_F(SampleExperiment, YcsbFilesRunAsTheyAre) {
    for (const char letter : std::string_view("abcdef")) {
        const Json run = json({"run", sample("ycsb/workload") + letter, smallRedoLog});
        EXPECT_EQ(run["equal_contents"], true) << letter;
        EXPECT_EQ(run["trials"][0]["rows"], 1000) << letter;
        EXPECT_EQ(run["trials"][0]["tables"][0]["rows"],
                  letter == 'd' || letter == 'e' ? 1050 : 1000)
            << letter;
    }
}

} // namespace

} // namespace fernbench::test
