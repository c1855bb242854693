#include "harness/targets/mysql/client/step_sql.h"

#include "engine/base/text.h"

#include <numeric>

namespace fernbench::targets {
namespace {

using schema::quotedName;
using schema::TableSchema;
using workload::Action;
using workload::Reduction;
using workload::Step;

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

/// The connector cannot fetch MySQL's JSON type, so that is asked for as text.
std::string selectList(const TableSchema& table, const schema::ColumnList& columns) {
    std::vector<std::string> parts;
    for (const std::size_t column : columns) {
        const std::string name = quotedName(table.columns[column].name);
        parts.push_back(table.columns[column].type.isJson ? "CONCAT(" + name + ")" : name);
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
    std::string selected =
        selectList(table, step.selected ? schema::ColumnList{*step.selected} : covered);
    std::string order =
        " ORDER BY " + (step.reduction == Reduction::None ? names(table, key) : selected);
    if (step.reduction == Reduction::Sum) {
        selected = "SUM(" + selected + ")";
    }
    // A span has the same rows in any order.
    if (step.reduction == Reduction::Sum || (step.reduction == Reduction::None && step.span > 0)) {
        order.clear();
    }
    const std::string bounds = step.span > 0 ? "BETWEEN ? AND ?" : ">= " + placeholder(first.type);
    return fmt::format("SELECT {}{} FROM {} FORCE INDEX ({}){}{}{}",
                       step.reduction == Reduction::Distinct ? "DISTINCT " : "", selected,
                       quotedName(table.name),
                       step.index ? quotedName(table.indexes[*step.index].name) : "PRIMARY",
                       hasStart ? fmt::format(" WHERE {} {}", quotedName(first.name), bounds) : "",
                       order, step.span > 0 ? "" : " LIMIT ?");
}

} // namespace

std::string sqlFor(const TableSchema& table, const Step& step, std::size_t parameters) {
    const std::string name = quotedName(table.name);
    switch (step.action) {
    case Action::Update:
        return "UPDATE " + name + " SET " + changes(table, step) + whereKey(table);
    case Action::Delete:
        return "DELETE FROM " + name + whereKey(table);
    case Action::Get:
        return "SELECT " +
               selectList(table,
                          step.selected ? schema::ColumnList{*step.selected} : allColumns(table)) +
               " FROM " + name + whereKey(table);
    case Action::Range:
        return rangeSql(table, step, parameters > 1);
    default:
        break;
    }
    const std::size_t width = table.columns.size();
    const std::string row = "(" + join(std::vector<std::string>(width, "?"), ",") + ")";
    return "INSERT INTO " + name + " VALUES " + join(std::vector(parameters / width, row), ",") +
           (step.action == Action::Upsert ? " ON DUPLICATE KEY UPDATE " + changes(table, step)
                                          : "");
}

} // namespace fernbench::targets
