// Splits delimited text into records and cells, as a stream.
#pragma once

#include "harness/workload/files/text_file.h"

#include <vector>

namespace fernbench::workload {

struct Cell {
    std::string text;
    bool quoted = false;

    /// Nothing at all, as between two separators.
    bool isBlank() const { return !quoted && text.empty(); }
};

struct Record {
    std::vector<Cell> cells;
    std::uint64_t line = 0; ///< Where it starts.
};

/// Lines may end in LF, CRLF or CR. Errors name the line but not the file.
class CsvRecords {
public:
    static Result<CsvRecords> open(const std::string& path, char separator);

    /// False at the end. A record with nothing but separators and spaces is passed over.
    Result<bool> next(Record& record);
    double progress() const { return file_.progress(); }

private:
    static constexpr int endOfFile = -1;

    CsvRecords(TextFile file, char separator) : file_(std::move(file)), separator_(separator) {}

    int peek() {
        return position_ < buffer_.size() || refill()
                   ? static_cast<unsigned char>(buffer_[position_])
                   : endOfFile;
    }
    bool refill();
    bool atCellEnd() {
        return peek() == separator_ || peek() == '\n' || peek() == '\r' || peek() == endOfFile;
    }
    Status readQuoted(Cell& cell);
    Status readCell(Cell& cell);
    Status readRecord(Record& record);

    TextFile file_;
    char separator_;
    std::string buffer_;
    std::size_t position_ = 0;
    std::uint64_t line_ = 1;
    Status fileStatus_;
};

} // namespace fernbench::workload
