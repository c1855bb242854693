#include "harness/workload/files/csv_records.h"

#include "engine/base/bytes.h"
#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::workload {
namespace {
constexpr std::size_t cellLimitBytes = 8 * mebibyte;
constexpr std::size_t cellCountLimit = 16384;
} // namespace

Result<CsvRecords> CsvRecords::open(const std::string& path, char separator) {
    return CsvRecords(FB_TRY(TextFile::open(path)), separator);
}

bool CsvRecords::refill() {
    buffer_.clear();
    position_ = 0;
    while (buffer_.empty() && fileStatus_) {
        const Result<bool> more = file_.read(buffer_);
        if (!more) {
            fileStatus_ = Failure(more.error());
        }
        if (!more.value_or(false)) {
            return false;
        }
    }
    return fileStatus_.has_value();
}

Status CsvRecords::readQuoted(Cell& cell) {
    const std::uint64_t firstLine = line_;
    cell.quoted = true;
    cell.text.clear();
    ++position_;
    while (peek() != endOfFile && cell.text.size() <= cellLimitBytes) {
        const char c = buffer_[position_++];
        if (c == '"' && peek() != '"') {
            while (peek() == ' ') {
                ++position_;
            }
            if (atCellEnd()) {
                return {};
            }
            return invalid(
                "line {}: text follows the closing quote of the cell that starts on line "
                "{}; a quote inside a cell must be doubled",
                line_, firstLine);
        }
        position_ += c == '"' ? 1 : 0;
        line_ += c == '\n' || (c == '\r' && peek() != '\n') ? 1 : 0;
        cell.text.push_back(c);
    }
    return invalid(
        "line {}: the quote that opens a cell is not closed within {} MiB or before the file ends",
        firstLine, cellLimitBytes / mebibyte);
}

Status CsvRecords::readCell(Cell& cell) {
    cell.quoted = false;
    cell.text.clear();
    while (peek() == ' ' && cell.text.size() <= cellLimitBytes) {
        cell.text.push_back(buffer_[position_++]);
    }
    if (peek() == '"') {
        return readQuoted(cell);
    }
    while (!atCellEnd()) {
        cell.text.push_back(buffer_[position_++]);
        if (cell.text.size() > cellLimitBytes) {
            return invalid("line {}: a cell is longer than {} MiB", line_,
                           cellLimitBytes / mebibyte);
        }
    }
    return {};
}

Status CsvRecords::readRecord(Record& record) {
    record.line = line_;
    std::size_t count = 0;
    for (int end = static_cast<unsigned char>(separator_); end == separator_;) {
        if (++count > cellCountLimit) {
            return invalid("line {}: it has more than {} cells", line_, cellCountLimit);
        }
        record.cells.resize(std::max(record.cells.size(), count));
        FB_TRY(readCell(record.cells[count - 1]));
        end = peek();
        position_ += end == endOfFile ? 0 : 1;
        if (end == '\r' && peek() == '\n') {
            ++position_;
        }
    }
    ++line_;
    record.cells.resize(count);
    return {};
}

Result<bool> CsvRecords::next(Record& record) {
    const auto hasContent = [](const Cell& cell) {
        return cell.quoted || !trimmed(cell.text).empty();
    };
    while (peek() != endOfFile) {
        const Status parsed = readRecord(record);
        FB_TRY(fileStatus_); // First, since a failed read also cuts a record short.
        FB_TRY(parsed);
        if (std::ranges::any_of(record.cells, hasContent)) {
            return true;
        }
    }
    FB_TRY(fileStatus_);
    return false;
}

} // namespace fernbench::workload
