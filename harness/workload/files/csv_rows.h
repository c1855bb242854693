// A delimited file as rows of a given table.
#pragma once

#include "harness/workload/files/csv_table.h"

#include <atomic>

namespace fernbench::workload {

/// A header's names are matched with the table's; without a header, cells go by position. A column
/// that the file lacks takes its default, or the next AUTO_INCREMENT number. Errors name the file,
/// the line and the column.
class CsvRows {
public:
    static Result<CsvRows> open(const std::string& path, const schema::TableSchema& table,
                                std::optional<bool> hasHeader = {});

    /// False at the end. The row conforms to the table.
    Result<bool> next(schema::Row& row);
    /// Reads to the end, to find any bad line. Setting `cancelled` ends that early.
    Status readThrough(const std::atomic<bool>& cancelled);
    const CsvTable& file() const { return file_; }
    double progress() const { return file_.progress(); }

private:
    CsvRows(std::string path, CsvTable file, schema::TableSchema table)
        : path_(std::move(path)), file_(std::move(file)), table_(std::move(table)) {}

    Status matchColumns();
    Status readValue(std::size_t column, schema::Value& value);

    std::string path_;
    CsvTable file_;
    schema::TableSchema table_;
    /// For each of the table's columns, its cell.
    std::vector<std::optional<std::size_t>> cells_;
    Record record_;
    Int128 lastAutomatic_ = 0;
};

} // namespace fernbench::workload
