#include "harness/import/client_output.h"

#include "engine/base/bytes.h"
#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::workload {

namespace {

/// A longer line holds rows, and is not held back.
constexpr std::size_t decoratedLineLimit = mebibyte;

bool printedLineHas(std::string_view line, std::string_view part) {
    return line.find(part) != std::string_view::npos;
}

/// Never a line that may close a comment or a quotation, unless it has a prompt.
bool isClientsOwn(std::string_view line) {
    if (line.starts_with("mysql>") || line.starts_with("MariaDB [") ||
        line.starts_with("MySQL [")) {
        return true;
    }
    const bool isRule = line.starts_with("+-") || line.starts_with("*****");
    const bool isCount = !line.empty() && isDigit(line[0]) && printedLineHas(line, " in set");
    const bool isHeading = (line.starts_with("| Table") || line.starts_with("Table\t")) &&
                           printedLineHas(line, "Create Table");
    return (isRule || isCount || isHeading || line.starts_with("Table: ") ||
            line == "Database changed") &&
           !printedLineHas(line, "*/") && line.find_first_of("'\"") == std::string_view::npos;
}

/// In batch mode the client writes a statement on one line, with escapes.
std::string withoutBatchEscapes(std::string_view line) {
    std::string plain;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const bool isEscape = line[i] == '\\' && i + 1 < line.size();
        i += isEscape ? 1 : 0;
        plain.push_back(isEscape && (line[i] == 'n' || line[i] == 't') ? ' ' : line[i]);
    }
    return plain;
}

} // namespace

std::string withoutDecoration(std::string_view line) {
    const std::string_view bare = trimmed(line);
    if (isClientsOwn(bare)) {
        return {};
    }
    const std::size_t start = bare.find("CREATE TABLE ");
    if (start == std::string_view::npos || start == 0) {
        return std::string(start == 0 && printedLineHas(bare, "(\\n") ? withoutBatchEscapes(bare)
                                                                      : line);
    }
    if (bare[start - 1] == '\t' && isWordCharacter(bare[0]) &&
        bare.find_first_of(" ;'\"(") > start) {
        return withoutBatchEscapes(bare.substr(start));
    }
    return std::string(
        bare.starts_with("Create Table: ") || bare.starts_with("| ") ? bare.substr(start) : line);
}

void ClientOutputFilter::endLine(std::string& out) {
    out += isLong_ ? line_ : withoutDecoration(line_);
    out.push_back('\n');
    line_.clear();
    isLong_ = false;
}

void ClientOutputFilter::add(std::string_view piece, std::string& out) {
    std::size_t nextFeed = piece.find('\n');
    for (std::size_t start = 0; start < piece.size();) {
        nextFeed = nextFeed < start ? piece.find('\n', start) : nextFeed;
        std::string_view part = piece.substr(start, nextFeed - start);
        part = part.substr(0, part.find('\r'));
        const std::size_t end = start + part.size();
        line_ += part;
        const bool completesBreak = followsReturn_ && nextFeed == start;
        followsReturn_ = end < piece.size() && piece[end] == '\r';
        if (end < piece.size() && !completesBreak) {
            endLine(out);
        }
        start = end + 1;
    }
    if (line_.size() > decoratedLineLimit) {
        out += line_;
        line_.clear();
        isLong_ = true;
    }
}

} // namespace fernbench::workload
