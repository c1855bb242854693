// The tables of a dump, and their columns and keys.

#pragma once

#include "engine/schema/table_schema.h"

#include <compare>
#include <optional>

namespace fernbench::inference {

using Tables = std::vector<schema::TableSchema>;

struct ColumnRef {
    std::size_t table = 0;
    std::size_t column = 0;

    auto operator<=>(const ColumnRef&) const = default;
    const schema::Column& in(const Tables& tables) const { return tables[table].columns[column]; }
};

/// Without regard to case, unless two tables differ only in that.
std::optional<std::size_t> findTable(const Tables& tables, std::string_view name);

/// The primary key, if there is one, and then the other unique keys.
std::vector<schema::Index> uniqueKeysOf(const schema::TableSchema& table);
bool isIndexed(const schema::TableSchema& table, std::size_t column);

} // namespace fernbench::inference
