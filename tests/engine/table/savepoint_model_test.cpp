// Random transactions with savepoints and a pinned snapshot, beside another writer, against maps.
#include "engine/base/text.h"
#include "tests/support/database_test.h"
#include "tests/support/effort.h"

#include <algorithm>
#include <array>
#include <map>
#include <random>

namespace fernbench::test {
namespace {

using schema::Row;

/// By id. Among changes, an empty row stands for a deleted one.
using Rows = std::map<Int128, Row>;
using Tables = std::array<Rows, 3>;

constexpr int idCount = 40;
constexpr std::size_t uniqueColumn = 1;

Rows overlaid(Rows rows, const Rows& changes) {
    for (const auto& [id, row] : changes) {
        rows[id] = row;
    }
    std::erase_if(rows, [](const auto& entry) { return entry.second.empty(); });
    return rows;
}

Int128 idOf(const Row& row) {
    return std::get<Int128>(row[0]);
}

std::string lineOf(const table::Table& table, const Row& row) {
    Lines parts;
    for (const schema::Value& value : row) {
        parts.push_back(formatValue(table.schema().columns[parts.size()].type, value));
    }
    return join(parts, " ");
}

std::string keyOf(const table::Table& table, Row row) {
    std::string key;
    must(table.codec().appendPrimaryKey(key, row));
    return key;
}

struct Setting {
    std::uint64_t memoryBytes = 0;
    bool outgrowsMemory = false;
};

class SavepointModel : public DatabaseTest, public testing::WithParamInterface<Setting> {
protected:
    SavepointModel() {
        sim.options.memoryBytes = GetParam().memoryBytes;
        reopen();
        const std::string columns = " (id INT PRIMARY KEY, u INT, n INT, s VARCHAR(200)";
        tables = {create("CREATE TABLE a" + columns + ", UNIQUE (u), KEY (n))"),
                  create("CREATE TABLE b" + columns + ", UNIQUE CLUSTERING KEY (u))"),
                  create("CREATE TABLE c" + columns + ")")};
    }

    int below(int end) { return static_cast<int>(random() % end); }

    Row anyRow() {
        return {Int128{below(idCount)},
                below(8) == 0 ? schema::Null{} : schema::Value(Int128{below(idCount)}),
                Int128{below(5)}, fmt::format("{:->150}", below(1000))};
    }

    /// The row other than `except` that has one of this one's unique keys.
    const Row* rivalOf(std::size_t which, const Rows& rows, const Row& row,
                       Int128 except = -1) const {
        if (const auto same = rows.find(idOf(row)); same != rows.end() && same->first != except) {
            return &same->second;
        }
        for (const auto& [id, other] : rows) {
            if (!tables[which]->indexTrees().empty() && id != except &&
                !schema::isNull(row[uniqueColumn]) && other[uniqueColumn] == row[uniqueColumn]) {
                return &other;
            }
        }
        return nullptr;
    }

    void insertUnlessDuplicate(table::Transaction& changes, std::size_t which, const Rows& rows,
                               Rows& made) {
        Row row = anyRow();
        Row existing;
        const auto conflict = must(changes.insertUnlessDuplicate(*tables[which], row, existing));
        const Row* rival = rivalOf(which, rows, row);
        ASSERT_EQ(conflict.has_value(), rival != nullptr);
        if (conflict) {
            ASSERT_TRUE(existing == *rival && conflict->rowKey == keyOf(*tables[which], *rival));
            must(changes.eraseAt(*tables[which], conflict->rowKey));
            made[idOf(*rival)] = {};
        } else {
            made[idOf(row)] = row;
        }
    }

    void replace(table::Transaction& changes, std::size_t which, const Rows& rows, Rows& made) {
        Row row = anyRow();
        const Row old = below(2) == 0 ? row : anyRow();
        const Status replaced = changes.replaceAt(*tables[which], keyOf(*tables[which], old), row);
        if (!rows.contains(idOf(old))) {
            must(replaced);
        } else if (rivalOf(which, rows, row, idOf(old)) != nullptr) {
            ASSERT_THAT(errorOf(replaced), HasSubstr("duplicate entry"));
        } else {
            must(replaced);
            made[idOf(old)] = {};
            made[idOf(row)] = row;
        }
    }

    void upsert(table::Transaction& changes, std::size_t which, const Rows& rows, Rows& made) {
        Row row = anyRow();
        row[uniqueColumn] = schema::Null{};
        const std::array add{schema::Assignment{2, schema::Change::Add}};
        must(changes.upsert(*tables[which], row, add));
        if (const auto old = rows.find(idOf(row)); old != rows.end()) {
            const Int128 sum = std::get<Int128>(row[2]) + std::get<Int128>(old->second[2]);
            row = old->second;
            row[2] = sum;
        }
        made[idOf(row)] = row;
    }

    void change(table::Transaction& changes, Tables& made) {
        const std::size_t which = below(3);
        const Rows rows = overlaid(committed[which], made[which]);
        constexpr std::array kinds{&SavepointModel::insertUnlessDuplicate, &SavepointModel::replace,
                                   &SavepointModel::upsert};
        (this->*kinds[below(3)])(changes, which, rows, made[which]);
    }

