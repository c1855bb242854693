// `sql`, `check` and `optimize` on kept stores, also after a kill.
#include "tests/app/command_line.h"
#include "tests/support/effort.h"

#include <random>
#include <thread>

namespace fernbench::test {
namespace {

class StoreCommands : public CommandLine {
protected:
    void keepFile() const {
        box.write("t.csv", "id,name,price\n1,\"a,\"\"b\"\"\",2.50\n2,\"\",\n3,Zürich,-0.25\n");
        json({"load", "t.csv", "--index=name", "--bulk", "--target=ft", "--keep=s",
              "--set=ft.compression=none"});
    }
};

TEST_F(StoreCommands, SqlPrintsCsvOrJsonAndKeepsItsChanges) {
    keepFile();
    EXPECT_EQ(fernbench({"sql", "s", "SELECT * FROM t"}).output,
              "id,name,price\n1,\"a,\"\"b\"\"\",2.5\n2,\"\",\n3,Zürich,-0.25\n");
    EXPECT_EQ(fernbench({"sql", "s", "DELETE FROM t WHERE id < 3"}).errors, "2 rows changed\n");
    EXPECT_EQ(
        fernbench({"sql", "s", "SELECT price, name, NULL AS name, x'00ff' AS b FROM t", "--json"})
            .output,
        "[{\"price\": -0.25, \"name\": \"Zürich\", \"name:2\": null, \"b\": \"0x00FF\"}]\n");
    EXPECT_EQ(fernbench({"sql", "s", "SELECT id FROM t WHERE 0"}).output, "id\n");
    EXPECT_EQ(json({"sql", "s", "SELECT id FROM t WHERE 0"}), Json::array());
    EXPECT_THAT(fernbench({"optimize", "s"}).output, HasSubstr("now takes"));
    EXPECT_EQ(fernbench({"check", "s"}).output, "Table t: 1 row, 1 secondary index\ns is sound.\n");

    for (const Words& words :
         {Words{"sql", "s", "SELEC"}, Words{"sql", "none", "SELECT 1"}, Words{"check", "."}}) {
        const Outcome outcome = fernbench(words);
        EXPECT_EQ(outcome.end + outcome.output, status(2));
    }
    EXPECT_FALSE(std::filesystem::exists(box / "none") || std::filesystem::exists(box / "lock"));
}

TEST_F(StoreCommands, CheckNamesDamageAndSqlRefusesToReadIt) {
    keepFile();
    std::string data = contentsOf(box / "s/data");
    // The index has it too, and either of the two may come first in the file.
    for (std::size_t at = 0; (at = data.find("Zürich")) != std::string::npos;) {
        data[at] = 'z';
    }
    box.write("s/data", data);
    const Outcome checked = fernbench({"check", "s"});
    EXPECT_EQ(checked.end, status(1));
    EXPECT_THAT(checked.output,
                HasSubstr("Damaged: the rows of table 't', from 'row 1' to 'row 3'"));
    const Outcome queried = fernbench({"sql", "s", "SELECT * FROM t"});
    EXPECT_EQ(queried.end + queried.output, status(1));
}

TEST_F(StoreCommands, AStoreThatCannotBeWrittenIsReadAndEachCommandSaysSo) {
    keepFile();
    std::filesystem::remove(box / "s/lock");
    std::filesystem::create_directory(box / "s/lock"); // Not even root can open it for writing.
    const std::string data = contentsOf(box / "s/data");
    const std::string why = "the store is open for reading only: cannot open s/lock";

    const Outcome read = fernbench({"sql", "s", "SELECT count(*) AS n FROM t"});
    EXPECT_EQ(read.end + read.output, status(0) + "n\n3\n");
    EXPECT_THAT(read.errors, HasSubstr(why));
    const Outcome checked = fernbench({"check", "s"});
    EXPECT_EQ(checked.end, status(0));
    EXPECT_THAT(checked.output, AllOf(HasSubstr(why), HasSubstr("s is sound")));
    for (const Words& words : {Words{"sql", "s", "DELETE FROM t"}, Words{"optimize", "s"}}) {
        const Outcome refused = fernbench(words);
        EXPECT_EQ(refused.end + refused.output, status(1));
        EXPECT_THAT(refused.errors, HasSubstr(why));
    }
    EXPECT_EQ(contentsOf(box / "s/data"), data);
}

TEST_F(StoreCommands, EveryKillDuringRollupLeavesASoundStoreWithEqualSums) {
    std::mt19937_64 random(1);
    const auto any = [&](const std::string& setting, const Words& values) {
        return "--set=" + setting + "=" + values[random() % values.size()];
    };
    const int kills = effort(6, 200);
    std::uint64_t rows = 0;
    for (int kill = 0; kill < kills && !HasFailure(); ++kill) {
        const Words words{program,
                          "run",
                          "rollup",
                          "--duration=1h",
                          "--target=ft",
                          "--keep=s",
                          "--set=memory=16MiB",
                          any("durability", {"commit", "1s", "none"}),
                          any("threads", {"1", "4"}),
                          any("batch", {"1", "1", "300"}),
                          any("ft.checkpoint_interval", {"100ms", "300ms", "10s"}),
                          any("ft.checkpoint_pacing", {"paced", "eager"}),
                          any("ft.upsert", {"blind", "blind", "read"}),
                          any("ft.node_size", {"64KiB", "1MiB"}),
                          any("ft.leaf_size", {"32KiB", "1MiB"})};
        SCOPED_TRACE(testing::PrintToString(words));
        const auto parent = box.start(words);
        ASSERT_TRUE(eventually([&] {
            return contentsOf(box / "errors").find("Fractal tree: rollup") != std::string::npos;
        }));
        std::this_thread::sleep_for(random() % 700 * 1ms); // Only to vary the moment.
        box.kill("--worker");
        EXPECT_THAT(box.finish(*parent).errors, HasSubstr("signal 9"));

        const Outcome checked = fernbench({"check", "s"});
        EXPECT_EQ(checked.end, status(0)) << checked.output << checked.errors;
        const Json sums = json({"sql", "s",
                                "SELECT total(k) AS k, count(*) AS n FROM sbtest UNION ALL SELECT "
                                "total(k), 0 FROM sbtest_r10"
                                " UNION ALL SELECT total(k), 0 FROM sbtest_r100 UNION ALL SELECT "
                                "total(k), 0 FROM sbtest_r1000"});
        for (const Json& sum : sums) {
            EXPECT_EQ(sum["k"], sums[0]["k"]);
        }
        rows += sums[0]["n"].get<std::uint64_t>();
        std::filesystem::remove_all(box / "s");
    }
    EXPECT_GT(rows, 0U);
    fmt::print("{} kills, {} rows recovered\n", kills, rows);
}

} // namespace
} // namespace fernbench::test
