// Reads a delimited file through, to find how each column is written and which type holds it.

#pragma once

#include "engine/base/progress.h"
#include "harness/import/csv/csv_layout.h"

namespace fernbench::workload {

struct CsvSurvey {
    /// For each of the file's columns.
    std::vector<Notation> notations;
    /// The known table; or else the inferred columns, with no name and no keys. Numbers with
    /// leading zeros, and those that no numeric type holds exactly, stay text.
    schema::TableSchema table;
    /// Each decision that the user might not expect, with the option that changes it.
    std::vector<std::string> notices;
    /// The known table's columns in which the file has MySQL's zero date.
    schema::ColumnList zeroDated;
    bool hasHeader = false;
    std::uint64_t rows = 0;
    bool isOfWholeFile = true;
};

/// A notation that the file leaves open is an error, which names the file, the line, the column and
/// the option that settles it. It stops soon after `rowLimit` rows.
Result<CsvSurvey> surveyCsv(const std::string& path, const CsvOptions& options,
                            const schema::TableSchema* known, const Progress& progress,
                            std::uint64_t rowLimit = UINT64_MAX);

} // namespace fernbench::workload
