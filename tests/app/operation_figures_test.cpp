// The figures of each operation, from a real run to its exports.
#include "engine/base/text.h"
#include "tests/app/command_line.h"

namespace fernbench::test {
namespace {

class EachOperation : public CommandLine {};

TEST_F(EachOperation, OwnTransactionsAreCountedByOperationByClassAndByError) {
    const std::string profile = box.write("own.toml", R"toml(
format = 1
schema = "CREATE TABLE t (id INT PRIMARY KEY, n INT)"
[operations.add]
sql = ["SELECT n FROM t WHERE id = :id", "INSERT INTO t VALUES (:id, 0)"]
with = { id = "uniform(1, 5)" }
[operations.look]
sql = ["SELECT n FROM t WHERE id = 3"]
[[phases]]
name = "work"
mix = { add = 1, look = 1 }
times = 400
)toml");
    const Json trial = json({"run", profile, "--target=ft", "--set=threads=1"})["trials"][0];
    const Json& add = trial["operations"].at(0);
    const Json& look = trial["operations"].at(1);
    EXPECT_EQ(add["name"], "add");
    EXPECT_EQ(add["succeeded"], 5);
    EXPECT_EQ(add["count"].get<int>() + look["count"].get<int>(), 400);
    EXPECT_EQ(add["errors_by_number"]["1062"], trial["errors"]);
    EXPECT_EQ(trial["rows"], 5 + look["count"].get<int>());
    ASSERT_EQ(trial["classes"].size(), 2U);
    EXPECT_EQ(trial["classes"][0]["fingerprint"], "select n from t where id = ?");
    EXPECT_EQ(trial["classes"][0]["count"], 400);
    EXPECT_EQ(trial["classes"][1]["errors"], trial["errors"]);
}

TEST_F(EachOperation, AGroupBesideTheFirstIsCountedApart) {
    const std::string profile = box.write("side.toml", R"toml(
format = 1
schema = "CREATE TABLE t (id INT PRIMARY KEY, n INT)"
[operations]
add = { type = "insert" }
[[phases]]
name = "work"
rows = 3000
groups = [{ name = "first", mix = { add = 1 } }, { name = "side", mix = { add = 1 }, threads = 1 }]
)toml");
    const Json trial = json({"run", profile, "--target=ft", "--set=batch=10"})["trials"][0];
    ASSERT_EQ(trial["operations"].size(), 2U);
    EXPECT_EQ(trial["operations"][0]["count"], 3000);
    EXPECT_EQ(trial["operations"][1]["group"], "side");
    EXPECT_EQ(trial["operations"][1]["count"], trial["phases"][0]["groups"][1]["rows"]);
}

TEST_F(EachOperation, ATypedMixAddsUpToItsPhaseInTheTerminalAndTheExports) {
    const Outcome ran = fernbench({"run", "ycsb-a", "--target=ft", "--rows=2000"});
    EXPECT_THAT(ran.output, testing::ContainsRegex("Operations\n +Operation .* Rate .* p99"));
    const auto exported = [&](const char* name, const char* view) {
        EXPECT_EQ(fernbench({"export", "last", "--view", view, "--out", box / name}).end,
                  status(0));
        return contentsOf(box / name);
    };
    const Json trial = Json::parse(exported("a.json", "course"))["trials"][0];
    ASSERT_EQ(trial["operations"].size(), 2U);
    EXPECT_EQ(trial["operations"][0]["count"].get<int>() +
                  trial["operations"][1]["count"].get<int>(),
              trial["rows"].get<int>());
    EXPECT_GT(trial["operations"][1]["latency_ms"]["p99"], 0);
    EXPECT_EQ(split(trimmed(exported("a.csv", "classes")), '\n').size(), 1 + 1 + 2U);
    EXPECT_THAT(exported("a.csv", "operations"), HasSubstr(",errors_per_second,"));
}

} // namespace
} // namespace fernbench::test
