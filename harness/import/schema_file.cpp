#include "harness/import/schema_file.h"

#include "engine/base/bytes.h"
#include "engine/base/text.h"
#include "harness/import/client_output.h"
#include "harness/import/text_file.h"

#include <algorithm>
#include <array>

namespace fernbench::workload {

namespace {

Result<schema::Dump> readDecorated(const schema::TextSource& source) {
    ClientOutputFilter filter;
    std::string piece;
    const auto read = [&](std::string& out) -> Result<bool> {
        piece.clear();
        const bool hasMore = FB_TRY(source.read(piece));
        filter.add(piece, out);
        if (!hasMore) {
            filter.finish(out);
        }
        return hasMore;
    };
    return schema::readDump({read, source.convert});
}

bool mayHaveBinaryColumn(std::string_view definition) {
    const std::string text = lowered(definition);
    return text.find("binary(") != std::string::npos || text.find("blob") != std::string::npos;
}

/// Whether a line is a profile's or a property file's: `key = ...` or `[section]`.
bool isKeyOrSection(std::string_view line) {
    const std::string_view key = trimmed(line.substr(0, line.find('=')));
    return line.starts_with('[') || (!key.empty() && isLetter(key[0]) && key.size() < line.size() &&
                                     key.find_first_of(" \t") == std::string_view::npos);
}

bool startsSchema(std::string_view line) {
    const auto starts = [&](std::string_view start) { return line.starts_with(start); };
    return std::ranges::any_of(std::array{"create table", "create or replace table",
                                          "create temporary table", "create database",
                                          "create schema", "drop table", "/*!", "/*m!"},
                               starts) ||
           line.find("; create table ") != std::string_view::npos;
}

Result<std::vector<std::string>> firstLinesOf(const std::string& path) {
    TextFile file = FB_TRY(TextFile::open(path, {.keepsBytes = true}));
    std::string head;
    while (head.size() < 64 * kibibyte && FB_TRY(file.read(head))) {
    }
    std::ranges::replace(head, '\r', '\n');
    return split(head, '\n');
}

Result<bool> startsAsSchema(const std::string& path) {
    const std::vector<std::string> lines = FB_TRY(firstLinesOf(path));
    bool isFirst = true;
    for (const std::string& line : lines) {
        if (line.empty() || line.starts_with('#')) {
            continue;
        }
        if (std::exchange(isFirst, false) && isKeyOrSection(line)) {
            return false;
        }
        if (startsSchema(lowered(withoutDecoration(line)))) {
            return true;
        }
    }
    return false;
}

} // namespace

bool isSchemaFile(const std::string& path) {
    const std::string name = lowered(path);
    return std::ranges::any_of(std::array{".sql", ".sql.gz", ".sql.zst", ".ddl"},
                               [&](std::string_view end) { return name.ends_with(end); }) ||
           startsAsSchema(path).value_or(false);
}

bool startsAsSqlDump(const std::string& path) {
    const std::vector<std::string> lines = firstLinesOf(path).value_or(std::vector<std::string>());
    bool isInComment = false;
    for (const std::string& given : lines) {
        const std::string line = lowered(trimmed(given));
        const auto starts = [&](std::string_view start) { return line.starts_with(start); };
        if (!isInComment && (startsSchema(line) ||
                             std::ranges::any_of(std::array{"insert into ", "insert ignore into ",
                                                            "replace into ", "lock tables "},
                                                 starts))) {
            return true;
        }
        const bool isPreamble =
            line.ends_with(';') &&
            std::ranges::any_of(std::array{"set ", "use ", "start transaction", "begin"}, starts);
        if (isInComment || starts("/*")) {
            isInComment = line.find("*/") == std::string::npos;
        } else if (!line.empty() && !starts("--") && !starts("#") && !isPreamble) {
            return false;
        }
    }
    return false;
}

Result<schema::Schema> readPastedSchema(std::string_view text) {
    const auto read = [&](std::string& out) -> Result<bool> {
        out += text;
        return false;
    };
    return schema::Schema(FB_TRY(readDecorated({read})));
}

Result<schema::Dump> readDumpFile(const std::string& path, const Progress& progress) {
    // Its rows may hold a BLOB's raw bytes, which say nothing of the definitions' encoding.
    TextFile file = FB_TRY(TextFile::open(path, {.keepsBytes = true}));
    // A dump states that it is UTF-8. Other bytes in a definition are then a binary default or,
    // where it can have none, the work of an editor.
    bool statesUtf8 = false;
    const auto read = [&](std::string& piece) -> Result<bool> {
        FB_TRY(report(progress, file.progress()));
        Result<bool> hasMore = file.read(piece);
        statesUtf8 =
            statesUtf8 || piece.find("SET character_set_client = utf8") != std::string::npos;
        return hasMore;
    };
    const auto convert = [&](std::string_view statement) -> Result<std::string> {
        const bool isReady = !file.givesBytes() || isAscii(statement) ||
                             (statesUtf8 && mayHaveBinaryColumn(statement));
        return isReady ? Result<std::string>(std::string(statement)) : textOf(statement);
    };
    return readDecorated({read, convert});
}

Result<schema::Dump> readSchemaFile(const std::string& path, const std::string& wanted,
                                    const Progress& progress) {
    schema::Dump read = FB_TRY(within(path, readDumpFile(path, progress)));
    const bool isFound = std::ranges::any_of(read.tables, [&](const schema::TableSchema& table) {
        return equalIgnoringCase(table.name, wanted);
    });
    for (const auto& [name, cause] : read.leftOut) {
        if (!isFound && equalIgnoringCase(name, wanted)) {
            return invalid("{}: table '{}' cannot be used: {}", path, name, cause.message);
        }
    }
    if (!isFound && !wanted.empty() && !read.leftOut.empty() && read.tables.size() == 1) {
        return invalid("{}: it has no table '{}'; use --table and {}", path, wanted,
                       suggestion("", {read.tables.front().name}));
    }
    for (std::string& notice : read.notices) {
        notice = fmt::format("{}: {}", path, notice);
    }
    return read;
}

} // namespace fernbench::workload
