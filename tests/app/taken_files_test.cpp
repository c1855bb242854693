// Runs whose settings come from an option file or from YCSB's properties.
#include "tests/app/command_line.h"

namespace fernbench::test {
namespace {

TEST_F(CommandLine, WhatIsSetOrVariedWinsOverAnOptionFile) {
    box.write("my.cnf", "[mysqld]\ninnodb_io_capacity=200\ninnodb_lru_scan_depth=300\n"
                        "innodb_adaptive_flushing=ON\n");
    const Json trials = json({"run", "iibench", "--rows=100", "--target=innodb", smallRedoLog,
                              "--my-cnf=my.cnf", "--set=server.InnoDB-LRU-scan-depth=400",
                              "--set=server.disable-innodb-adaptive-flushing=yes",
                              "--vary=server.innodb_io_capacity=5000,6000"})["trials"];
    ASSERT_EQ(trials.size(), 2U);
    EXPECT_EQ(trials[0]["server_variables"]["innodb_io_capacity"], "5000");
    EXPECT_EQ(trials[1]["server_variables"]["innodb_io_capacity"], "6000");
    EXPECT_EQ(trials[1]["server_variables"]["innodb_lru_scan_depth"], "400");
    EXPECT_EQ(trials[1]["server_variables"]["innodb_adaptive_flushing"], "OFF");
}

TEST_F(CommandLine, WhatIsReplacedIsNotListedAsTaken) {
    box.write("my.cnf", "[mysqld]\ntokudb_cache_size=1G\ntokudb_fanout=8\ntokudb_block_size=1M\n");
    EXPECT_THAT(fernbench({"run", "iibench", "--rows=100", "--target=ft", "--my-cnf=my.cnf",
                           "--set=memory=32M", "--vary=ft.fanout=4,16", "--no-recovery"})
                    .errors,
                HasSubstr("Taken: ft.node_size=1MiB.\nReplaced by what is set or varied: "
                          "ft.fanout=8, memory=1GiB.\n"));
}

TEST_F(CommandLine, ASweepThatAServerVariableWouldUndoIsRefused) {
    const auto errorsOf = [&](const std::string& set, const std::string& vary) {
        const Outcome outcome =
            fernbench({"run", "iibench", "--rows=100", "--set", set, "--vary", vary});
        EXPECT_EQ(outcome.end, status(2));
        return outcome.errors;
    };
    EXPECT_THAT(
        errorsOf("server.loose-innodb-io-capacity=200", "server.innodb_io_capacity=300,400"),
        HasSubstr("both set and varied"));
    EXPECT_THAT(errorsOf("server.innodb-buffer-pool-size=32M", "memory=32M,64M"),
                HasSubstr("server.innodb_buffer_pool_size takes its place for innodb"));
}

TEST_F(CommandLine, AYcsbRunEndsAtWhicheverLimitComesFirst) {
    box.write("time.properties", "recordcount=200\noperationcount=2000000000\nmaxexecutiontime=1");
    const Json timed = json({"run", "time.properties", "--target=ft"});
    EXPECT_EQ(timed["status"], "finished");
    EXPECT_LT(timed["trials"][0]["rows"].get<double>(), 2e9);

    box.write("count.properties", "recordcount=200\noperationcount=300\nmaxexecutiontime=36000");
    const Json counted = json({"run", "count.properties", "--target=ft", "--repeat=2"});
    EXPECT_EQ(counted["trials"][0]["rows"], 300);
    EXPECT_EQ(counted["equal_contents"], true);
}

} // namespace
} // namespace fernbench::test
