// Provokes each kind of error that the engine gives, and checks it and the code that goes with it.
#include "engine/ft/loader.h"
#include "engine/schema/create_table.h"
#include "engine/sql/inner/virtual_table.h"
#include "engine/table/bulk_load.h"
#include "tests/support/database_test.h"
#include "tests/support/store_test.h"
#include "tests/support/temp_folder.h"

#include <cerrno>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace fernbench::test {
namespace {

using enum ErrorKind;

struct Provoked {
    template <typename T>
    Provoked(ErrorKind expectedKind, const Result<T>& result,
             ErrorCode expectedCode = ErrorCode::InvalidInput, int expectedNumber = 0)
        : expected{expectedCode, "", expectedKind, 0, expectedNumber},
          got(result ? std::nullopt : std::optional(result.error())) {}

    Error expected;
    std::optional<Error> got;
};

void expectEach(const std::vector<Provoked>& rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto& [expected, got] = rows[i];
        ASSERT_TRUE(got) << "row " << i << " did not fail";
        SCOPED_TRACE(fmt::format("row {}: {}", i, got->message));
        EXPECT_EQ(got->kind, expected.kind);
        EXPECT_EQ(got->code, expected.code);
        EXPECT_EQ(got->systemNumber, expected.systemNumber);
    }
}

TEST(DefinitionErrors, HaveTheirKinds) {
    const auto table = [](const std::string& body) {
        return schema::readCreateTables("CREATE TABLE t (" + body + ")");
    };
    expectEach({
        {Syntax, table("a INT b")},
        {Syntax, table("a CHAR DEFAULT 'open")},
        {EmptyStatement, schema::readCreateTables("-- nothing")},
        {NotSupported, table("a GEOMETRY")},
        {NotSupported, table("a INT CHECK (a > 0)")},
        {BadName, table("`a ` INT")},
        {BadType, table("a CHAR(256)")},
        {BadDefault, table("a TINYINT DEFAULT 300")},
        {BadKey, table("a INT PRIMARY KEY, b INT PRIMARY KEY")},
        {BadKey, table("a TEXT, KEY (a)")},
        {KeyTooLarge, table("a VARCHAR(1000) PRIMARY KEY")},
        {NoSuchColumn, table("a INT, KEY (b)")},
        {ColumnExists, table("a INT, A INT")},
        {IndexExists, table("a INT, KEY k (a), KEY k (a)")},
        {NoSuchTable, schema::readCreateTables("CREATE INDEX k ON t (a)")},
        {BadAutoIncrement, schema::TableSchema{"t", {{"a", {}, false, true}}}.validate()},
        {BadTable, schema::TableSchema{"t"}.validate()},
    });
}

class TableErrors : public DatabaseTest {
protected:
    TableErrors() {
        t = create("CREATE TABLE t (id INT PRIMARY KEY, small TINYINT NOT NULL, name CHAR(2))");
        sql("INSERT INTO t VALUES (1, 1, 'a'), (2, 2, 'b')");
    }

    Status lockRow(table::Transaction& changes, Int128 id) const {
        schema::Row row{id, schema::Null{}, schema::Null{}};
        FB_TRY(changes.read(*t, row));
        return {};
    }

    table::TablePtr t;
};

TEST_F(TableErrors, OfCallsHaveTheirKinds) {
    const ft::Snapshot early = database->store().snapshot();
    const table::TablePtr keyless = create("CREATE TABLE keyless (v INT)");
    const table::TablePtr dropped = create("CREATE TABLE dropped (v INT)");
    must(database->dropTable(*dropped));
    const Int128 three = 3;
    schema::Row row{three};
    schema::Row whole{three, three, "c"};
    const std::vector setKey{schema::Assignment{0, schema::Change::Set}};
    expectEach({
        {NotEmpty, table::BulkLoad::begin(*database, *t)},
        {NoSuchTable, database->table("u")},
        {NoSuchTable, table::Transaction(*database).insert(*dropped, row)},
        {NoSuchIndex, database->dropIndex(*t, "k")},
        {TableExists, database->createTable(t->schema())},
        {ColumnExists, database->addColumn(*t, {"name"})},
        {BadDefault, database->addColumn(*t, {"more", {}, false})},
        {WrongValueCount, insert("t", {three})},
        {NullNotAllowed, insert("t", {three, schema::Null{}, "c"})},
        {WrongType, insert("t", {three, "3", "c"})},
        {OutOfRange, insert("t", {three, Int128{128}, "c"})},
        {StringTooLong, insert("t", {three, three, "long"})},
        {Other, insert("t", {Int128{1}, three, "c"}), ErrorCode::DuplicateKey},
        {NoPrimaryKey, table::Transaction(*database).erase(*keyless, row)},
        {Misuse, table::Transaction(*database).update(*t, whole, setKey)},
        {NotInSnapshot, table::RowCursor::open(early, *keyless)},
    });
}

