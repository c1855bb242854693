// Finds column types that hold every cell of a delimited file without loss.
#pragma once

#include "engine/schema/table_schema.h"

#include <atomic>
#include <optional>

namespace fernbench::workload {

/// The table has no name and no keys. Numbers with leading zeros, and those that no numeric type
/// holds exactly, stay text. Errors name the file. `hasHeader` is filled in if it is empty.
Result<schema::TableSchema> inferTable(const std::string& path, std::optional<bool>& hasHeader,
                                       const std::atomic<bool>& cancelled);

/// A distinct, valid name for each column: `c1`, `c2` and so on where the header has none.
std::vector<std::string> columnNamesFor(const std::vector<std::string>& header, std::size_t width);

/// The nearest name that MySQL allows, or `fallback` if nothing is left of it.
std::string fitName(std::string_view name, const std::string& fallback);

} // namespace fernbench::workload
