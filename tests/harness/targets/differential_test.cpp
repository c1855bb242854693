// The same random transactions and statements on our tables and on a real InnoDB.
#include "engine/base/text.h"
#include "harness/targets/ft/ft_client.h"
#include "harness/targets/mysql/client/sql_client.h"
#include "harness/targets/mysql/private_server.h"
#include "harness/targets/mysql/server_target.h"
#include "harness/targets/mysql/user_server.h"
#include "tests/support/database_test.h"
#include "tests/support/effort.h"
#include "tests/support/temp_folder.h"

#include <deque>

namespace fernbench::test {
namespace {

using schema::Change;
using workload::Action;

struct Column {
    std::string name;
    std::string type;
    Lines values;
};

const std::vector<Column> columns{
    {"s", "VARCHAR(4)", {"", " ", "a", "a ", "A", "é", "e", "ß", "日本", "😀", "'", "zz"}},
    {"u",
     "BIGINT UNSIGNED",
     {"0", "1", "4294967296", "9223372036854775807", "9223372036854775808", "18446744073709551614",
      "18446744073709551615"}},
    {"d",
     "DECIMAL(12,3)",
     {"-999999999.999", "-1.5", "-0.001", "0", "0.001", "1.25", "999999999.999"}},
    {"i", "BIGINT", {"-9223372036854775808", "-256", "-1", "0", "255", "9223372036854775807"}},
    {"day", "DATE", {"1000-01-01", "1969-12-31", "1970-01-01", "2024-02-29", "9999-12-31"}},
    {"f", "DOUBLE", {"-1e300", "-0.5", "0", "0.1", "1e300"}},
    {"n", "INT", {"-7", "-1", "0", "3", "12"}},
    {"m", "DECIMAL(14,2)", {"-10.05", "0", "0.01", "7.5"}}};
constexpr std::size_t firstSummed = 6;

/// The first takes blind upserts, and the second ones that read.
const Lines keys{"PRIMARY KEY (s, d)", "PRIMARY KEY (u, s), KEY (d, day), CLUSTERING KEY (f, n)",
                 "PRIMARY KEY (i, day), UNIQUE (s, u), UNIQUE CLUSTERING KEY (d, f)",
                 "KEY (s), UNIQUE (u, i)"};

class AgainstInnodb : public DatabaseTest {
protected:
    AgainstInnodb() {
        workload::Settings settings;
        must(settings.set("innodb.redo_size", "32MiB"));
        server = must(targets::PrivateServer::start(folder.path(), settings));
        must(connect(false).execute(
            "CREATE DATABASE d CHARACTER SET utf8mb4 COLLATE "s +
            (must(targets::inspectServer(server->address(), {})).summary.find("MariaDB") !=
                     std::string::npos
                 ? "utf8mb4_nopad_bin"
                 : "utf8mb4_0900_bin")));
        innodb = connect();
        std::string body;
        for (const Column& column : columns) {
            body += column.name + " " + column.type + ", ";
        }
        for (const std::string& key : keys) {
            const table::TablePtr made =
                create(fmt::format("CREATE TABLE t{} ({}{})", tables.size(), body, key));
            for (schema::Index& index : tables.emplace_back(made->schema()).indexes) {
                index.clustering = false;
            }
            must(innodb->execute(tables.back().toSql()));
        }
        ours.database = database.get();
        ours.instance = &instance;
    }

    targets::Connection connect(bool inSchema = true) const {
        auto connection = must(targets::Connection::open(server->address()));
        must(inSchema ? connection.execute("USE d") : Status());
        return connection;
    }

    std::size_t pick(std::size_t below) { return random() % below; }
    const std::string& valueOf(std::size_t column) {
        return columns[column].values[pick(columns[column].values.size())];
    }

    /// In both dialects. SQLite needs quotes around a large unsigned number, and MySQL must have
    /// none.
    std::array<std::string, 2> literal(std::size_t column) {
        const std::string& value = valueOf(column);
        const bool isText = column == 0 || column == 4;
        return {isText || column == 1 ? enclosed(value, '\'') : value,
                isText ? enclosed(value, '\'') : value};
    }

    std::array<std::string, 2> condition() {
        std::array<std::string, 2> both;
        for (std::size_t terms = 1 + pick(2); terms > 0; --terms) {
            const std::size_t column = pick(columns.size());
            const char* comparison =
                std::array{"=", "=", "<", "<=", ">", ">=", "IS NULL OR"}[pick(7)];
            const auto value = literal(column);
            for (const int dialect : {0, 1}) {
                both[dialect] += fmt::format(
                    "{} ({} {} {})", both[dialect].empty() ? " WHERE" : " AND",
                    columns[column].name, comparison, comparison[0] == 'I' ? "0" : value[dialect]);
            }
        }
        return both;
    }

