#include "harness/import/csv/csv_records.h"

#include "engine/base/bytes.h"
#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::workload {

namespace {

constexpr std::size_t chunkBytes = 256 * kibibyte;
constexpr std::size_t recordLimitBytes = 8 * mebibyte;
constexpr std::size_t cellCountLimit = 16384;

std::uint64_t countLines(std::string_view text, LineEnd lineEnd) {
    auto lines = static_cast<std::uint64_t>(std::ranges::count(text, '\n'));
    for (std::size_t at = text.find('\r'); lineEnd == LineEnd::Any && at != std::string_view::npos;
         at = text.find('\r', at + 1)) {
        lines += text.substr(at + 1).starts_with('\n') ? 0 : 1;
    }
    return lines;
}

/// The bytes of the line end that a text starts with, if any. It starts with CR or LF.
std::size_t lineEndLength(std::string_view text, LineEnd lineEnd) {
    if (lineEnd == LineEnd::Lf) {
        return text[0] == '\n' ? 1 : 0;
    }
    return text.starts_with("\r\n") ? 2 : (lineEnd == LineEnd::Any ? 1 : 0);
}

} // namespace

bool Record::isBlank() const {
    return std::ranges::all_of(
        cells, [](const Cell& cell) { return !cell.quoted && trimmed(cell.text).empty(); });
}

Result<CsvCutter> CsvCutter::open(const std::string& path, const CsvDialect& dialect,
                                  std::uint64_t skippedLines) {
    CsvCutter cutter(FB_TRY(TextFile::open(path, dialect.text)), dialect);
    std::string& text = cutter.buffer_;
    for (; cutter.line_ <= skippedLines; ++cutter.line_) {
        FB_TRY(cutter.fill(chunkBytes));
        const std::size_t end = text.find_first_of("\r\n");
        if (end == std::string::npos) {
            return invalid("--skip-lines passes over all of it");
        }
        text.erase(0, end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1));
    }
    return cutter;
}

Status CsvCutter::fill(std::size_t bytes) {
    while (!hasEnded_ && buffer_.size() < bytes) {
        const Result<bool> hasMore = file_.read(buffer_);
        if (!hasMore && hasMore.error().kind == ErrorKind::WrongType) {
            return invalid("line {}: {}; mend the line, or name the encoding with --encoding",
                           line_ + countLines(buffer_, dialect_.lineEnd), hasMore.error().message);
        }
        hasEnded_ = !FB_TRY(Result<bool>(hasMore));
    }
    return {};
}

// As in `CsvRecords`, a quote opens a cell only at its start. A doubled one closes and reopens it.
std::size_t CsvCutter::lastRecordEnd() const {
    const bool hasQuotes = dialect_.hasQuotes;
    const bool hasBackslashes = dialect_.hasBackslashes;
    std::size_t end = 0;
    bool isQuoted = false;
    bool mayOpen = true;
    for (std::size_t at = 0; at + 1 < buffer_.size(); ++at) {
        const char c = buffer_[at];
        if (c == '\\' && hasBackslashes) {
            ++at;
            mayOpen = false;
        } else if (isQuoted) {
            isQuoted = c != '"';
            mayOpen = true;
        } else if (c == '\n' || c == '\r') {
            if (const std::size_t length = lineEndLength({&buffer_[at], 2}, dialect_.lineEnd)) {
                end = at + length;
                at = end - 1;
            }
            mayOpen = true;
        } else {
            isQuoted = c == '"' && mayOpen && hasQuotes;
            mayOpen = c == dialect_.separator || (c == ' ' && mayOpen);
        }
    }
    return end;
}

