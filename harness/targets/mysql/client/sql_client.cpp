#include "harness/targets/mysql/client/sql_client.h"

#include "engine/base/text.h"
#include "harness/targets/mysql/client/session_settings.h"
#include "harness/targets/mysql/client/step_sql.h"

#include <algorithm>

namespace fernbench::targets {
namespace {

using schema::quotedName;
using schema::TableSchema;
using workload::Action;
using workload::Step;

constexpr std::size_t placeholderLimit = 65535;
/// Below the smallest `max_allowed_packet` that a server has by default.
constexpr std::size_t statementBytesLimit = 3 * mebibyte;
constexpr std::size_t preparedLimit = 48;

/// So that a profile's one-off statements mean what they do to SQLite.
std::string sqliteLikeSettings() {
    return fmt::format("div_precision_increment = 12, sql_mode = "
                       "'{},ANSI_QUOTES,PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES'",
                       storingModes);
}

/// What the defaults of MySQL, MariaDB and our engine have in common.
constexpr std::string_view mySqlSettings =
    "div_precision_increment = 4, sql_mode = "
    "'STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION'";

} // namespace

Result<ClientConnection> ClientConnection::open(const ServerAddress& address,
                                                const std::string& schemaName, bool uniqueChecks) {
    Connection connection = FB_TRY(Connection::open(address));
    FB_TRY(connection.execute("USE " + schemaName));
    FB_TRY(connection.execute(
        fmt::format("SET SESSION unique_checks = {:d}, {}", uniqueChecks, sqliteLikeSettings())));
    std::string id = FB_TRY(connection.query("SELECT CONNECTION_ID()")).at(0).at(0).value_or("");
    return ClientConnection{std::move(connection), address, std::move(id)};
}

Status SqlClient::speak(Dialect dialect) {
    if (dialect != dialect_) {
        FB_TRY(connection().execute("SET SESSION " + (dialect == Dialect::MySql
                                                          ? std::string(mySqlSettings)
                                                          : sqliteLikeSettings())));
        dialect_ = dialect;
    }
    return {};
}

bool SqlClient::insertsZeroKey(const workload::Transaction& transaction) const {
    return std::ranges::any_of(transaction.statements, [&](const workload::Statement& statement) {
        const Step& step = *statement.step;
        const std::vector<schema::Column>& columns = tables_[step.table].columns;
        const auto counted = static_cast<std::size_t>(
            std::ranges::find_if(columns, &schema::Column::autoIncrement) - columns.begin());
        return (step.action == Action::Insert || step.action == Action::Upsert) &&
               counted < columns.size() &&
               std::ranges::any_of(
                   statement.rows,
                   [&](const schema::Row& row) {
                       return row[counted] == schema::Value(Int128{0});
                   });
    });
}

Result<results::Answer> SqlClient::runSql(const std::string& statement, bool writes) {
    FB_TRY(speak(Dialect::LikeSqlite));
    results::Answer answer{statement};
    if (!writes) {
        answer.columns = FB_TRY(connection().stream(statement, [&](const Connection::TextRow& row) {
            answer.add(row);
            return true;
        }));
        return answer;
    }
    for (int attempts = 1;; ++attempts) {
        const Result<std::uint64_t> changed = connection().change(statement);
        if (changed || !isConflict(changed.error().serverNumber) || !pauseToRetry(attempts)) {
            answer.rowCount = FB_TRY(changed);
            return answer;
        }
    }
}

// In one statement, so that the engine may read the table once for all.
Status SqlClient::addIndexes(std::size_t table) {
    std::vector<std::string> additions;
    for (schema::Index index : tables_[table].indexes) {
        index.clustering = index.clustering && session_.hasClusteringIndexes;
        additions.push_back("ADD " + tables_[table].toSql(index));
    }
    return connection().execute(
        fmt::format("ALTER TABLE {} {}", quotedName(tables_[table].name), join(additions, ", ")));
}

void SqlClient::cancel() {
    if (auto other = Connection::open(session_.address)) {
        static_cast<void>(other->execute("KILL QUERY " + session_.id));
    }
}

std::size_t SqlClient::rowsPerStatement(const Step& step, Rows rows) const {
    if (step.action != Action::Insert && step.action != Action::Upsert) {
        return 1;
    }
    const std::size_t most =
        std::min(rows.size(), placeholderLimit / tables_[step.table].columns.size());
    std::size_t count = 0;
    for (std::size_t bytes = 0; count < most && bytes < statementBytesLimit; ++count) {
        for (const schema::Value& value : rows[count]) {
            const auto* text = std::get_if<std::string>(&value);
            bytes += 16 + (text != nullptr ? text->size() : 0);
        }
    }
    return count;
}

Result<std::uint64_t> SqlClient::send(const workload::Statement& statement, Rows rows) {
    static const schema::ColumnType count{.length = 8, .isUnsigned = true};
    const Step& step = *statement.step;
    schema::Value end;
    const TableSchema& table = tables_[step.table];
    parameters_.clear();
    for (const schema::Row& row : rows) {
        const auto bind = [&](std::size_t column) {
            parameters_.push_back({&table.columns[column].type, &row[column]});
        };
        if (step.action == Action::Insert || step.action == Action::Upsert) {
            for (std::size_t column = 0; column < row.size(); ++column) {
                bind(column);
            }
        } else if (step.action != Action::Range) {
            std::ranges::for_each(step.assignments, bind, &schema::Assignment::column);
            std::ranges::for_each(table.primaryKey, bind);
        } else {
            const std::size_t first = table.keyColumns(step.index).front();
            if (!schema::isNull(row[first])) {
                bind(first);
            }
            end = step.span > 0 ? endOfSpan(step, table, row) : Int128{statement.rangeLimit()};
            parameters_.push_back({step.span > 0 ? &table.columns[first].type : &count, &end});
        }
    }
    const std::pair key(&step, parameters_.size());
    if (!prepared_.contains(key)) {
        if (prepared_.size() == preparedLimit) {
            for (const auto& entry : std::exchange(prepared_, {})) {
                connection().forget(entry.second);
            }
        }
        prepared_.emplace(key,
                          FB_TRY(connection().prepare(sqlFor(table, step, parameters_.size()))));
    }
    return connection().execute(prepared_.at(key), parameters_);
}

Result<std::uint64_t> SqlClient::attempt(const workload::Transaction& transaction) {
    const workload::Statement& first = transaction.statements.front();
    // A lone statement commits by itself, which saves two round trips.
    const bool isLone = transaction.statements.size() == 1 &&
                        rowsPerStatement(*first.step, first.rows) == first.rows.size();
    if (!isLone) {
        FB_TRY(connection().execute("BEGIN"));
    }
    std::uint64_t read = 0;
    for (const workload::Statement& statement : transaction.statements) {
        for (Rows rest = statement.rows; !rest.empty();) {
            const std::size_t count = rowsPerStatement(*statement.step, rest);
            read += FB_TRY(send(statement, rest.first(count)));
            rest = rest.subspan(count);
        }
    }
    if (!isLone) {
        FB_TRY(connection().execute("COMMIT"));
    }
    return read;
}

Result<std::uint64_t> SqlClient::execute(workload::Transaction& transaction) {
    if (transaction.isOwnSql()) {
        FB_TRY(speak(Dialect::MySql));
        return executeSql(port_, transaction);
    }
    if (dialect_ == Dialect::MySql && insertsZeroKey(transaction)) {
        FB_TRY(speak(Dialect::LikeSqlite));
    }
    for (int attempts = 1;; ++attempts) {
        Result<std::uint64_t> outcome = attempt(transaction);
        if (outcome) {
            return outcome;
        }
        const bool tryAgain = isConflict(outcome.error().serverNumber);
        if (!connection().execute("ROLLBACK") || !tryAgain || !pauseToRetry(attempts)) {
            return outcome;
        }
    }
}

Status SqlClient::scan(std::size_t table, const RowVisitor& visit) {
    const std::vector<schema::Column>& columns = tables_[table].columns;
    std::vector<std::string> selected;
    selected.reserve(columns.size());
    for (const schema::Column& column : columns) {
        // The server writes a FLOAT with six digits, and a DOUBLE with all that it needs.
        selected.push_back(quotedName(column.name) +
                           (column.type.kind == schema::TypeKind::Float ? " * 1e0" : ""));
    }
    schema::Row row(columns.size());
    FB_TRY(connection().stream(
        fmt::format("SELECT {} FROM {}", join(selected, ", "), quotedName(tables_[table].name)),
        [&](const Connection::TextRow& texts) -> Result<bool> {
            for (std::size_t i = 0; i < row.size(); ++i) {
                row[i] =
                    texts[i] ? FB_TRY(parseValue(columns[i].type, *texts[i])) : schema::Value();
            }
            return visit(row);
        }));
    return {};
}

} // namespace fernbench::targets
