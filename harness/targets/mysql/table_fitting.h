// Changes a table that a server would refuse into one that holds the same rows.
#pragma once

#include "engine/schema/table_schema.h"

namespace fernbench::targets {

/// What a server allows a row's columns, all but the contents of its TEXTs and BLOBs.
constexpr std::size_t serverRowBytes = 65535;

/// A row that fits in a narrower character set may not at 4 bytes a character. Its longest columns
/// then become a TEXT or a BLOB. Returns a phrase for each.
std::vector<std::string> fitRow(schema::TableSchema& table);

/// Returns the names of the TEXTs and BLOBs that had a default.
std::vector<std::string> dropLargeDefaults(schema::TableSchema& table);

} // namespace fernbench::targets
