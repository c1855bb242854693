// Finds how a delimited file is laid out, from its first records.

#pragma once

#include "engine/schema/table_schema.h"
#include "harness/import/csv/csv_records.h"

namespace fernbench::workload {

struct CsvLayout {
    CsvDialect dialect;
    /// Titles and comments above the table.
    std::uint64_t titleCount = 0;
    /// Empty if the file has none.
    std::vector<std::string> header;
    /// A separator that ends every line is not a column.
    std::size_t width = 0;
    std::uint64_t firstDataLine = 1;
    /// Then quotes do not tell an empty text from a NULL.
    bool quotesEverything = false;
    /// What the file's backslashes were taken for.
    Notation backslashes = Notation::Unescaped;
    /// It is read as `LOAD DATA` would: in text, only `\N` and `dumpNulls` are NULL.
    bool isDump = false;
    std::vector<std::string> dumpNulls;
    bool keepsBlankRows = false;
    /// Its chunks are not yet UTF-8, since its cells may be binary or differ in their encodings.
    bool givesBytes = false;

    /// What was decided, so that the user can see a wrong guess.
    std::string describe() const;
};

/// Unless the options settle it, the first row is the header if it does not read as data. With
/// `known`, it is the header if most of its cells name that table's columns, and data if none does
/// and all fit their types. `backslashes` is what the whole file shows. Errors do not name the
/// file.
Result<CsvLayout> findLayout(const std::string& path, const CsvOptions& options,
                             const schema::TableSchema* known,
                             std::optional<Notation> backslashes = {});

/// Whether it is an integer that stands in for a BIT.
bool holdsBits(const schema::Column& column, const CsvOptions& options);

/// The cells up to the last that holds something.
std::size_t usedWidth(const Record& record);

} // namespace fernbench::workload
