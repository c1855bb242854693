// A delimited file as `load` reads it.
#pragma once

#include "engine/base/text.h"
#include "harness/import/csv/csv_rows.h"
#include "harness/workload/making/load_profile.h"
#include "harness/workload/profile.h"
#include "tests/support/expect.h"
#include "tests/support/temp_folder.h"

namespace fernbench::test {

using Lines = std::vector<std::string>;

/// The columns and then each row, as `load` would see them.
inline Result<Lines> load(const workload::LoadRequest& request) {
    const auto source = FB_TRY(profileForLoad(request));
    const workload::Profile profile = FB_TRY(workload::readProfile(source.text, ""));
    const schema::TableSchema& table = profile.tables[0];
    Lines cells;
    for (const schema::Column& column : table.columns) {
        cells.push_back(column.name + " " + column.type.toSql());
    }
    Lines lines{join(cells, "|")};
    auto rows =
        FB_TRY(workload::CsvRows::open(request.file, table, profile.file, source.notations));
    for (schema::Row row; FB_TRY(rows.next(row));) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            cells[i] = schema::isNull(row[i]) ? "∅" : formatValue(table.columns[i].type, row[i]);
        }
        lines.push_back(join(cells, "|"));
    }
    return lines;
}

inline workload::LoadRequest requestFor(const TempFolder& folder, const std::string& text,
                                        const std::string& sql,
                                        const workload::CsvChoices& choices) {
    return {.file = folder.write("t.csv", text),
            .schemaFile = sql.empty() ? "" : folder.write("t.sql", sql),
            .choices = choices};
}

inline Result<Lines> loadText(const std::string& text, const std::string& sql = {},
                              const workload::CsvChoices& choices = {}) {
    const TempFolder folder;
    return load(requestFor(folder, text, sql, choices));
}

/// Without the columns.
inline Lines rowsLoadedFrom(const std::string& text, const std::string& sql = {},
                            const workload::CsvChoices& choices = {}) {
    Lines lines = must(loadText(text, sql, choices));
    lines.erase(lines.begin());
    return lines;
}

/// What the user is told about it.
inline std::string decisionsOn(const std::string& text, const std::string& sql = {},
                               const workload::CsvChoices& choices = {}) {
    const TempFolder folder;
    const auto source = must(profileForLoad(requestFor(folder, text, sql, choices)));
    return join(must(workload::readProfile(source.text, "")).notes, " ");
}

/// More lines than are read to find a file's layout, or in one piece.
inline std::string manyLinesOf(const std::string& line) {
    std::string text;
    while (text.size() < 300'000) {
        text += line;
    }
    return text;
}

} // namespace fernbench::test
