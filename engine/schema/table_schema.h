// A table's definition, and MySQL's `CREATE TABLE` text for it.
#pragma once

#include "engine/schema/value.h"

#include <optional>
#include <span>

namespace fernbench::schema {

// MySQL's limits.
constexpr std::size_t columnLimit = 1017;
constexpr std::size_t indexLimit = 64;
constexpr std::size_t nameLimit = 64;

struct Column {
    std::string name;
    ColumnType type;
    bool nullable = true;
    bool autoIncrement = false;
    Value defaultValue;

    bool operator==(const Column&) const = default;
};

/// Positions among a table's columns.
using ColumnList = std::vector<std::size_t>;

struct Index {
    std::string name;
    ColumnList columns;
    /// Rows with a NULL in any of its columns never count as equal.
    bool unique = false;
    /// It holds the whole row, so that reading through it needs no second look-up.
    bool clustering = false;
    /// For each of its columns, how many characters it holds, or zero for all. Empty if it holds
    /// all of each.
    std::vector<std::uint32_t> prefixes;

    std::uint32_t prefixOf(std::size_t part) const {
        return part < prefixes.size() ? prefixes[part] : 0;
    }

    bool operator==(const Index&) const = default;
};

struct TableSchema {
    std::string name;
    std::vector<Column> columns;
    /// Without one, rows are kept in the order of their insertion.
    ColumnList primaryKey;
    std::vector<Index> indexes;

    bool operator==(const TableSchema&) const = default;

    /// Case is ignored, as in MySQL. The error suggests a name that exists.
    Result<std::size_t> findColumn(std::string_view columnName) const;
    Result<std::size_t> findIndex(std::string_view indexName) const;
    bool isKeyColumn(std::size_t column) const;
    /// Those of a secondary index, or else of the primary key.
    const ColumnList& keyColumns(std::optional<std::size_t> index) const {
        return index ? indexes[*index].columns : primaryKey;
    }
    Status needPrimaryKey() const;

    /// Without a name, the index is named after its first column.
    Status addIndex(Index index);
    Status addIndex(Index index, const std::vector<std::string>& columnNames);
    /// Checks what MySQL would check.
    Status validate() const;

    /// Conforms a value to a column, and refuses a null where none may be.
    Status conformValue(std::size_t column, Value& value) const;

    /// A statement without table options, which `readCreateTables` reads back to the same.
    std::string toSql() const;
    /// One of that statement's lines: ``KEY `name` (`column`)``.
    std::string toSql(const Index& index) const;
};

/// `what` is for the message: "a table".
Status validateName(std::string_view what, std::string_view name);
std::string quotedName(std::string_view name);

/// How an upsert or an update changes a column, given the new row's value for it. As in SQL, all
/// but `Set` give null if either value is null.
enum class Change { Set, Add, Min, Max };

struct Assignment {
    std::size_t column = 0;
    Change change = Change::Set;
};

/// Refuses an assignment to a key column, and a change that the column's type does not have.
Status validate(const TableSchema& table, const Assignment& assignment);

/// A sum that leaves the type's range stops at its end.
Value applyChange(const ColumnType& type, Change change, const Value& old, const Value& operand);

/// The same for each assignment, to a row in place.
void applyAssignments(const TableSchema& table, std::span<const Assignment> assignments,
                      const Row& operands, Row& row);

} // namespace fernbench::schema
