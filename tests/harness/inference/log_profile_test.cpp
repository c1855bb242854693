// The transactions, mix and parameters of a profile that is inferred from a log.
#include "tests/harness/inference/inferred_shop.h"

namespace fernbench::test {
namespace {

class InferredWorkload : public InferredShop {
protected:
    InferredWorkload() {
        dump = "CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL);\n"
               "CREATE TABLE orders (id INT PRIMARY KEY, account INT NOT NULL, KEY (account));\n"
               "CREATE TABLE items (order_id INT, account INT, PRIMARY KEY (order_id, account));\n";
        addRows("accounts", 500, [](int id) { return fmt::format("{}, 100", id); });
        addRows("orders", 50, [](int id) { return fmt::format("{}, {}", id, id); });
    }

    std::string read() {
        return fmt::format("SELECT * FROM accounts WHERE id = {}", between(1, 500));
    }
    std::string charge() {
        return fmt::format("UPDATE accounts SET balance = 0 WHERE id = {}", between(1, 500));
    }

    /// The shares of the transactions, by their statements' first letters. An R is a rollback.
    std::map<std::string, double> mix() const {
        std::map<std::string, double> shares;
        for (const workload::Transaction& transaction : transactions) {
            std::string shape;
            for (const workload::BoundStatement& bound : transaction.sql) {
                shape += bound.statement->text[0];
            }
            shares[shape + (transaction.rollsBack ? "R" : "")] += 0.001;
        }
        return shares;
    }

