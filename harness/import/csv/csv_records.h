// Cuts delimited text into chunks of whole records, and a chunk into records and cells. Only the
// cutting has to be done in order.

#pragma once

#include "harness/import/csv/csv_options.h"
#include "harness/import/text_file.h"

namespace fernbench::workload {

struct CsvDialect {
    char separator = ',';
    Escapes escapes = Escapes::Quotes;
    /// A space follows each separator, and is no part of the cell.
    bool isSpaced = false;
};

struct Cell {
    std::string text;
    bool quoted = false;

    /// Nothing at all, as between two separators.
    bool isBlank() const { return !quoted && text.empty(); }
};

struct Record {
    std::vector<Cell> cells;
    std::uint64_t line = 0; ///< Where it starts.

    /// Nothing but separators and spaces.
    bool isBlank() const;
};

struct CsvChunk {
    std::string text;
    std::uint64_t firstLine = 1;
};

/// Lines may end in LF, CRLF or CR. Errors do not name the file.
class CsvCutter {
public:
    static Result<CsvCutter> open(const std::string& path, CsvDialect dialect,
                                  std::uint64_t skippedLines);

    /// False at the end.
    Result<bool> next(CsvChunk& chunk);
    double progress() const { return file_.progress(); }

private:
    CsvCutter(TextFile file, CsvDialect dialect) : file_(std::move(file)), dialect_(dialect) {}

    Status fill(std::size_t bytes);
    /// Where the buffer's last whole record ends; zero if it has none.
    std::size_t lastRecordEnd() const;

    TextFile file_;
    CsvDialect dialect_;
    std::string buffer_;
    std::uint64_t line_ = 1;
    bool hasEnded_ = false;
};

/// Errors name the line. The chunk must outlive it.
class CsvRecords {
public:
    CsvRecords(const CsvChunk& chunk, CsvDialect dialect)
        : rest_(chunk.text), line_(chunk.firstLine), dialect_(dialect) {}

    /// False at the end.
    Result<bool> next(Record& record);

private:
    bool atCellEnd() const {
        return rest_.empty() || rest_[0] == dialect_.separator || rest_[0] == '\n' ||
               rest_[0] == '\r';
    }
    char take();
    char takeEscaped();
    Status readQuoted(Cell& cell);
    Status readCell(Cell& cell);

    std::string_view rest_;
    std::uint64_t line_;
    CsvDialect dialect_;
};

} // namespace fernbench::workload
