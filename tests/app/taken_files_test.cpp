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
    EXPECT_EQ(trials[1]["settings"]["server.disable_innodb_adaptive_flushing"], "1");
    EXPECT_FALSE(trials[1]["settings"].contains("server.loose_innodb_adaptive_flushing"));
}

TEST_F(CommandLine, AYcsbRunEndsAtWhicheverLimitComesFirst) {
    const auto rowsWith = [&](const std::string& limits) {
        box.write("w.properties", "recordcount=200\n" + limits);
        const Json run = json({"run", "w.properties", "--target=ft"});
        EXPECT_EQ(run["status"], "finished");
        return run["trials"][0]["rows"].get<double>();
    };
    EXPECT_LT(rowsWith("operationcount=2000000000\nmaxexecutiontime=1"), 2e9);
    EXPECT_EQ(rowsWith("operationcount=300\nmaxexecutiontime=36000"), 300);
}

} // namespace
} // namespace fernbench::test
