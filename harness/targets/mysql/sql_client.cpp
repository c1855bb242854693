#include "harness/targets/mysql/sql_client.h"

#include "engine/base/text.h"

#include <algorithm>
#include <numeric>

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

schema::ColumnList allColumns(const TableSchema& table) {
    schema::ColumnList columns(table.columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    return columns;
}

/// A DECIMAL is bound as text, which the server would compare and add as a DOUBLE unless it is
/// cast.
std::string placeholder(const schema::ColumnType& type) {
    if (type.kind == schema::TypeKind::Decimal) {
        return fmt::format("CAST(? AS DECIMAL({},{}))", type.length, type.scale);
    }
    return "?";
}

std::string names(const TableSchema& table, const schema::ColumnList& columns) {
    std::vector<std::string> parts;
    for (const std::size_t column : columns) {
        parts.push_back(quotedName(table.columns[column].name));
    }
    return join(parts, ", ");
}

std::string whereKey(const TableSchema& table) {
    std::vector<std::string> parts;
    for (const std::size_t position : table.primaryKey) {
        const schema::Column& column = table.columns[position];
        parts.push_back(quotedName(column.name) + " = " + placeholder(column.type));
    }
    return " WHERE " + join(parts, " AND ");
}

std::string changes(const TableSchema& table, const Step& step) {
    std::vector<std::string> parts;
    for (const auto [position, change] : step.assignments) {
        const schema::Column& column = table.columns[position];
        const std::string name = quotedName(column.name);
        const std::string operand =
            step.action == Action::Upsert ? "VALUES(" + name + ")" : placeholder(column.type);
        constexpr std::array forms{"{0} = {1}", "{0} = {0} + {1}", "{0} = LEAST({0}, {1})",
                                   "{0} = GREATEST({0}, {1})"};
        parts.push_back(
            fmt::format(fmt::runtime(forms.at(static_cast<std::size_t>(change))), name, operand));
    }
    return join(parts, ", ");
}

/// It reads what the index holds, as our engine's ranges do. A null start is the index's beginning.
std::string rangeSql(const TableSchema& table, const Step& step, bool hasStart) {
    const schema::ColumnList& key = table.keyColumns(step.index);
    schema::ColumnList covered =
        step.index && !table.indexes[*step.index].clustering ? key : allColumns(table);
    for (const std::size_t column : table.primaryKey) {
        if (std::ranges::count(covered, column) == 0) {
            covered.push_back(column);
        }
    }
    const schema::Column& first = table.columns[key.front()];
    return fmt::format(
        "SELECT {} FROM {} FORCE INDEX ({}){} ORDER BY {} LIMIT {}", names(table, covered),
        quotedName(table.name),
        step.index ? quotedName(table.indexes[*step.index].name) : "PRIMARY",
        hasStart ? fmt::format(" WHERE {} >= {}", quotedName(first.name), placeholder(first.type))
                 : "",
        names(table, key), step.limit);
}

std::string sqlFor(const TableSchema& table, const Step& step, std::size_t parameters) {
    const std::string name = quotedName(table.name);
    switch (step.action) {
    case Action::Update:
        return "UPDATE " + name + " SET " + changes(table, step) + whereKey(table);
    case Action::Delete:
        return "DELETE FROM " + name + whereKey(table);
    case Action::Get:
        return "SELECT * FROM " + name + whereKey(table);
    case Action::Range:
        return rangeSql(table, step, parameters > 0);
    default:
        break;
    }
    const std::size_t width = table.columns.size();
    const std::string row = "(" + join(std::vector<std::string>(width, "?"), ",") + ")";
    return "INSERT INTO " + name + " VALUES " + join(std::vector(parameters / width, row), ",") +
           (step.action == Action::Upsert ? " ON DUPLICATE KEY UPDATE " + changes(table, step)
                                          : "");
}

} // namespace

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

Result<std::uint64_t> SqlClient::send(const Step& step, Rows rows) {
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
        } else if (const std::size_t first = table.keyColumns(step.index).front();
                   !schema::isNull(row[first])) {
            bind(first);
        }
    }
    const std::pair key(&step, parameters_.size());
    if (!prepared_.contains(key)) {
        if (prepared_.size() == preparedLimit) {
            prepared_.clear();
            connection_.forgetStatements();
        }
        prepared_.emplace(key,
                          FB_TRY(connection_.prepare(sqlFor(table, step, parameters_.size()))));
    }
    return connection_.execute(prepared_.at(key), parameters_);
}

Result<std::uint64_t> SqlClient::attempt(const workload::Transaction& transaction) {
    const workload::Statement& first = transaction.statements.front();
    // A lone statement commits by itself, which saves two round trips.
    const bool isLone = transaction.statements.size() == 1 &&
                        rowsPerStatement(*first.step, first.rows) == first.rows.size();
    if (!isLone) {
        FB_TRY(connection_.execute("BEGIN"));
    }
    std::uint64_t read = 0;
    for (const workload::Statement& statement : transaction.statements) {
        for (Rows rest = statement.rows; !rest.empty();) {
            const std::size_t count = rowsPerStatement(*statement.step, rest);
            read += FB_TRY(send(*statement.step, rest.first(count)));
            rest = rest.subspan(count);
        }
    }
    if (!isLone) {
        FB_TRY(connection_.execute("COMMIT"));
    }
    return read;
}

Result<std::uint64_t> SqlClient::execute(workload::Transaction& transaction) {
    for (int attempts = 1;; ++attempts) {
        Result<std::uint64_t> outcome = attempt(transaction);
        if (outcome) {
            return outcome;
        }
        const bool tryAgain = connection_.lastFailureWasConflict();
        if (!connection_.execute("ROLLBACK") || !tryAgain || !pauseToRetry(attempts)) {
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
    return connection_.stream(
        fmt::format("SELECT {} FROM {}", join(selected, ", "), quotedName(tables_[table].name)),
        [&](const Connection::TextRow& texts) -> Result<bool> {
            for (std::size_t i = 0; i < row.size(); ++i) {
                row[i] =
                    texts[i] ? FB_TRY(parseValue(columns[i].type, *texts[i])) : schema::Value();
            }
            return visit(row);
        });
}

} // namespace fernbench::targets
