// `backup` and `salvage`.
#include "engine/ft/store.h"
#include "tests/app/command_line.h"

#include <filesystem>

namespace fernbench::test {
namespace {

class StoreCopies : public CommandLine {
protected:
    /// Each row is a block of its own.
    StoreCopies() {
        const std::string filler(20'000, '.');
        box.write("t.sql", "CREATE TABLE t (id INT PRIMARY KEY, n INT, s TEXT, KEY (n))");
        box.write("t.csv", fmt::format("id,n,s\n1,9,a{0}\n2,8,needle{0}\n3,7,c{0}\n", filler));
        json({"load", "t.csv", "--schema=t.sql", "--table=t", "--bulk", "--target=ft", "--keep=s",
              "--set=ft.compression=none"});
    }

    std::string idsIn(const std::string& store) const {
        EXPECT_EQ(fernbench({"check", store}).end, status(0));
        return fernbench({"sql", store, "SELECT id FROM t ORDER BY n"}).output;
    }
};

TEST_F(StoreCopies, ASoundStoreIsCopiedWholeIntoANewFolderWhileNobodyHasItOpen) {
    EXPECT_GT(json({"backup", "s", "b"})["bytes"], 0);
    EXPECT_EQ(idsIn("b"), "id\n3\n2\n1\n");
    EXPECT_EQ(fernbench({"salvage", "s", "c"}).output,
              "Saved 3 rows of table t.\nc has all of s.\n");
    for (const char* command : {"backup", "salvage"}) {
        for (const auto& [store, folder] :
             TextPairs{{"s", "b"}, {"s", "t.csv"}, {"s", "no/such"}, {"none", "new"}}) {
            const Outcome refused = fernbench({command, store, folder});
            EXPECT_EQ(refused.end + refused.output, status(2)) << refused.errors;
        }
        const auto holder = must(ft::Store::open(box / "s"));
        const Outcome refused = fernbench({command, "s", "new"});
        EXPECT_EQ(refused.end + refused.output, status(1));
        EXPECT_THAT(refused.errors, HasSubstr("Stop that process first"));
    }
    EXPECT_FALSE(std::filesystem::exists(box / "new"));
}

TEST_F(StoreCopies, BackupRefusesDamageAndSalvageNamesWhatItLost) {
    std::string data = contentsOf(box / "s/data");
    data[data.find("needle")] = 'N';
    box.write("s/data", data);
    const Outcome salvaged = fernbench({"salvage", "s", "c", "--json"});
    EXPECT_EQ(salvaged.end, status(1));
    const Json table = Json::parse(salvaged.output)["tables"][0];
    EXPECT_EQ(table["rows"], 2);
    EXPECT_EQ(table["lost"][0]["after"], Json::array({"1"}));
    EXPECT_EQ(table["lost"][0]["before"], Json::array({"3"}));
    EXPECT_THAT(fernbench({"salvage", "s", "d"}).output,
                HasSubstr("table t, after id = '1' and before id = '3'"));
    EXPECT_EQ(idsIn("c"), "id\n3\n1\n");
    EXPECT_TRUE(contentsOf(box / "s/data") == data);

    const Outcome refused = fernbench({"backup", "s", "b"});
    EXPECT_EQ(refused.end + refused.output, status(1));
    EXPECT_THAT(refused.errors, HasSubstr("fernbench salvage"));
    EXPECT_TRUE(std::filesystem::is_empty(box / "b"));
}

} // namespace
} // namespace fernbench::test
