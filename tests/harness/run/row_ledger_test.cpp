// The check of the rows after a kill: what it finds, and what it must not call wrong.
#include "engine/schema/create_table.h"
#include "harness/targets/process/folder_bytes.h"
#include "harness/targets/target_list.h"
#include "harness/trial/row_ledger.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <deque>

namespace fernbench::test {
namespace {

class Ledger : public testing::Test {
protected:
    using Action = workload::Action;
    using Pairs = std::vector<std::pair<int, int>>;

    void start(const std::string& columns, const Pairs& rows, bool keepsCommits = true,
               std::uint64_t bytes = run::RowLedger::usualBytes) {
        tables = must(schema::readCreateTables("CREATE TABLE t (" + columns + ")"));
        target = must(must(targets::findTarget("ft")).start({.scratch = folder.path()}));
        must(target->createTables({{tables[0]}}));
        client = must(target->connect());
        send(make(Action::Insert, rows));
        must(ledger.emplace(tables, keepsCommits, bytes).read(*client, control));
    }

    /// Updates and upserts add to the second column. A first number of zero stands for NULL.
    workload::Transaction& make(Action action, const Pairs& rows) {
        workload::Statement statement{&steps.emplace_back(
            workload::Step{.action = action, .assignments = {{1, schema::Change::Add}}})};
        for (const auto& [key, value] : rows) {
            statement.rows.push_back({key == 0 ? schema::Value() : Int128{key}, Int128{value}});
        }
        return transactions.emplace_back(workload::Transaction{{statement}});
    }

    void send(workload::Transaction& transaction) { must(client->execute(transaction)); }

    /// As the ledger sees a commit, which the target may have kept or lost.
    void acknowledge(Action action, const Pairs& rows, bool isKept = true) {
        workload::Transaction& transaction = make(action, rows);
        ASSERT_TRUE(ledger->begin(transaction));
        if (isKept) {
            send(transaction);
        }
        ledger->commit(transaction);
    }

    Result<std::uint64_t> check() {
        ledger->close();
        must(run::saveExpectedRows(ledger->expected(), folder.path()));
        return run::checkRows(must(run::loadExpectedRows(folder.path())), *client, tables, control);
    }

