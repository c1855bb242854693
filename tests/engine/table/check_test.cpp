// What `check` and queries make of a damaged store, and of one from an earlier build.
#include "engine/base/text.h"
#include "engine/schema/create_table.h"
#include "engine/table/check.h"
#include "tests/support/database_test.h"
#include "tests/support/effort.h"
#include "tests/support/temp_folder.h"

#include <random>

namespace fernbench::test {
namespace {

namespace fs = std::filesystem;

/// Uses every part of format version 1: each codec, each kind of message, index and key, an added
/// column, messages in buffers, and commits that are only in the log.
void fillVersionOne(table::Database& database) {
    const auto tables = must(schema::readCreateTables(R"(
        CREATE TABLE a (id INT PRIMARY KEY, u BIGINT UNSIGNED, d DECIMAL(30,4), f FLOAT, g DOUBLE, day DATE, at DATETIME(3),
                        s VARCHAR(20), b VARBINARY(4), UNIQUE (u), CLUSTERING KEY (s, day));
        CREATE TABLE counts (name VARCHAR(9) PRIMARY KEY, n SMALLINT, last TEXT);
        CREATE TABLE heap (v INT, KEY (v)))"));
    for (const schema::TableSchema& definition : tables) {
        must(database.createTable(definition));
    }
    const auto counts = must(database.table("counts"));
    for (int round = 0; round < 6; ++round) {
        ft::Options options = database.store().options();
        options.compression.codec = static_cast<ft::Codec>(round % 5);
        must(database.store().changeOptions(options));
        must(database.store().drain());
        must(linesOf(database, fmt::format(R"(
            WITH RECURSIVE n(i) AS (SELECT {0} UNION ALL SELECT i + 1 FROM n WHERE i < {0} + 5)
            INSERT INTO a (id, u, d, f, g, day, at, s, b)
            SELECT i - 9, nullif(i * 1001, 0), -i / 8.0, i / 4.0, i * 1e100, date('2020-02-25', i || ' days'),
                   '1969-12-31 23:59:59.' || i, 'Zürich ' || (i % 4), x'00ff' FROM n)",
                                           6 * round)));
        must(linesOf(database, fmt::format("INSERT INTO heap VALUES ({}), (NULL)", round)));
        must(linesOf(database, fmt::format("DELETE FROM a WHERE id = {}", round)));
        table::Transaction changes(database);
        must(changes.eraseRange(*counts, {{"k1"}}, {{"k2"}}));
        for (int i = 0; i < 8; ++i) {
            schema::Row row{fmt::format("k{}", i), Int128{i - 3}, std::to_string(round)};
            must(changes.upsert(
                *counts, row,
                std::array{schema::Assignment{1, schema::Change::Add}, schema::Assignment{2}}));
        }
        must(std::move(changes).commit());
        if (round == 2) {
            must(database.addColumn(*must(database.table("a")),
                                    {"added", {}, false, false, Int128{7}}));
        }
    }
}

/// What version 2 adds: sliced blocks. It needs blocks of some kilobytes.
void fillVersionTwo(table::Database& database) {
    std::mt19937 random(2);
    table::Transaction changes(database);
    for (int i = 0; i < 100; ++i) {
        std::string letters(300, 'a');
        std::ranges::generate(letters, [&] { return static_cast<char>('a' + random() % 26); });
        schema::Row row{fmt::format("w{}", i), Int128{i}, letters};
        must(changes.insert(*must(database.table("counts")), row));
    }
    must(std::move(changes).commit());
    must(database.store().optimize());
    must(linesOf(database, "DELETE FROM counts WHERE name = 'w7'"));
}

const Lines queries{"SELECT * FROM a",
                    "SELECT u, id FROM a ORDER BY u DESC",
                    "SELECT * FROM a WHERE s = 'Zürich 1'",
                    "SELECT * FROM counts",
                    "SELECT * FROM counts WHERE name = 'k7'",
                    "SELECT v FROM heap ORDER BY v"};

std::string answersOf(table::Database& database) {
    std::string text;
    for (const std::string& query : queries) {
        text += query + "\n" + join(must(linesOf(database, query)), "\n") + "\n\n";
    }
    return text;
}

using Check = DatabaseTest;

TEST_F(Check, WithAnyByteChangedAQueryIsRightOrFailsAndTheDamageIsNamed) {
    fillVersionOne(*database);
    std::vector<Lines> right;
    std::ranges::transform(queries, std::back_inserter(right),
                           [&](const std::string& query) { return sql(query); });

    must(database->store().drain()); // Free space then reads as zeros, so any other byte is in use.
    database.reset();
    SimulatedDisk original;
    original.copyFrom(sim.disk);
    const std::string whole = original.inode("store/data").current;
    ASSERT_EQ(original.inode("store/" + must(original.list("store")).back()).current, "");

    std::size_t changed = 0;
    std::size_t named = 0;
    for (std::size_t at = 0; at < whole.size(); at += effort(whole[at] != 0 ? 13 : 1, 1)) {
        if (whole[at] == 0 && at % effort(1009, 1) != 0) {
            continue;
        }
        database.reset();
        sim.disk.copyFrom(original);
        sim.disk.inode("store/data").current[at] ^= static_cast<char>(1 + at % 255);
        auto opened = table::Database::open("store", sim.options);
        Lines found{errorOf(opened)};
        bool mustBeNamed = whole[at] != 0;
        if (opened) {
            database = *std::move(opened);
            for (std::size_t i = 0; i < queries.size(); ++i) {
                const auto answer = linesOf(*database, queries[i]);
                ASSERT_TRUE(answer ? *answer == right[i]
                                   : answer.error().code == ErrorCode::Damaged)
                    << at;
                mustBeNamed |= !answer;
            }
            found = database->store().recovery().repairedSuperblock
                        ? Lines{"superblock, at offset 0"}
                        : problems();
        }
        ASSERT_TRUE(!mustBeNamed || !found.empty()) << at;
        ASSERT_THAT(found, testing::Each(AllOf(HasSubstr("offset"),
                                               testing::ContainsRegex("table|tree|superblock"))))
            << at;
        ++changed;
        named += found.empty() ? 0 : 1;
    }
    fmt::print("{} of {} bytes changed; {} were in use, and named\n", changed, whole.size(), named);
    EXPECT_GT(named, 200U);
}

TEST_F(Check, AnIndexThatDisagreesWithItsRowsIsNamed) {
    const auto table = create("CREATE TABLE t (id INT PRIMARY KEY, n INT, UNIQUE u (n))");
    must(insert("t", {Int128{1}, Int128{5}}));
    table::Transaction unchecked(*database, {.uniqueChecks = false});
    schema::Row twin{Int128{2}, Int128{5}};
    must(unchecked.insert(*table, twin));
    must(std::move(unchecked).commit());
    EXPECT_THAT(
        problems(),
        ElementsAre(
            "index 'u' of table 't' does not match the rows: its entries number 1 and the rows 2"));
    EXPECT_EQ(errorOf(table::check(*database, [](double) { return false; })), "it was cancelled");
}

const fs::path fixtures = fs::path(FERNBENCH_SOURCE) / "tests/fixtures";

TEST(Fixture, AStoreOfEachFormatVersionOpensWhole) {
    int stores = 0;
    for (const fs::directory_entry& fixture : fs::directory_iterator(fixtures)) {
        const TempFolder folder;
        fs::copy(fixture, folder.path());
        for (const bool isMigrated : {false, true}) {
            const auto database = must(table::Database::open(folder.path(), {.create = false}));
            EXPECT_EQ(database->store().recovery().replayedCommits == 0, isMigrated);
            EXPECT_EQ(answersOf(*database), contentsOf(folder / "answers.txt")) << fixture;
            EXPECT_THAT(must(table::check(*database)).problems, ElementsAre());
        }
        ++stores;
    }
    EXPECT_EQ(stores, ft::formatVersion);
}

// Run once for a new format version. It refuses to replace a fixture.
TEST(Fixture, DISABLED_Write) {
    const TempFolder folder;
    ManualScheduler noThreads;
    ft::Options options = tinyOptions();
    options.scheduler = &noThreads;
    fillVersionOne(*must(table::Database::open(folder.path(), options)));
    const auto database = must(table::Database::open(
        folder.path(), {.blockBytes = 8 * kibibyte, .scheduler = &noThreads}));
    fillVersionTwo(*database);
    folder.write("answers.txt", answersOf(*database));
    fs::copy(folder.path(), fixtures / fmt::format("store-{}", ft::formatVersion));
}

} // namespace
} // namespace fernbench::test
