// A delimited file as rows of a given table.

#pragma once

#include "engine/base/progress.h"
#include "harness/import/csv/csv_pipeline.h"

namespace fernbench::workload {

/// A column that the file lacks takes its default, or the next AUTO_INCREMENT number. Errors name
/// the file, the line and the column.
class CsvRows {
public:
    /// `notations` are those of the file's survey.
    static Result<CsvRows> open(const std::string& path, const schema::TableSchema& table,
                                const CsvOptions& options, const std::vector<Notation>& notations);

    /// False at the end. The row conforms to the table.
    Result<bool> next(schema::Row& row);
    /// Reads to the end, to find any bad line.
    Status readThrough(const Progress& progress);

    double progress() const { return chunks_.progress(); }

private:
    using Rows = std::vector<schema::Row>;
    struct Converter;

    CsvRows(std::shared_ptr<const Converter> converter, CsvPipeline<Rows> chunks)
        : converter_(std::move(converter)), chunks_(std::move(chunks)) {}

    std::shared_ptr<const Converter> converter_;
    CsvPipeline<Rows> chunks_;
    Rows ready_;
    std::size_t taken_ = 0;
    Int128 lastAutomatic_ = 0;
};

} // namespace fernbench::workload
