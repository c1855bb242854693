// Cuts delimited text into chunks of whole records, and a chunk into records and cells. Only the
// cutting has to be done in order.

#pragma once

#include "harness/import/csv/csv_options.h"
#include "harness/import/text_file.h"

namespace fernbench::workload {

/// Where backslashes escape, only the line end's first byte is escaped, and other breaks are text.
enum class LineEnd { Any, Lf, CrLf };

struct CsvDialect {
    char separator = ',';
    bool hasQuotes = true;
    bool hasBackslashes = false;
    LineEnd lineEnd = LineEnd::Any;
    /// A space follows each separator, and is no part of the cell.
    bool isSpaced = false;
    TextReading text;
};

struct Cell {
    std::string text;
    bool quoted = false; ///< Or otherwise known to be no mark for NULL.

    /// Nothing at all, as between two separators.
    bool isBlank() const { return !quoted && text.empty(); }
    bool isNullMark() const { return !quoted && text == "\\N"; }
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
    static Result<CsvCutter> open(const std::string& path, const CsvDialect& dialect,
                                  std::uint64_t skippedLines);

    /// False at the end.
    Result<bool> next(CsvChunk& chunk);
    const TextFile& file() const { return file_; }

private:
    CsvCutter(TextFile file, CsvDialect dialect)
        : file_(std::move(file)), dialect_(std::move(dialect)) {}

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
        : rest_(chunk.text), line_(chunk.firstLine), dialect_(std::move(dialect)) {}

    /// False at the end.
    Result<bool> next(Record& record);

private:
    bool atCellEnd() const {
        return rest_.empty() || rest_[0] == dialect_.separator ||
               ((rest_[0] == '\n' || rest_[0] == '\r') && atLineEnd());
    }
    bool atLineEnd() const;
    char take();
    char takeEscaped();
    Status readQuoted(Cell& cell);
    Status readCell(Cell& cell);

    std::string_view rest_;
    std::uint64_t line_;
    CsvDialect dialect_;
};

} // namespace fernbench::workload