    const std::string keyed = "id INT PRIMARY KEY, n INT NOT NULL";
    TempFolder folder;
    run::Control control;
    std::vector<schema::TableSchema> tables;
    std::deque<workload::Step> steps;
    std::deque<workload::Transaction> transactions;
    std::unique_ptr<targets::Target> target;
    std::unique_ptr<targets::Client> client;
    std::optional<run::RowLedger> ledger;
};

TEST_F(Ledger, GivesUpOnlyTheRowsThatOwnSqlMayChange) {
    start(keyed, {{1, 10}, {2, 20}});
    const auto adding = must(workload::OwnStatement::read("INSERT INTO t VALUES (3, 30)"));
    const auto changing = must(workload::OwnStatement::read("UPDATE t SET n = 0 WHERE id = 1"));
    for (const auto& [statement, certain] : {std::pair(&adding, 2U), std::pair(&changing, 0U)}) {
        workload::Transaction transaction{.sql = {{statement}}};
        ledger->begin(transaction);
        send(transaction);
        EXPECT_EQ(must(check()), certain);
    }
}

TEST_F(Ledger, FollowsEveryKindOfWrite) {
    start(keyed, {{1, 10}, {2, 20}, {3, 30}});
    acknowledge(Action::Insert, {{4, 40}});
    acknowledge(Action::Upsert, {{1, 1}, {5, 50}, {5, 5}});
    acknowledge(Action::Update, {{2, 2}, {9, 9}});
    acknowledge(Action::Delete, {{3, 0}, {8, 0}});
    EXPECT_EQ(must(check()), 4U);
    EXPECT_FALSE(ledger->begin(make(Action::Insert, {{6, 60}})));
}

TEST_F(Ledger, FindsCommitsThatAreLostOrReplayedTwice) {
    start(keyed, {{1, 10}, {2, 20}, {3, 30}, {4, 40}});
    acknowledge(Action::Insert, {{5, 50}}, false);
    acknowledge(Action::Update, {{1, 1}}, false);
    acknowledge(Action::Delete, {{2, 0}}, false);
    acknowledge(Action::Upsert, {{3, 3}});
    send(transactions.back());
    send(make(Action::Insert, {{7, 70}}));
    EXPECT_EQ(errorOf(check()), "table t is wrong after the recovery: of the rows checked, 1 are "
                                "right, 1 missing, 2 different and 2 not meant to be there");
}

TEST_F(Ledger, RowsOfOpenOrOverlappingTransactionsMayBeEitherWay) {
    start(keyed, {{1, 10}, {2, 20}, {3, 30}, {4, 40}});
    ASSERT_TRUE(ledger->begin(make(Action::Delete, {{1, 0}})));
    send(transactions.back());
    ASSERT_TRUE(ledger->begin(make(Action::Delete, {{2, 0}})));

    workload::Transaction& removal = make(Action::Delete, {{3, 0}});
    ASSERT_TRUE(ledger->begin(removal));
    send(removal);
    acknowledge(Action::Upsert, {{3, 3}});
    ledger->commit(removal);
    EXPECT_EQ(must(check()), 1U);
}

TEST_F(Ledger, OnlyOldRowsAreDemandedOfATargetThatMayLoseCommits) {
    start(keyed, {{1, 10}, {2, 20}}, false);
    acknowledge(Action::Upsert, {{1, 1}, {3, 30}}, false);
    EXPECT_EQ(must(check()), 1U);
    send(make(Action::Delete, {{2, 0}}));
    EXPECT_THAT(errorOf(check()), HasSubstr("1 missing"));
}

TEST_F(Ledger, EqualRowsOfATableWithNoKeyAreCounted) {
    start("a INT, b INT", {{1, 1}, {1, 1}});
    acknowledge(Action::Insert, {{1, 1}, {2, 2}});
    EXPECT_EQ(must(check()), 4U);
    send(make(Action::Insert, {{1, 1}}));
    EXPECT_THAT(errorOf(check()), HasSubstr("1 different"));
}

TEST_F(Ledger, RowsThatTheTargetNumbersAreLeftOut) {
    start("id INT AUTO_INCREMENT PRIMARY KEY, n INT", {{1, 10}, {2, 20}});
    acknowledge(Action::Insert, {{0, 30}, {0, 40}});
    EXPECT_EQ(must(check()), 2U);
}

TEST_F(Ledger, ALargeTableIsSampledWithinTheMemoryAndALostTailIsFound) {
    const auto rows = [](int first, int count) {
        Pairs made;
        for (int key = first; key < first + count; ++key) {
            made.emplace_back(key, key);
        }
        return made;
    };
    start(keyed, rows(1, 4000), true, 128 * kibibyte);
    acknowledge(Action::Insert, rows(5000, 4000));
    EXPECT_THAT(must(check()), AllOf(testing::Gt(200U), testing::Lt(1000U)));
    send(make(Action::Delete, rows(8800, 200)));
    EXPECT_THAT(errorOf(check()), AllOf(HasSubstr("is wrong"), Not(HasSubstr(" 0 missing"))));
}

TEST(FolderBytes, DataCountsItsBlocksAndALogItsLength) {
    const TempFolder folder;
    const int file = ::open((folder.path() + "/holes.sst").c_str(), O_WRONLY | O_CREAT, 0600);
    ASSERT_EQ(::pwrite(file, "x", 1, 10 * mebibyte - 1), 1);
    ::close(file);
    const targets::FolderBytes bytes = targets::bytesInFolder(folder.path(), ".sst");
    EXPECT_EQ(bytes.length, 10 * mebibyte);
    EXPECT_LT(bytes.allocated, 3 * mebibyte);
    EXPECT_EQ(targets::bytesInFolder(folder.path(), ".log").length, 0);
    EXPECT_FALSE(results::isKnown(targets::bytesInFolder(folder.path() + "/no", ".log").length));
}

} // namespace
} // namespace fernbench::test
