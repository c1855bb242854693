// The server's other engines, for real. One that the server lacks fails the test if
// FERNBENCH_ALL_ENGINES is set, and must otherwise be skipped with the reason.
#include "engine/base/text.h"
#include "tests/app/command_line.h"

namespace fernbench::test {

namespace {

class OtherEngine : public CommandLine, public testing::WithParamInterface<std::string> {
protected:
    /// Null if the server has no such engine.
    Json runWithOurs(Words words) const {
        words.insert(words.end(),
                     {"--target=ft," + GetParam(), smallRedoLog, "--set=myisam.partitions=8"});
        const Json run = json(words);
        const std::string message = run["trials"][1]["message"].dump();
        const bool isMissing = message.find("the server has no") != std::string::npos ||
                               message.find("partition") != std::string::npos;
        return isMissing && std::getenv("FERNBENCH_ALL_ENGINES") == nullptr ? Json() : run;
    }
};

TEST_P(OtherEngine, LoadsAndAnswersAsOursDoes) {
    const bool isArchive = GetParam() == "archive";
    const Json run = runWithOurs({"run", isArchive ? "ssb-phrase" : "video", "--rows=4K"});
    if (run.is_null()) {
        GTEST_SKIP() << "the server lacks it";
    }
    const Json& trial = run["trials"][1];
    ASSERT_EQ(trial["status"], "finished") << trial["message"];
    if (GetParam() == "blackhole") {
        EXPECT_EQ(run["equal_contents"], nullptr);
        EXPECT_EQ(trial["disk_bytes"], nullptr);
        return;
    }
    EXPECT_EQ(run["equal_contents"], true);
    EXPECT_EQ(run["equal_answers"], isArchive ? Json() : Json(true));
    double parts = 0;
    for (const Json& part : trial["phases"][isArchive ? 0 : 1]["sizes"]) {
        parts += part["bytes"].get<double>();
    }
    EXPECT_GT(parts, 100'000);
    EXPECT_EQ(trial["disk_bytes"] > parts / 2, GetParam() != "engine:MEMORY");
}

INSTANTIATE_TEST_SUITE_P(Each, OtherEngine,
                         testing::Values("innodb-compressed", "innodb-page-compressed", "myisam",
                                         "myisam-fixed", "myisam-partitioned", "aria", "archive",
                                         "blackhole", "myrocks", "engine:MEMORY"),
                         [](const auto& each) {
                             return join(split(split(each.param, ':').back(), '-'), "_");
                         });

TEST_F(CommandLine, RocksDbEndsWithOurRowsAndSkipsWhatNeedsSql) {
    for (Words words : std::vector<Words>{{"rollup-hid-mid-id", "--set=threads=4"},
                                          {"upsert-counters"},
                                          {"oltp-read-write"},
                                          {"iibench-delete"},
                                          {"ycsb-e"},
                                          {"ssb-words", "--set=indexes=after"}}) {
        words.insert(words.begin(), "run");
        words.insert(words.end(), {"--rows=2K", "--target=ft,rocksdb"});
        const Json run = json(words);
        const Json& trial = run["trials"][1];
        if (trial["status"] == "skipped" && std::getenv("FERNBENCH_ALL_ENGINES") == nullptr) {
            GTEST_SKIP() << trial["message"];
        }
        ASSERT_EQ(trial["status"], "finished") << words[1] << trial["message"];
        EXPECT_EQ(run["equal_contents"], true) << words[1];
        EXPECT_GT(trial["disk_bytes"], 10'000) << words[1];
        EXPECT_EQ(trial["phases"].back()["skipped"] == "RocksDB has no SQL",
                  words[1] == "rollup-hid-mid-id" || words[1] == "upsert-counters");
    }
    const Json video = json({"run", "video", "--rows=1K", "--target=rocksdb,ft"});
    EXPECT_EQ(video["trials"][0]["status"], "skipped");
    EXPECT_THAT(video["trials"][0]["message"].dump(), HasSubstr("RocksDB has no SQL"));
}

TEST_F(CommandLine, ATargetThatCannotRunIsSkippedAndTheRestGoOn) {
    const Json run = json({"run", "ssb-words", "--rows=500", "--set=indexes=after",
                           "--target=archive,engine:PBXT,myisam-fixed,ft,myisam"});
    EXPECT_EQ(run["equal_contents"], true);
    const bool hasArchive =
        std::getenv("FERNBENCH_ALL_ENGINES") != nullptr ||
        run["trials"][0]["message"].dump().find("has no ARCHIVE") == std::string::npos;
    for (const auto& [trial, reason] :
         {std::pair(0, hasArchive ? "no secondary indexes" : "it is in the package mariadb-server"),
          {1, "no PBXT engine; it has "},
          {2, "cannot hold the TEXT column extra_data"}}) {
        EXPECT_EQ(run["trials"][trial]["status"], "skipped");
        EXPECT_THAT(run["trials"][trial]["message"].dump(), HasSubstr(reason));
    }
    EXPECT_EQ(fernbench({"run", "rollup", "--target=engine:PBXT"}).end, status(1));
    EXPECT_THAT(fernbench({"run", "rollup", "--target=engine:x; DROP"}).errors,
                HasSubstr("cannot be the name of an engine"));
    EXPECT_TRUE(box.isClean());
}

} // namespace

} // namespace fernbench::test