TEST_F(TableErrors, OfSqliteHaveTheirKinds) {
    const auto run = [this](const std::string& statement) { return linesOf(*database, statement); };
    expectEach({
        {NoSuchFunction, run("SELECT nothing_like_it(1)")},
        {WrongArgumentCount, run("SELECT abs(1, 2)")},
        {NoSuchTable, run("SELECT * FROM u")},
        {NoSuchColumn, run("SELECT large FROM t")},
        {NoSuchColumn, run("SELECT `no such function: f` FROM t")},
        {NoSuchColumn, run("INSERT INTO t (large) VALUES (1)")},
        {NoSuchIndex, run("SELECT * FROM t INDEXED BY k")},
        {AmbiguousColumn, run("SELECT id FROM t a, t b")},
        {Syntax, run("SELEKT 1")},
        {Syntax, run("SELECT 'open")},
        {Syntax, run("SELECT (")},
        {EmptyStatement, run("")},
        {WrongValueCount, run("INSERT INTO t VALUES (3)")},
        {WrongValueCount, run("INSERT INTO t (id) VALUES (3, 4)")},
        {WrongValueCount, run("INSERT INTO t (id) VALUES (3), (4, 5)")},
        {OutOfRange, run("SELECT abs(-9223372036854775807 - 1)")},
        {WrongType, run("SELECT 1 LIMIT 'one'")},
        {ValueTooLarge, run("SELECT zeroblob(3000000000)")},
        {NotSupported, run("BEGIN")},
        {NotSupported, run("SELECT ?")},
        {NotSupported, run("INSERT INTO t VALUES (1, 1, 'a') ON CONFLICT DO NOTHING")},
        {NotSupported, run("DELETE FROM t RETURNING id")},
        {BadStatement, run("SELECT id FROM t WHERE count(*) > 1")},
    });
}

TEST_F(TableErrors, KeepTheirKindsThroughSqlite) {
    const auto set = [this](const std::string& change) {
        return linesOf(*database, "UPDATE t SET " + change);
    };
    expectEach({
        {NullNotAllowed, set("small = NULL")},
        {WrongType, set("small = 'one'")},
        {OutOfRange, set("small = 128")},
        {Inexact, set("small = '1.5'")},
        {StringTooLong, set("name = 'long'")},
    });
    sim.disk.plan({{.systemNumber = ENOSPC}});
    expectEach({
        {DiskFull, set("small = 0"), ErrorCode::Io, ENOSPC},
        {EarlierFailure, set("small = 0"), ErrorCode::Io, ENOSPC},
    });
}

TEST_F(TableErrors, OfTransactionsHaveTheirKinds) {
    table::Transaction first(*database);
    table::Transaction second(*database);
    table::Transaction impatient(*database, {.lockTimeout = 0s});
    must(lockRow(first, 1));
    must(lockRow(second, 2));
    expectEach({{Other, lockRow(impatient, 1), ErrorCode::LockTimeout}});

    auto beside = std::async(std::launch::async, [&] { return lockRow(first, 2); });
    const Status here = lockRow(second, 1);
    const Status there = beside.get();
    table::Transaction& victim = here ? first : second;
    table::Transaction& winner = here ? second : first;
    const auto commit = [](table::Transaction& changes) { return std::move(changes).commit(); };
    must(commit(winner));
    expectEach({
        {Deadlock, here ? there : here, ErrorCode::Deadlock},
        {Deadlock, lockRow(victim, 1), ErrorCode::Deadlock},
        {TransactionEnded, lockRow(winner, 1)},
    });
}

