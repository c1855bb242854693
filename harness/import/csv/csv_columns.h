// A delimited file's columns: naming them, and matching them with a table's.

#pragma once

#include "harness/import/csv/csv_layout.h"

namespace fernbench::workload {

/// A distinct, valid name for each column: `c1`, `c2` and so on where the header has none.
std::vector<std::string> columnNamesFor(const CsvLayout& layout);

/// The nearest name that MySQL allows, or `fallback` if nothing is left of it.
std::string fitName(std::string_view name, const std::string& fallback);

struct ColumnMatch {
    /// For each of the table's columns, its cell in a row.
    std::vector<std::optional<std::size_t>> cells;
    /// The file's columns that the table lacks, and the table's that the file lacks.
    std::vector<std::string> skipped;
    std::vector<std::string> lacking;
    /// For each of the file's columns, whether its bytes are not to be read as text.
    std::vector<bool> isBinary;
};

/// By name, whatever the case and punctuation, or by position if there is no header.
Result<ColumnMatch> matchColumns(const CsvLayout& layout, const CsvOptions& options,
                                 const schema::TableSchema& table);

/// Turns the VARCHARs that take the most into TEXT, until a row is within MySQL's limits.
void keepWithinRowLimits(schema::TableSchema& table);

} // namespace fernbench::workload
