#include "harness/import/schema_file.h"

#include "engine/base/text.h"
#include "harness/import/text_file.h"

#include <algorithm>

namespace fernbench::workload {

namespace {

bool isClientsOwn(std::string_view line) {
    const bool isRule = line.starts_with("+-") || line.starts_with("*****");
    const bool isCount =
        !line.empty() && isDigit(line[0]) && line.find(" in set") != std::string_view::npos;
    const bool isHeading = (line.starts_with("| Table") || line.starts_with("Table\t")) &&
                           line.find("Create Table") != std::string_view::npos;
    const bool isPrompt =
        line.starts_with("mysql>") || line.starts_with("MariaDB [") || line.starts_with("MySQL [");
    return isRule || isCount || isHeading || isPrompt || line.starts_with("Table: ");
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

std::string withoutDecoration(std::string_view line) {
    const std::string_view bare = trimmed(line);
    if (isClientsOwn(bare)) {
        return {};
    }
    const std::size_t start = bare.find("CREATE TABLE ");
    if (start == std::string_view::npos || start == 0) {
        return std::string(start == 0 && bare.find("(\\n") != std::string_view::npos
                               ? withoutBatchEscapes(bare)
                               : line);
    }
    if (bare[start - 1] == '\t' && bare.find_first_of(" ;") > start) {
        return withoutBatchEscapes(bare.substr(start));
    }
    return std::string(
        bare.starts_with("Create Table: ") || bare.starts_with("| ") ? bare.substr(start) : line);
}

} // namespace

Result<schema::Schema> readPastedSchema(std::string_view text) {
    std::string sql;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        sql += withoutDecoration(text.substr(0, end)) + "\n";
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return schema::readSchema(sql);
}

Result<schema::Schema> readSchemaFile(const std::string& path) {
    schema::Schema read = FB_TRY(within(path, readPastedSchema(FB_TRY(readTextFile(path)))));
    for (std::string& notice : read.notices) {
        notice = fmt::format("{}: {}", path, notice);
    }
    return read;
}

} // namespace fernbench::workload
