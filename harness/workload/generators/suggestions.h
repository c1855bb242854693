// Generators that suit a column's name, its type and the keys that it is in.

#pragma once

#include "engine/schema/table_schema.h"

namespace fernbench::workload {

/// For a column that a profile gives none. It never gives NULL, and keeps the keys unique.
std::string defaultGenerator(const schema::TableSchema& table, std::size_t column);

/// The same, with some NULLs where the column may have them.
std::string suggestedGenerator(const schema::TableSchema& table, std::size_t column);

/// How many rows those generators can make before a key has no room for more.
std::uint64_t rowsThatFit(const schema::TableSchema& table);

} // namespace fernbench::workload
