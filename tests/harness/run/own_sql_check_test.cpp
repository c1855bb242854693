// What is found out about a profile's own SQL before a run: the check, and the try.
#include "harness/plan/foreign_text.h"
#include "harness/plan/try_operation.h"
#include "harness/targets/target_list.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

namespace fernbench::test {
namespace {

class OwnSqlCheck : public testing::Test {
protected:
    static workload::Experiment bankWith(const std::string& statements) {
        return {{"bank", {"run", "bank.toml"}, R"toml(format = 1
schema = "CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL)"
columns.accounts.balance = "id * 10"
operations.open.type = "insert"
phases = [{ name = "load", rows = 20, mix.open = 1 }, { name = "pay", main = true, rows = 5, mix.pay = 1 }]
[operations.pay]
sql = )toml" + statements}};
    }

    /// With the tables and rows of a dump.
    workload::Workload restoring(const std::string& dump, const std::string& statement) const {
        folder.write("dump.sql", dump);
        return must(workload::prepare(
            {{"restored",
              {"run", "restored.toml"},
              fmt::format("operations.ask.sql = '{}'\n[[phases]]\nname = 'restore'\nrestore = "
                          "'{}/dump.sql'\n[[phases]]\nname = 'ask'\nmain = true\nrows = 1\n"
                          "mix.ask = 1",
                          statement, folder.path())}}));
    }

    static Result<std::string> checkForRun(const workload::Workload& workload) {
        return run::checkOwnSqlForRun(workload, TempFolder().path());
    }

    run::TriedOperation tried(const workload::Workload& workload, const std::string& name) const {
        return must(run::tryOperation(workload, name, 1, control, folder.path()));
    }

    TempFolder folder;
    run::Control control;
};

TEST_F(OwnSqlCheck, EachFaultHasItsLineAndItsStatement) {
    const workload::Workload bank = must(prepare(bankWith(R"([
        "SELECT balance INTO @b FROM accounts WHERE id = :row LIMIT :rows FOR UPDATE",
        "SELECT FROM accounts",
        "UPDATE accounts SET blance = @b",
        "DELETE FROM acounts"])")));
    const auto faults = must(run::checkOwnSql(bank, folder.path()));
    ASSERT_EQ(faults.size(), 3U);
    EXPECT_THAT(faults[0].message,
                AllOf(HasSubstr("bank.toml: line 9: operation pay"), HasSubstr("syntax")));
    EXPECT_THAT(faults[1].message, AllOf(HasSubstr("line 10"), HasSubstr("blance")));
    EXPECT_THAT(faults[2].message, AllOf(HasSubstr("line 11"), HasSubstr("acounts")));
    EXPECT_EQ(faults[2].statement, 3U);
    EXPECT_EQ(errorOf(checkForRun(bank)), faults[0].message);
}

TEST_F(OwnSqlCheck, AStatementCannotLeaveTheProfilesTables) {
    for (const std::string statement :
         {"DELETE FROM mysql.db", "SELECT * FROM main.accounts", "SELECT LOAD_FILE('x')",
          "SELECT * FROM accounts INTO OUTFILE 'x'",
          "UPDATE accounts a JOIN other.t b ON a.id = b.id SET b.n = :row"}) {
        EXPECT_THAT(errorOf(checkForRun(must(prepare(bankWith('"' + statement + '"'))))),
                    HasSubstr("must stay inside the profile's own tables"))
            << statement;
    }
}

TEST_F(OwnSqlCheck, WhatOnlyOurEngineLacksSkipsOnlyOurTargets) {
    const workload::Workload bank = must(prepare(
        bankWith("'UPDATE accounts a JOIN accounts b ON a.id = b.id + 1 SET a.balance = 0'")));
    const std::string lacking = must(checkForRun(bank));
    const auto why = [&](const std::string& target) {
        return run::whyTargetCannotRun(bank.profile, must(targets::findTarget(target)), lacking);
    };
    EXPECT_THAT(why("ft"), AllOf(HasSubstr("line 7"), HasSubstr("does not support")));
    EXPECT_EQ(why("ft-sql"), why("ft"));
    EXPECT_EQ(why("innodb"), "");
}

TEST_F(OwnSqlCheck, AnEngineWithoutTransactionsCannotRollBack) {
    const workload::Workload bank = must(prepare(bankWith("['DELETE FROM accounts', 'ROLLBACK']")));
    EXPECT_THAT(run::whyTargetCannotRun(bank.profile, must(targets::findTarget("myisam")), ""),
                HasSubstr("no transactions"));
}

TEST_F(OwnSqlCheck, StatementsFromABundleNeedConsent) {
    run::Request request;
    request.experiment = bankWith(
        "['DELETE FROM accounts', 'DELETE FROM accounts']\n[conditions]\nc.holds = 'SELECT 1'");
    request.origin = run::Request::Origin::Bundle;
    const run::ForeignText foreign =
        must(foreignTextOf(request, must(prepare(request.experiment)).profile, false));
    EXPECT_THAT(foreign.lines,
                ElementsAre("operation pay: DELETE FROM accounts", "condition c: SELECT 1"));
    EXPECT_TRUE(foreign.needsConsent);
}

TEST_F(OwnSqlCheck, ATryGivesTheValuesAndEachOutcome) {
    const workload::Workload bank = must(prepare(bankWith(R"toml([
        "UPDATE accounts SET balance = balance - :amount WHERE id <= 2",
        "SELECT id, balance FROM accounts ORDER BY id",
        "INSERT INTO accounts VALUES (:row + 1, 0)",
        "INSERT INTO accounts VALUES (:row, 0)",
        "SELECT 1"]
        with.amount = "3")toml")));
    const run::TriedOperation done = tried(bank, "pay");
    ASSERT_EQ(done.statements.size(), 4U);
    EXPECT_EQ(done.statements[0].values, (TextPairs{{"amount", "3"}}));
    EXPECT_EQ(done.statements[0].outcome, "2 rows changed");
    EXPECT_EQ(done.statements[1].outcome, "20 rows");
    EXPECT_THAT(done.statements[1].columns, ElementsAre("id", "balance"));
    EXPECT_THAT(done.statements[1].rows.at(1), ElementsAre("2", "17"));
    EXPECT_FALSE(done.statements[2].hasFailed);
    EXPECT_TRUE(done.statements[3].hasFailed);
    EXPECT_THAT(done.statements[3].outcome, HasSubstr("Duplicate entry '20'"));
}

TEST_F(OwnSqlCheck, EachShippedTransactionCanBeTried) {
    const workload::Workload shipped =
        must(workload::prepare({.profile = must(workload::findProfile("tpcc-like")),
                                .changes = {{"items", "50"}, {"customers", "10"}}}));
    EXPECT_EQ(must(checkForRun(shipped)), "");
    for (const char* name : {"new_order", "payment", "order_status", "delivery", "stock_level"}) {
        for (const run::TriedStatement& statement : tried(shipped, name).statements) {
            EXPECT_FALSE(statement.hasFailed) << statement.text << ": " << statement.outcome;
            EXPECT_THAT(statement.outcome, Not(testing::StartsWith("0 "))) << statement.text;
        }
    }
}

TEST_F(OwnSqlCheck, StatementsAreCheckedAndTriedOnADumpsTables) {
    const std::string dump = "CREATE TABLE t (a INT);\nINSERT INTO t VALUES (4), (5);\n";
    EXPECT_THAT(errorOf(checkForRun(restoring(dump, "SELECT b FROM t"))), HasSubstr("'b'"));
    EXPECT_THAT(must(checkForRun(restoring("CREATE TABLE t (a POINT);", "SELECT a FROM t"))),
                HasSubstr("operation ask"));
    const workload::Workload sound = restoring(dump, "SELECT sum(a) FROM t");
    EXPECT_TRUE(must(run::checkOwnSql(sound, folder.path())).empty());
    EXPECT_THAT(tried(sound, "ask").statements.at(0).rows.at(0), ElementsAre("9"));
}

} // namespace
} // namespace fernbench::test
