// An operation's own statements, on real servers and in the process.
#include "engine/schema/create_table.h"
#include "tests/harness/targets/sql_target_test.h"
#include "tests/support/sandbox.h"

#include <deque>
#include <future>

namespace fernbench::test {
namespace {

class OwnSqlClient : public OnSqlTarget {
protected:
    workload::BoundStatement bound(const std::string& text, schema::Row values = {}) {
        return {&statements_.emplace_back(workload::OwnStatement{.text = text, .place = "line 7"}),
                std::move(values)};
    }
    Result<std::uint64_t> execute(std::vector<workload::BoundStatement> sql,
                                  bool rollsBack = false) const {
        workload::Transaction transaction{.sql = std::move(sql), .rollsBack = rollsBack};
        return client->execute(transaction);
    }
    Lines balances() const { return on->ask("SELECT id, balance FROM accounts ORDER BY id"); }

    void expectValuesToBeBound() {
        const std::string hostile = "'); DROP TABLE x; -- \\";
        must(
            execute({bound("INSERT INTO accounts VALUES (?, ?, ?, ?, ?, '[1]'), (2, 0, ?, 0, ?, ?)",
                           {Int128{1}, Int128{-5}, hostile, Int128{UINT64_MAX}, "\0\xff"s, 0.25,
                            schema::Null(), schema::Null()})}));
        EXPECT_THAT(
            on->ask("SELECT id, balance, name, big, seal FROM accounts ORDER BY id"),
            ElementsAre("1|-5|" + hostile + "|18446744073709551615|\0\xff"s, "2|0|0.25|0|NULL"));
        EXPECT_EQ(must(execute({bound("SELECT * FROM accounts LIMIT ?", {Int128{5}}),
                                bound("SELECT balance INTO @had FROM accounts WHERE id = 1"),
                                bound("UPDATE accounts SET balance = @had * -2")})),
                  2U);
        EXPECT_EQ(client->statementTimes().size(), 3U);
        EXPECT_THAT(balances(), ElementsAre("1|10", "2|10"));
    }

    void expectEachKindOfWorkInItsDialect() {
        const auto asMySql = bound("SELECT 1 FROM accounts WHERE id = 1 AND \"\\t\" = CHAR(9) AND "
                                   "(0 || 2) = 1 AND CONCAT(1 / 3) = '0.3333'");
        EXPECT_EQ(must(execute({asMySql})), 1U);
        EXPECT_EQ(
            must(client->runSql("SELECT \"id\" || 'x' FROM accounts WHERE id = 1", false)).brief(),
            "1x");
        EXPECT_EQ(must(execute({asMySql})), 1U);
        const workload::Step insert;
        workload::Transaction zero{{{&insert, {{Int128{0}, Int128{0}, {}, {}, {}, {}}}}}};
        must(client->execute(zero));
        must(execute({bound("INSERT INTO accounts (id, balance) VALUES (0, 33)")}));
        EXPECT_THAT(on->ask("SELECT id > 2, balance FROM accounts WHERE balance <> 10 ORDER BY id"),
                    ElementsAre("0|0", "1|33"));
        on->run({"DELETE FROM accounts WHERE balance <> 10"});
    }

    void expectFailuresToRollBack() {
        const auto empty = bound("UPDATE accounts SET balance = 0");
        const auto twice = execute({empty, bound("INSERT INTO accounts (id) VALUES (1)"), empty});
        ASSERT_FALSE(twice);
        EXPECT_TRUE(targets::isStatementError(twice.error()));
        EXPECT_EQ(twice.error().serverNumber, 1062);
        EXPECT_EQ(client->statementTimes().size(), 2U);
        const auto wrong = execute({empty, bound("SELECT * FROM absent")});
        ASSERT_FALSE(wrong);
        EXPECT_FALSE(targets::isStatementError(wrong.error()));
        EXPECT_THAT(wrong.error().message, AllOf(HasSubstr("line 7: "), HasSubstr("absent")));
        must(execute({empty}, true));
        must(execute({}));
        must(execute({bound("UPDATE accounts SET name = NULL")}));
        EXPECT_THAT(balances(), ElementsAre("1|10", "2|10"));
        EXPECT_EQ(client->retries(), 0U);
    }

    /// They lock the two rows in opposite orders, until one has lost. A range's error comes amid
    /// its result.
    void expectDeadlocksToBeTriedAgain() {
        const auto other = must(on->target->connect());
        const auto lock = bound("SELECT * FROM accounts WHERE id = ? FOR UPDATE");
        const auto lockAll = bound("SELECT * FROM accounts ORDER BY id FOR UPDATE");
        const auto pause = bound("SELECT SLEEP(0.02)");
        const auto add = bound("UPDATE accounts SET balance = balance + 1");
        const auto work = [&](targets::Client& own, int first) {
            workload::Transaction transaction{
                .sql = {{lock.statement, {Int128{first}}}, pause, lockAll, add}};
            int done = 0;
            for (; client->retries() + other->retries() == 0 && done < 1000; ++done) {
                EXPECT_EQ(must(own.execute(transaction)), 4U);
            }
            return done;
        };
        auto beside = std::async(std::launch::async, work, std::ref(*other), 2);
        int total = 10 + work(*client, 1);
        total += beside.get();
        EXPECT_GT(client->retries() + other->retries(), 0U);
        EXPECT_THAT(balances(),
                    ElementsAre(fmt::format("1|{}", total), fmt::format("2|{}", total)));
    }

    void expectCancelToEndIt() {
        on->run({"BEGIN", "UPDATE accounts SET balance = 0"});
        const auto blocked = bound("DELETE FROM accounts WHERE id = 1");
        auto waiting = std::async(std::launch::async, [&] { return execute({blocked}); });
        EXPECT_TRUE(eventually([&] {
            client->cancel();
            return waiting.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
        }));
        const Result<std::uint64_t> ended = waiting.get();
        ASSERT_FALSE(ended);
        EXPECT_FALSE(targets::isStatementError(ended.error()));
    }

    std::optional<SqlTarget> on;
    std::unique_ptr<targets::Client> client;

private:
    std::deque<workload::OwnStatement> statements_;
};

TEST_P(OwnSqlClient, RunsBoundStatementsAsOneTransaction) {
    const schema::TableSchema accounts = must(schema::readCreateTables(
        "CREATE TABLE accounts (id INT PRIMARY KEY AUTO_INCREMENT, balance INT, name VARCHAR(40), "
        "big BIGINT UNSIGNED, seal VARBINARY(4), more JSON)"))[0];
    on.emplace(GetParam(), std::vector<targets::TablePlan>{{accounts}});
    client = must(on->target->connect());
    expectValuesToBeBound();
    expectEachKindOfWorkInItsDialect();
    expectFailuresToRollBack();
    expectDeadlocksToBeTriedAgain();
    expectCancelToEndIt();
}

INSTANTIATE_TEST_SUITE_P(Each, OwnSqlClient, testing::Values("ft", "ft-sql", "innodb", "mysql"),
                         nameOfSqlTarget);

} // namespace
} // namespace fernbench::test