Result<bool> CsvCutter::next(CsvChunk& chunk) {
    std::size_t end = 0;
    for (std::size_t wanted = chunkBytes; end == 0; wanted *= 2) {
        if (wanted > recordLimitBytes) {
            return invalid("line {}: the row is longer than {} MiB, or a quote in it is never "
                           "closed; if quotes are plain text, use --escapes none",
                           line_, recordLimitBytes / mebibyte);
        }
        FB_TRY(fill(wanted));
        if (buffer_.empty()) {
            return false;
        }
        end = hasEnded_ ? buffer_.size() : lastRecordEnd();
    }
    chunk = {buffer_.substr(0, end), line_};
    line_ += countLines(chunk.text, dialect_.lineEnd);
    buffer_.erase(0, end);
    return true;
}

bool CsvRecords::atLineEnd() const {
    return lineEndLength(rest_, dialect_.lineEnd) > 0;
}

char CsvRecords::take() {
    const char c = rest_[0];
    rest_.remove_prefix(1);
    line_ +=
        c == '\n' || (c == '\r' && dialect_.lineEnd == LineEnd::Any && !rest_.starts_with('\n'))
            ? 1
            : 0;
    return c;
}

char CsvRecords::takeEscaped() {
    const char c = take();
    if (c != '\\' || !dialect_.hasBackslashes || rest_.empty()) {
        return c;
    }
    const char escaped = take();
    const std::size_t known = std::string_view("0nrtbZ").find(escaped);
    return known != std::string_view::npos ? "\0\n\r\t\b\x1a"[known] : escaped;
}

Status CsvRecords::readQuoted(Cell& cell) {
    const std::uint64_t firstLine = line_;
    const bool isNull = dialect_.hasBackslashes && rest_.starts_with(R"("\N")");
    cell.quoted = true;
    take();
    while (!rest_.empty()) {
        if (rest_[0] != '"') {
            cell.text.push_back(takeEscaped());
        } else if (rest_.starts_with("\"\"")) {
            cell.text.push_back('"');
            rest_.remove_prefix(2);
        } else {
            rest_.remove_prefix(std::min(rest_.find_first_not_of(' ', 1), rest_.size()));
            if (isNull && cell.text == "N") {
                cell = {"\\N"};
            }
            return atCellEnd()
                       ? Status()
                       : invalid("line {}: text follows the closing quote of the cell that starts "
                                 "on line {}; a quote inside a cell must be doubled, or else use "
                                 "--escapes backslash or --escapes none",
                                 line_, firstLine);
        }
    }
    return invalid("line {}: the quote that opens a cell is not closed; if quotes are plain text, "
                   "use --escapes none",
                   firstLine);
}

Status CsvRecords::readCell(Cell& cell) {
    cell.quoted = false;
    cell.text.clear();
    if (const std::size_t start = rest_.find_first_not_of(' ');
        start != std::string_view::npos && rest_[start] == '"' && dialect_.hasQuotes) {
        rest_.remove_prefix(start);
        return readQuoted(cell);
    }
    rest_.remove_prefix(dialect_.isSpaced && rest_.starts_with(' ') ? 1 : 0);
    const std::string_view from = rest_;
    if (!dialect_.hasBackslashes) {
        while (!atCellEnd()) {
            rest_.remove_prefix(1);
        }
        cell.text = from.substr(0, from.size() - rest_.size());
        return {};
    }
    while (!atCellEnd()) {
        cell.text.push_back(takeEscaped());
    }
    cell.quoted = cell.text == "\\N"; // Its backslash was escaped, so it is no NULL.
    if (cell.text == "N" && from.starts_with('\\')) {
        cell.text = "\\N";
    }
    return {};
}

Result<bool> CsvRecords::next(Record& record) {
    if (rest_.empty()) {
        return false;
    }
    record.line = line_;
    std::size_t count = 0;
    for (char end = dialect_.separator; end == dialect_.separator;) {
        if (++count > cellCountLimit) {
            return invalid("line {}: it has more than {} cells", line_, cellCountLimit);
        }
        record.cells.resize(std::max(record.cells.size(), count));
        FB_TRY(readCell(record.cells[count - 1]));
        end = rest_.empty() ? '\n' : take();
        if (end == '\r' && rest_.starts_with('\n')) {
            take();
        }
    }
    record.cells.resize(count);
    return true;
}

} // namespace fernbench::workload