    static auto share(const char* shape, double expected) {
        return testing::Pair(shape, testing::DoubleNear(expected, 0.01));
    }
};

TEST_F(InferredWorkload, InterleavedConnectionsKeepTheirTransactionsAndTheirMix) {
    log.add(2, "SET autocommit = 0");
    for (int i = 0; i < 200; ++i) {
        log.add(1, "BEGIN").add(2, charge()).add(1, read()).add(3, read()).add(2, charge());
        log.add(1, charge())
            .add(3, read())
            .add(2, "COMMIT")
            .add(1, i % 5 == 0 ? "ROLLBACK" : "COMMIT");
    }
    infer();
    EXPECT_THAT(mix(), ElementsAre(share("S", 0.5), share("SU", 0.2), share("SUR", 0.05),
                                   share("UU", 0.25)));
    EXPECT_EQ(prepared.profile.settings.threads, 3);
}

TEST_F(InferredWorkload, AutocommitThatWasTurnedOffBeforeTheLogIsToldByItsCommits) {
    for (int i = 0; i < 300; ++i) {
        log.add(1, read()).add(1, charge()).add(1, "COMMIT");
    }
    infer();
    EXPECT_GT(mix()["SU"], 0.98);
    EXPECT_THAT(text, HasSubstr("A guess formed 299 of"));
}

TEST_F(InferredWorkload, TheRollbacksOfAPoolUndoNothing) {
    for (int i = 0; i < 300; ++i) {
        log.add(1, charge()).add(1, "ROLLBACK");
    }
    infer();
    EXPECT_THAT(mix(), ElementsAre(share("U", 1)));
}

TEST_F(InferredWorkload, ATemporaryTableEndsNoTransactionAndAnUndoneSavepointIsTold) {
    for (int i = 0; i < 300; ++i) {
        log.add(1, "BEGIN").add(1, read()).add(1, "DROP TEMPORARY TABLE IF EXISTS notes");
        log.add(1, "SAVEPOINT s").add(1, charge()).add(1, "ROLLBACK TO SAVEPOINT s");
        log.add(1, "COMMIT");
    }
    infer();
    EXPECT_THAT(mix(), ElementsAre(share("SU", 1)));
    EXPECT_THAT(text, HasSubstr("SAVEPOINT is left out (300 in the log)"));
}

TEST_F(InferredWorkload, AnEscapeCharacterStaysPunctuation) {
    dump += "CREATE TABLE tags (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL);\n";
    addRows("tags", 50, [](int id) { return fmt::format("{0}, 'tag{0}'", id); });
    for (int i = 0; i < 100; ++i) {
        log.add(1, fmt::format("SELECT id FROM tags WHERE name LIKE 'tag{}%' ESCAPE '|'", i));
    }
    infer();
    EXPECT_EQ(boundIn("ESCAPE '|'").size(), 1000U) << text;
}

TEST_F(InferredWorkload, TheRarestClassesThatItLacksAreCountedAsOne) {
    for (std::size_t length = 1; length <= 60; ++length) {
        log.add(1, read()).add(1, "SELECT * FROM " + std::string(length, 'n'));
    }
    infer();
    ASSERT_EQ(prepared.profile.referenceClasses.size(), 52U);
    EXPECT_EQ(prepared.profile.referenceClasses.back().fingerprint, "(other classes)");
    EXPECT_EQ(prepared.profile.referenceClasses.back().logged.count, 10);
}

TEST_F(InferredWorkload, BriefConnectionsCountOnlyWhileTheyOverlap) {
    for (int i = 1; i < 400; i += 2) {
        for (int turn = 0; turn < 3; ++turn) {
            log.add(i, read()).add(i + 1, read());
        }
    }
    infer();
    EXPECT_EQ(prepared.profile.settings.threads, 2);
}

TEST_F(InferredWorkload, WhatIsLeftOutIsToldWithItsShare) {
    for (int i = 0; i < 2496; ++i) {
        log.add(1, read());
    }
    log.add(1, charge()).add(1, "SELECT * FROM nowhere").add(1, "GRANT ALL ON *.* TO eve");
    log.add(2, "BEGIN").add(2, read());
    infer();
    EXPECT_THAT(mix(), ElementsAre(share("S", 1)));
    EXPECT_THAT(text, AllOf(HasSubstr("1 of the log's 2,500 statements (0.04%): a rare kind"),
                            HasSubstr("(0.04%): it is on accounts"), HasSubstr("1146"),
                            HasSubstr("whose end is not in the log")));
    EXPECT_EQ(prepared.profile.referenceClasses.at(0).logged.count, 2497);
}

TEST_F(InferredWorkload, ValuesThatGoTogetherInATransactionStillDo) {
    for (int i = 0; i < 300; ++i) {
        const int start = between(1, 400);
        const int id = between(1, 500);
        log.add(1, "BEGIN");
        log.add(
            1, fmt::format("SELECT * FROM accounts WHERE id BETWEEN {} AND {}", start, start + 99));
        log.add(1, fmt::format("SELECT 1 FROM accounts WHERE id >= {} AND id < {}",
                               id / 2 + start / 2, id / 2 + start / 2 + between(5, 9)));
        log.add(1, fmt::format("DELETE FROM accounts WHERE id = {}", id));
        log.add(1, fmt::format("INSERT INTO accounts VALUES ({}, {})", id, between(1, 9)));
        log.add(1, "COMMIT");
    }
    infer("10");
    std::set<std::int64_t> widths;
    for (const workload::Transaction& transaction : transactions) {
        const std::vector<workload::BoundStatement>& sql = transaction.sql;
        ASSERT_EQ(whole(sql.at(0).values.at(1)), whole(sql[0].values[0]) + 99) << text;
        ASSERT_EQ(whole(sql.at(3).values.at(0)), whole(sql[2].values.at(0))) << text;
        widths.insert(whole(sql[1].values.at(1)) - whole(sql[1].values[0]));
    }
    EXPECT_THAT(widths, ElementsAre(5, 6, 7, 8, 9));
    EXPECT_EQ(hitShare("DELETE", valuesIn("accounts", 0)), 1);
}

TEST_F(InferredWorkload, InsertedKeysAreNewAlsoInManyRowsAndInSeveralTables) {
    for (int i = 0, id = 51; i < 300; ++i) {
        const int first = between(1, 250);
        log.add(1, "BEGIN").add(1, fmt::format("INSERT INTO orders VALUES ({}, {})", id, first));
        log.add(1, fmt::format("INSERT INTO items VALUES ({0}, {1}), ({0}, {2})", id, between(1, 3),
                               between(4, 6)));
        log.add(1, "COMMIT");
        log.add(2, fmt::format("INSERT INTO orders VALUES ({}, 1), ({}, 1), ({}, 1)", id + 1,
                               id + 2, id + 3));
        id += 4;
    }
    infer("10");
    std::set<schema::Value> orders = valuesIn("orders", 0);
    for (const workload::Transaction& transaction : transactions) {
        const Values& order = transaction.sql.at(0).values;
        for (std::size_t i = 0; i < (transaction.sql.size() == 1 ? 3 : 1); ++i) {
            ASSERT_TRUE(orders.insert(order.at(i)).second) << text;
        }
        if (transaction.sql.size() == 2) {
            const Values& items = transaction.sql[1].values;
            ASSERT_TRUE(items.at(0) == order[0] && items.at(2) == order[0]) << text;
            ASSERT_NE(whole(items[1]), whole(items.at(3))) << text;
        }
    }
    EXPECT_EQ(orders.size(), 500 + 500 + 1500);
}

TEST_F(InferredWorkload, ListsAndLoopsKeepTheirLengths) {
    double listed = 0;
    for (int i = 0; i < 400; ++i) {
        std::string list = "1";
        for (int more = between(0, 80); more > 0; --more, ++listed) {
            list += fmt::format(", {}", between(2, 500));
        }
        log.add(1, "SELECT * FROM accounts WHERE id IN (" + list + ")").add(2, "BEGIN");
        for (int turn = 0; turn <= i % 5; ++turn) {
            log.add(2, charge());
        }
        log.add(2, "COMMIT");
    }
    infer();
    double drawn = 0;
    for (const Values& list : boundIn(" IN ")) {
        drawn += static_cast<double>(list.size());
    }
    EXPECT_NEAR(drawn / 500, listed / 400, 2);
    EXPECT_NEAR(static_cast<double>(boundIn("UPDATE").size()), 1500, 15);
}

TEST_F(InferredWorkload, TablesOfASeriesKeepTheirSharesOfEachClass) {
    for (const char* table : {"part1", "part2"}) {
        dump += fmt::format("CREATE TABLE {} (id INT PRIMARY KEY, n INT);\n", table);
        addRows(table, 50, [](int id) { return fmt::format("{}, 0", id); });
    }
    const std::array starts{"SELECT n FROM",     "SELECT id FROM",    "SELECT -n FROM",
                            "SELECT * FROM",     "SELECT id, n FROM", "SELECT n, id FROM",
                            "SELECT n * n FROM", "DELETE FROM"};
    std::map<std::string, double> logged;
    for (int i = 0; i < 500; ++i) {
        log.add(1, "BEGIN");
        for (const char* start : starts) {
            const std::string opening = fmt::format("{} part{}", start, between(1, 2));
            log.add(1, fmt::format("{} WHERE id = {}", opening, between(1, 50)));
            ++logged[opening];
        }
        log.add(1, "COMMIT");
    }
    infer();
    for (const auto& [opening, count] : logged) {
        EXPECT_NEAR(static_cast<double>(boundIn(opening).size()) / 1000, count / 500, 0.04)
            << opening;
    }
}

TEST_F(InferredWorkload, ItCanBeCancelledAndRefusesALogOfOtherTables) {
    log.add(1, "SELECT * FROM nowhere WHERE name = 'hush'");
    EXPECT_THAT(errorOf(tryToInfer()),
                AllOf(HasSubstr("no statement on the dump's tables"), Not(HasSubstr("hush"))));
    log.add(1, read());
    EXPECT_EQ(tryToInfer([](double done) { return done < 0.5; }).error().code,
              ErrorCode::Cancelled);
}

} // namespace
} // namespace fernbench::test
