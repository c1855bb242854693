// A delimited file as a table: finds its separator and its header, and yields records of one width.
#pragma once

#include "engine/schema/table_schema.h"
#include "harness/workload/files/csv_records.h"

namespace fernbench::workload {

/// Errors name the line but not the file.
class CsvTable {
public:
    /// Unless `hasHeader` settles it, the first row is the header if it does not read as data. With
    /// `known`, it is the header if most of its cells name that table's columns, and data if none
    /// does and all fit their types.
    static Result<CsvTable> open(const std::string& path,
                                 const schema::TableSchema* known = nullptr,
                                 std::optional<bool> hasHeader = {});

    /// The titles and comments above the table that are passed over.
    std::size_t titleCount() const { return titleCount_; }

    /// Empty if the file has none.
    const std::vector<std::string>& header() const { return header_; }
    /// A separator that ends every line is not a column.
    std::size_t width() const { return width_; }

    /// False at the end. A record of another width is an error.
    Result<bool> next(Record& record);
    double progress() const { return records_.progress(); }

private:
    explicit CsvTable(CsvRecords records) : records_(std::move(records)) {}

    CsvRecords records_;
    std::vector<std::string> header_;
    std::size_t width_ = 0;
    std::size_t titleCount_ = 0;
};

/// A name without case, spaces and punctuation, for matching a header with a table.
std::string looseName(std::string_view name);

/// Whether a cell stands for NULL. In a text column only `\N`, `NULL` and nothing at all do, and
/// only without quotes; elsewhere so do `NA`, `N/A` and `""`.
bool meansNull(const Cell& cell, bool inTextColumn);

} // namespace fernbench::workload
