// Reads the first records of a delimited file, in the dialect that fits them best.

#pragma once

#include "harness/import/csv/csv_records.h"

#include <functional>

namespace fernbench::workload {

struct CsvStart {
    CsvDialect dialect;
    Notation backslashes = Notation::Unescaped;
    bool givesBytes = false;
    /// Without the blank ones.
    std::vector<Record> records;
    /// The most common number of cells, and how many records have it.
    std::size_t width = 0;
    std::size_t agreeing = 0;
    Status outcome;

    bool anyCell(const std::function<bool(const Cell&)>& matches) const;
};

/// It has a record at least. `hasBinary` says that some cells may not be text, and `backslashes`
/// what the whole file shows. Errors do not name the file.
Result<CsvStart> readCsvStart(const std::string& path, const CsvOptions& options, bool hasBinary,
                              std::optional<Notation> backslashes);

} // namespace fernbench::workload