    workload::Statement statement() {
        workload::Step& step = steps.emplace_back(workload::Step{.table = pick(tables.size())});
        const schema::TableSchema& table = tables[step.table];
        step.action = table.primaryKey.empty()
                          ? Action::Insert
                          : std::array{Action::Insert,
                                       Action::Insert,
                                       step.table < 2 ? Action::Upsert : Action::Insert,
                                       Action::Update,
                                       Action::Delete,
                                       Action::Get,
                                       Action::Range}[pick(7)];
        for (std::size_t column = 0; column < columns.size() && (step.action == Action::Upsert ||
                                                                 step.action == Action::Update);
             ++column) {
            if (!table.isKeyColumn(column) && (pick(3) == 0 || column + 1 == columns.size())) {
                step.assignments.push_back(
                    {column, column >= firstSummed ? static_cast<Change>(pick(4)) : Change::Set});
            }
        }
        if (step.action == Action::Range && !table.indexes.empty()) {
            step.index = pick(table.indexes.size());
        }
        workload::Statement made{&step, std::vector<schema::Row>(1 + pick(2))};
        for (schema::Row& row : made.rows) {
            for (const schema::Column& column : table.columns) {
                row.push_back(column.nullable && pick(5) == 0
                                  ? schema::Value()
                                  : must(parseValue(column.type, valueOf(row.size()))));
            }
        }
        return made;
    }

    /// Each value in our own spelling.
    void compareQuery(std::size_t table, const std::string& name,
                      const std::array<std::string, 2>& rest, bool isOrdered) {
        std::array<Lines, 2> answers;
        const std::size_t column = must(tables[table].findColumn(name.empty() ? "s" : name));
        const auto normal = [&](std::size_t at, const std::optional<std::string>& text) {
            const schema::ColumnType& type = tables[table].columns[name.empty() ? at : column].type;
            return text ? formatValue(type, must(parseValue(type, *text))) + "|" : "NULL|";
        };
        const std::string head =
            fmt::format("SELECT {} FROM t{}", name.empty() ? "*" : name, table);
        for (const auto& row : must(session->query(head + rest[0]))) {
            std::string& line = answers[0].emplace_back();
            for (std::size_t i = 0; i < row.size(); ++i) {
                line += normal(
                    i, std::visit(
                           []<typename Kind>(const Kind& cell) -> std::optional<std::string> {
                               if constexpr (std::is_class_v<Kind> &&
                                             !std::is_same_v<Kind, std::string>) {
                                   return std::nullopt;
                               } else {
                                   return fmt::format("{}", cell);
                               }
                           },
                           row[i]));
            }
        }
        for (const auto& row : must(innodb->query(head + rest[1]))) {
            std::string& line = answers[1].emplace_back();
            for (std::size_t i = 0; i < row.size(); ++i) {
                line += normal(i, row[i]);
            }
        }
        for (Lines& lines : answers) {
            std::sort(isOrdered ? lines.end() : lines.begin(), lines.end());
        }
        ASSERT_THAT(answers[0], testing::ContainerEq(answers[1])) << head << rest[0];
        rowsCompared += answers[0].size();
    }

    TempFolder folder;
    std::unique_ptr<targets::PrivateServer> server;
    std::optional<targets::Connection> innodb;
    std::vector<schema::TableSchema> tables;
    mysql::Instance instance{*database, folder.path()};
    targets::FtTables ours;
    std::optional<sql::Session> session;
    std::deque<workload::Step> steps;
    std::mt19937_64 random{1};
    std::size_t rowsCompared = 0;
};

TEST_F(AgainstInnodb, RandomOperationsGiveTheSameRowsAndTheSameErrors) {
    session.emplace(*ours.database);
    const auto ourClient = targets::makeFtClient(ours);
    targets::SqlClient theirClient({connect()}, tables);
    int duplicates = 0;
    const int rounds = effort(2000, 40'000);
    for (int round = 0; round < rounds && !HasFailure(); ++round) {
        SCOPED_TRACE(round);
        workload::Transaction transaction;
        std::generate_n(std::back_inserter(transaction.statements), 1 + pick(3),
                        [&] { return statement(); });
        const auto expected = theirClient.execute(transaction);
        const auto outcome = ourClient->execute(transaction);
        ASSERT_TRUE(expected ? outcome && *outcome == *expected
                             : !outcome && outcome.error().code == ErrorCode::DuplicateKey &&
                                   expected.error().code == ErrorCode::DuplicateKey)
            << errorOf(expected) << " against " << errorOf(outcome);
        duplicates += expected ? 0 : 1;
        sim.clock.advance(100ms);
        sim.scheduler.stepAny(random);

        const std::size_t table = pick(tables.size());
        const auto where = condition();
        if (const std::size_t kind = pick(60); kind < 4) {
            const std::string change = std::array{
                fmt::format("DELETE FROM t{}", table),
                fmt::format("UPDATE t{} SET m = m * 0.5 - n, n = 3", table)}[kind > 0 ? 1 : 0];
            must(session->execute(change + where[0]));
            must(innodb->execute(change + where[1]));
        } else if (kind < 30) {
            const std::string& name = columns[pick(columns.size())].name;
            const std::string order =
                " ORDER BY " + name + (pick(2) == 0 ? " DESC" : "") + " LIMIT 20";
            compareQuery(table, name, {where[0] + order, where[1] + order}, true);
        } else {
            compareQuery(table, "", kind < 40 ? std::array<std::string, 2>() : where, false);
        }
    }
    session.reset();
    EXPECT_THAT(problems(), ElementsAre());
    EXPECT_GT(duplicates, rounds / 20);
    fmt::print("{} transactions, {} refused by both, {} rows compared\n", rounds, duplicates,
               rowsCompared);
}

} // namespace
} // namespace fernbench::test
