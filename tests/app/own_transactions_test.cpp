// A profile's own transactions, through the real program and a real server.
#include "tests/app/command_line.h"

namespace fernbench::test {
namespace {

class OwnTransactions : public CommandLine {
protected:
    void writeBank(const std::string& more = "") const {
        box.write("bank.toml", R"toml(schema = """
CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL);
CREATE TABLE payments (id INT PRIMARY KEY, amount INT NOT NULL, remark VARCHAR(99))"""
phases = [{ name = "open", times = 4, mix.open = 1 },
          { name = "pay", main = true, rows = 200, mix.pay = 1 }]
parameters.remark = "plain"
columns.accounts.balance = "1000"
operations.open = { type = "insert", table = "accounts" }
[operations.pay]
sql = ["SELECT balance INTO @had FROM accounts WHERE id = :payer FOR UPDATE",
       "UPDATE accounts SET balance = @had - :amount WHERE id = :payer",
       "INSERT INTO payments VALUES (:row, :amount, :remark)",
       { repeat = "chance(0.1)", sql = "ROLLBACK" },
       "UPDATE accounts SET balance = balance + :amount WHERE id = :payee"]
with = { payer = "uniform(1, 4)", payee = "uniform(1, 4)", amount = "uniform(1, 500)" }
[conditions]
"no money is lost".holds = "SELECT sum(balance) = 4000 FROM accounts"
)toml" + more);
    }

    const std::string everyTarget = "--target=ft,ft-sql,innodb";
};

TEST_F(OwnTransactions, OneThreadLeavesTheSameRowsOnEveryTarget) {
    writeBank();
    const std::string hostile = R"(\'); DELETE FROM accounts; -- :payer ? "é)";
    const Json run =
        json({"run", "bank.toml", everyTarget, "--set=remark=" + hostile, smallRedoLog});
    EXPECT_EQ(run["equal_contents"], true);
    for (const Json& trial : run["trials"]) {
        EXPECT_EQ(trial["rows"], 200);
        EXPECT_THAT(trial["tables"][1]["rows"].get<int>(),
                    AllOf(testing::Gt(150), testing::Lt(200)));
    }
    json({"run", "bank.toml", "--target=ft", "--set=remark=" + hostile, "--keep=kept"});
    EXPECT_EQ(json({"sql", "kept", "SELECT remark FROM payments"})[0]["remark"], hostile);
}

TEST_F(OwnTransactions, ThreadsThatConflictLoseNoTransaction) {
    writeBank();
    const Json run = json({"run", "bank.toml", everyTarget, "--set=threads=4", smallRedoLog});
    EXPECT_EQ(run["equal_contents"], Json());
    for (const Json& trial : run["trials"]) {
        EXPECT_EQ(trial["status"], "finished");
        EXPECT_EQ(trial["tables"][1], run["trials"][0]["tables"][1]);
    }
}

TEST_F(OwnTransactions, ABrokenConditionFailsTheRun) {
    writeBank(R"(small.no_rows = "SELECT id FROM accounts WHERE id < 3"
                 unknown.holds = "SELECT balance > 0 FROM accounts WHERE id = 99")");
    const Outcome outcome = fernbench({"run", "bank.toml", "--target=ft", "--json"});
    EXPECT_EQ(outcome.end, status(1));
    EXPECT_THAT(Json::parse(outcome.output)["trials"][0]["message"].dump(),
                AllOf(HasSubstr("'small' is broken: its query finds 2 rows"),
                      HasSubstr("'unknown' is broken"), Not(HasSubstr("no money"))));
}

TEST_F(OwnTransactions, ALongListOfStatementsIsShownWholeOnlyToOneWhoMustAgree) {
    std::string more;
    for (int i = 0; i < 20; ++i) {
        more += fmt::format("c{0}.holds = \"SELECT {0} < 100\"\n", i + 10);
    }
    writeBank(more);
    EXPECT_THAT(fernbench({"run", "bank.toml", "--target=ft"}).errors,
                AllOf(HasSubstr(" more\n"), Not(HasSubstr("SELECT 29"))));
    ASSERT_EQ(fernbench({"export", "last", "--out", "theirs.fernrun"}).end, status(0));
    EXPECT_THAT(fernbench({"run", "theirs.fernrun"}).errors,
                AllOf(HasSubstr("SELECT 29"), HasSubstr("add --trust")));
}

TEST_F(OwnTransactions, TheConditionsHoldAfterAKill) {
    writeBank();
    const Json run = json({"sweep", "bank.toml", "--target=ft,ft-sql", "--vary=threads=2"});
    for (const Json& trial : run["trials"]) {
        EXPECT_EQ(trial["status"], "finished") << trial["message"];
        EXPECT_THAT(trial["notes"].dump(), HasSubstr("checked again after the recovery"));
    }
}

TEST_F(OwnTransactions, AStatementThatOnlyOurEngineLacksSkipsIt) {
    writeBank("[operations.mirror]\nsql = 'UPDATE accounts a JOIN accounts b ON a.id = b.id SET "
              "a.balance = b.balance'");
    const Json run = json({"run", "bank.toml", "--set=mix.mirror=1", smallRedoLog});
    EXPECT_EQ(run["trials"][0]["status"], "skipped");
    EXPECT_THAT(run["trials"][0]["message"].dump(), HasSubstr("operation mirror"));
    EXPECT_EQ(run["trials"][1]["status"], "finished");
}

} // namespace
} // namespace fernbench::test