// A session runs such a statement again, so this goes to the virtual table without one.
TEST_F(TableErrors, ARowThatChangedSinceTheSnapshotIsAWriteConflict) {
    sql::Context context{{t}, sql::Context::Statement{database->store().snapshot()}};
    context.statement->changes.emplace(*database);
    context.statement->sharedStore = &database->store();
    sql("UPDATE t SET small = 9 WHERE id = 1");

    sqlite3* opened = nullptr;
    ASSERT_EQ(sqlite3_open(":memory:", &opened), SQLITE_OK);
    const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> connection(opened, sqlite3_close);
    ASSERT_EQ(sqlite3_create_module(opened, "ours", &sql::tableModule(), &context), SQLITE_OK);
    EXPECT_EQ(sqlite3_exec(opened, "CREATE VIRTUAL TABLE t USING ours(0); DELETE FROM t", nullptr,
                           nullptr, nullptr),
              SQLITE_ERROR);
    expectEach(
        {{WriteConflict, Status(Failure(context.statement->error.value())), ErrorCode::Deadlock}});
}

class StoreErrors : public SimulatedStoreTest {
protected:
    StoreErrors() { start(); }

    Status create(ft::TreeId id) const {
        ft::WriteBatch batch;
        batch.createTree(id);
        return sim.store->commit(batch);
    }
};

TEST_F(StoreErrors, OfCallsHaveTheirKinds) {
    constexpr ft::TreeId loaded{1};
    must(put("a", ""));
    const ft::Loader loader = must(ft::Loader::open(*sim.store, {loaded}));
    expectEach({
        {NoSuchTree, sim.store->snapshot().get(ft::TreeId{9}, "a")},
        {TreeExists, create(tree)},
        {Misuse, create(ft::TreeId{ft::treeLimit})},
        {TreeHeld, ft::Loader::open(*sim.store, {loaded})},
        {NotEmpty, ft::Loader::open(*sim.store, {tree})},
        {KeyTooLarge, put(std::string(ft::keyLimitBytes + 1, 'k'), "")},
        {ValueTooLarge, put("k", std::string(ft::valueLimitBytes + 1, 'v'))},
        {BadOption, ft::validate({.fanout = 2})},
        {BadOption, sim.store->changeOptions({})},
    });
}

TEST_F(StoreErrors, ABatchOverTheLimitIsTooLargeACommit) {
    const std::string value(ft::valueLimitBytes, 'v');
    ft::WriteBatch batch;
    for (std::uint64_t id = 0; id < ft::batchLimitBytes / value.size(); ++id) {
        batch.put(ft::TreeId{id}, "k", value);
    }
    expectEach({{CommitTooLarge, batch.validate()}});
}

TEST_F(StoreErrors, AnIoFailureCarriesItsNumberAndSoDoTheRefusalsAfterIt) {
    for (const auto& [number, kind] : {std::pair(EIO, Other), {EDQUOT, DiskFull}}) {
        must(sim.open());
        sim.disk.plan({{.isSingle = true, .systemNumber = number}});
        expectEach({
            {kind, put("a", ""), ErrorCode::Io, number},
            {EarlierFailure, put("b", ""), ErrorCode::Io, number},
            {EarlierFailure, sim.store->checkpoint(), ErrorCode::Io, number},
        });
    }
}

TEST_F(StoreErrors, OfOpeningHaveTheirKinds) {
    sim.store.reset();
    expectEach({{NotADatabase, table::Database::open("store", sim.options)}});

    std::string page = "FernTree";
    appendFixed(page, ft::formatVersion + 1);
    appendSized(page, "");
    appendFixed(page, checksum(page));
    dataFile().replace(0, page.size(), page);
    const TempFolder folder;
    expectEach({
        {NewerFormat, sim.open(), ErrorCode::Unsupported},
        {NoSuchStore, ft::Store::open(folder.path(), {.create = false})},
        {NoSuchStore, ft::Store::open(folder / "none", {.create = false}), ErrorCode::InvalidInput,
         ENOENT},
        {Other, ft::Store::open(folder / "none/store"), ErrorCode::Io, ENOENT},
    });
}

} // namespace
} // namespace fernbench::test