    void noteCommit(const Tables& made) {
        for (std::size_t which = 0; which < tables.size(); ++which) {
            committed[which] = overlaid(committed[which], made[which]);
        }
    }

    /// It gives up at the first lock that the transaction under test has.
    void commitAnother() {
        table::Transaction other(*database, {.lockTimeout = {}});
        const std::size_t which = below(3);
        Row row = anyRow();
        const Row* rival = rivalOf(which, committed[which], row);
        Row victim = rival != nullptr ? *rival : row;
        if (rivalOf(which, committed[which], row, idOf(victim)) == nullptr &&
            other.erase(*tables[which], victim) && other.insert(*tables[which], row)) {
            must(std::move(other).commit());
            committed[which].erase(idOf(victim));
            committed[which][idOf(row)] = row;
        }
    }

    /// Through a random index, in a random direction.
    void expectRows(const ft::Snapshot& view, std::size_t which, const Rows& expected) {
        const table::Table& table = *tables[which];
        table::Scan scan{.direction =
                             below(2) == 0 ? ft::Direction::Forward : ft::Direction::Backward};
        if (const std::size_t index = below(3); index < table.indexTrees().size()) {
            scan.index = index;
        }
        Lines found;
        for (auto cursor = must(table::RowCursor::open(view, table, scan)); must(cursor.next());) {
            const std::size_t column = table.schema().keyColumns(scan.index).front();
            const schema::Value inIndex = cursor.row()[column];
            must(cursor.complete());
            ASSERT_TRUE(inIndex == cursor.row()[column]);
            found.push_back(lineOf(table, cursor.row()));
        }
        Lines wanted;
        for (const auto& [id, row] : expected) {
            wanted.push_back(lineOf(table, row));
        }
        std::ranges::sort(found);
        std::ranges::sort(wanted);
        ASSERT_EQ(found, wanted);
    }

    void expectViews(table::Transaction& changes, const Tables& made,
                     const std::optional<Tables>& pinned) {
        const std::size_t which = below(3);
        const bool isPinned = pinned && below(3) > 0;
        const ft::Snapshot view = must(isPinned ? changes.pinnedSnapshot() : changes.snapshot());
        const Rows expected = overlaid((isPinned ? *pinned : committed)[which], made[which]);
        expectRows(view, which, expected);
        kept.emplace(view, which, expected);
    }

    void runTransaction() {
        table::LockHolder holder(*database);
        table::Transaction changes(holder);
        Tables made;
        std::optional<Tables> pinned;
        std::vector<std::pair<table::Savepoint, Tables>> savepoints;
        const int pinStep = below(3) == 0 ? below(150) : below(10);
        for (int step = 0; step < 300 && !HasFailure(); ++step) {
            if (step == pinStep) {
                changes.pin(database->store().snapshot());
                pinned = committed;
            }
            if (const int dice = below(100); dice < (step < 30 ? 70 : 10)) {
                commitAnother();
            } else if (dice < 80) {
                change(changes, made);
            } else if (dice < 85) {
                savepoints.emplace_back(changes.setSavepoint(), made);
            } else if (dice < 89 && !savepoints.empty()) {
                savepoints.resize(below(static_cast<int>(savepoints.size())) + 1);
                must(changes.rollbackTo(savepoints.back().first));
                made = savepoints.back().second;
                kept.reset();
            } else if (dice < 91 && !savepoints.empty()) {
                const auto one = savepoints.begin() + below(static_cast<int>(savepoints.size()));
                changes.release(one->first);
                savepoints.erase(one);
            } else if (dice < 93 && kept) {
                std::apply([this](const auto&... parts) { expectRows(parts...); }, *kept);
            } else {
                expectViews(changes, made, pinned);
            }
            sim.scheduler.stepAny(random);
        }
        kept.reset();
        table::Transaction probe(*database, {.lockTimeout = {}});
        draftCount += must(probe.tryLockAt(*tables[0], "no row's key")) ? 0 : 1;
        if (below(4) > 0) {
            must(std::move(changes).commit());
            noteCommit(made);
        }
    }

    std::mt19937_64 random;
    std::array<table::TablePtr, 3> tables;
    Tables committed;
    /// An earlier view, which later writes must leave alone.
    std::optional<std::tuple<ft::Snapshot, std::size_t, Rows>> kept;
    int draftCount = 0;
};

TEST_P(SavepointModel, ViewsAndCommitsMatchTheModel) {
    for (int seed = 0; seed < effort(8, 200) && !HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        random.seed(seed);
        runTransaction();
        if (seed % 4 == 3) {
            killAndReopen();
            tables = {find("a"), find("b"), find("c")};
        }
        for (std::size_t which = 0; which < tables.size(); ++which) {
            expectRows(database->store().snapshot(), which, committed[which]);
        }
    }
    EXPECT_EQ(problems(), Lines());
    EXPECT_EQ(draftCount > 0, GetParam().outgrowsMemory);
}

INSTANTIATE_TEST_SUITE_P(
    , SavepointModel, testing::Values(Setting{8 * mebibyte, false}, Setting{64 * kibibyte, true}),
    [](const auto& setting) { return setting.param.outgrowsMemory ? "InADraft" : "InMemory"; });

} // namespace
} // namespace fernbench::test
