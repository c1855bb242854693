#include "tests/app/command_line.h"

namespace fernbench::test {
namespace {

class DigestCommand : public CommandLine {
protected:
    static std::string entry(const std::string& seconds, const std::string& statement) {
        return "# User@Host: a[a] @ localhost []  Id: 3\n# Query_time: " + seconds +
               "  Lock_time: 0 Rows_sent: 2\n" + statement + ";\n";
    }

    const std::string log = box.write(
        "slow.log", entry("0.25", "SELECT a FROM t WHERE b = 'secret'") + entry("2", "COMMIT") +
                        "# User@Host: cut\n" + entry("0.5", "select a from t where b = 7"));
};

TEST_F(DigestCommand, ItsJsonHasEachClassWithTheMostTimeFirst) {
    const Json digest = json({"digest", log});
    EXPECT_EQ(digest["statements"], 3);
    EXPECT_EQ(digest["damaged"], 1);
    EXPECT_EQ(digest["is_sample"], true);
    EXPECT_EQ(digest["classes"][0]["fingerprint"], "commit");
    EXPECT_EQ(digest["classes"][1], Json::parse(R"({"fingerprint": "select a from t where b = ?",
        "count": 2, "seconds": 0.75, "max_seconds": 0.5, "rows_sent": 4, "errors": null})"));
    const Json general = json({"digest", box.write("general.log", "\t\t 3 Query\tCOMMIT\n")});
    EXPECT_TRUE(general["classes"][0]["seconds"].is_null());
}

TEST_F(DigestCommand, ItsTableSaysWhatItPassedOver) {
    const Outcome outcome = fernbench({"digest", log, "--limit", "1"});
    EXPECT_EQ(outcome.end, status(0));
    EXPECT_THAT(outcome.output, AllOf(HasSubstr("3 statements in 2 classes"),
                                      HasSubstr("1 cut or damaged entry"), HasSubstr("72.7%"),
                                      HasSubstr("   commit\n"), HasSubstr("the other 1 class")));
}

TEST_F(DigestCommand, AFileThatIsNoLogIsBadInput) {
    const Outcome outcome = fernbench({"digest", box.write("t.csv", "a,b,c\n1,2,3\n")});
    EXPECT_EQ(outcome.end, status(2));
    EXPECT_THAT(outcome.errors, HasSubstr("t.csv: it is not a slow or general query log"));
}

} // namespace
} // namespace fernbench::test
