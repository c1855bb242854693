#include "tests/app/command_line.h"

namespace fernbench::test {
namespace {

TEST_F(CommandLine, RocksDbTakesItsSettingsAndReadsThemBack) {
    const TextPairs changes{{"rocksdb.memtable_share", "20"},    {"rocksdb.background_jobs", "3"},
                            {"rocksdb.compaction", "universal"}, {"rocksdb.level0_trigger", "2"},
                            {"rocksdb.level_multiplier", "6"},   {"rocksdb.compression", "none"},
                            {"rocksdb.block_size", "4KiB"},      {"rocksdb.setup", "balanced"}};
    Words words{"run",        "upsert-counters",    "--target=ft,rocksdb",
                "--rows=50K", "--set=memory=16MiB", "--set=rocksdb.bloom_bits=0"};
    for (const auto& [name, value] : changes) {
        words.push_back(fmt::format("--set={}={}", name, value));
    }
    const Json run = json(words);
    const Json& trial = run["trials"][1];
    if (trial["status"] == "skipped") {
        GTEST_SKIP() << "it was built without RocksDB";
    }
    EXPECT_EQ(run["equal_contents"], true);
    for (const auto& [name, value] : changes) {
        EXPECT_EQ(trial["settings_in_effect"][name], value) << name;
    }
}

TEST_F(CommandLine, RocksDbsSetUpForWritesTakesThePlaceOfThreeSettings) {
    const Json run = json({"run", "upsert-counters", "--target=ft,rocksdb", "--rows=20K",
                           "--set=memory=16MiB", "--set=threads=2", "--set=rocksdb.setup=write",
                           "--set=rocksdb.level0_trigger=2", "--set=rocksdb.block_size=4KiB"});
    const Json& trial = run["trials"][1];
    if (trial["status"] == "skipped") {
        GTEST_SKIP() << "it was built without RocksDB";
    }
    EXPECT_EQ(run["equal_contents"], true);
    for (const auto& [name, value] : TextPairs{{"rocksdb.setup", "write"},
                                               {"rocksdb.memtable_share", "75"},
                                               {"rocksdb.compaction", "universal"},
                                               {"rocksdb.level0_trigger", "8"},
                                               {"rocksdb.block_size", "4KiB"}}) {
        EXPECT_EQ(trial["settings_in_effect"][name], value) << name;
    }
    EXPECT_THAT(trial["notes"].dump(), testing::HasSubstr("takes the place of three settings"));

    for (const char* varied :
         {"--vary=rocksdb.memtable_share=20,40", "--vary=rocksdb.compaction=level,universal",
          "--vary=rocksdb.level0_trigger=2,4"}) {
        EXPECT_THAT(fernbench({"sweep", "upsert-counters", "--target=rocksdb",
                               "--set=rocksdb.setup=write", varied})
                        .errors,
                    testing::HasSubstr("rocksdb.setup takes its place"));
    }
}

} // namespace
} // namespace fernbench::test
