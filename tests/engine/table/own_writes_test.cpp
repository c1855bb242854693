// A transaction that reads what it has written itself.
#include "tests/support/database_test.h"

#include <map>
#include <random>

namespace fernbench::test {
namespace {

using schema::Row;

class OwnWrites : public DatabaseTest {
protected:
    OwnWrites() {
        sim.options.memoryBytes = 64 * mebibyte; // So that the transaction stays a batch.
        reopen();
        counts = create("CREATE TABLE c (id INT PRIMARY KEY, n BIGINT NOT NULL)");
    }

    void addTo(table::Transaction& changes, Int128 id, Int128 amount) const {
        Row row{id, amount};
        must(changes.upsert(*counts, row, std::array{schema::Assignment{1, schema::Change::Add}}));
    }

    /// Zero if there is no row. A locking read and a snapshot must agree.
    std::int64_t countOf(table::Transaction& changes, Int128 id) const {
        Row locked{id, Int128{0}};
        Row seen = locked;
        must(changes.read(*counts, locked));
        must(table::readRow(must(changes.snapshot()), *counts, seen));
        EXPECT_TRUE(locked == seen);
        return static_cast<std::int64_t>(std::get<Int128>(locked[1]));
    }

    table::TablePtr counts;
};

TEST_F(OwnWrites, ALongSeriesOfUpsertsReadsRightAtEachOfItsSavepoints) {
    constexpr int length = 10'000;
    table::Transaction changes(*database);
    std::vector<table::Savepoint> savepoints;
    for (int i = 0; i < length; ++i) {
        savepoints.push_back(changes.setSavepoint());
        addTo(changes, 1, 1);
    }
    for (int i = length; i-- > 0;) {
        must(changes.rollbackTo(savepoints[i]));
        addTo(changes, 1, 5);
        ASSERT_EQ(countOf(changes, 1), i + 5);
    }
}

TEST_F(OwnWrites, UpsertsDeletesAndRollbacksReadAsInAModel) {
    using Counts = std::map<int, std::int64_t>;
    std::mt19937_64 random(1);
    table::Transaction changes(*database);
    Counts model;
    std::vector<std::pair<table::Savepoint, Counts>> saved;
    for (int step = 0; step < 10'000; ++step) {
        const int id = static_cast<int>(random() % 3);
        const std::uint64_t choice = random() % 100;
        if (choice < 70) {
            addTo(changes, id, step);
            model[id] += step;
        } else if (choice < 71) {
            must(changes.eraseRange(*counts, {{Int128{id}}}, {{Int128{id}}}));
            model[id] = 0;
        } else if (choice < 76 && step > 2000) { // Until then, range deletes read no rows.
            saved.emplace_back(changes.setSavepoint(), model);
        } else if (choice < 79 && !saved.empty()) {
            must(changes.rollbackTo(saved.back().first));
            model = saved.back().second;
            saved.pop_back();
        } else {
            ASSERT_EQ(countOf(changes, id), model[id]) << step;
        }
    }
    must(std::move(changes).commit());
    table::Transaction later(*database);
    EXPECT_EQ(countOf(later, 0), model[0]);
}

TEST_F(OwnWrites, ASavepointTakesBackTheLaterOfManyTables) {
    constexpr int tableCount = 40;
    std::vector<table::TablePtr> all(tableCount);
    for (int i = 0; i < tableCount; ++i) {
        all[i] = create(fmt::format("CREATE TABLE t{} (id INT PRIMARY KEY)", i));
    }
    table::Transaction changes(*database);
    const auto fill = [&](int first, int end, Int128 id) {
        for (Row row{id}; first < end; ++first) {
            must(changes.insert(*all[first], row));
        }
    };
    fill(0, 20, 1);
    const table::Savepoint savepoint = changes.setSavepoint();
    fill(0, tableCount, 2);
    must(changes.rollbackTo(savepoint));
    fill(30, tableCount, 3);
    fill(0, 30, 3);
    must(std::move(changes).commit());
    for (int i = 0; i < tableCount; ++i) {
        EXPECT_EQ(rows(all[i]->schema().name), i < 20 ? (Lines{"1", "3"}) : Lines{"3"}) << i;
    }
}

} // namespace
} // namespace fernbench::test
