#include "harness/workload/making/load_profile.h"

#include "engine/base/text.h"
#include "harness/import/csv/csv_columns.h"
#include "harness/import/csv/csv_rows.h"
#include "harness/import/csv/csv_survey.h"
#include "harness/import/schema_file.h"
#include "harness/import/text_file.h"
#include "harness/workload/profile.h"
#include "harness/workload/toml/document.h"

#include <algorithm>

namespace fernbench::workload {

namespace {

std::string wantedTable(const LoadRequest& request) {
    return request.table.empty() ? stemOf(request.file) : request.table;
}

Result<schema::TableSchema> chooseTable(std::vector<schema::TableSchema> tables,
                                        const LoadRequest& request) {
    const std::string wanted = wantedTable(request);
    std::vector<std::string> names;
    for (schema::TableSchema& table : tables) {
        if (equalIgnoringCase(table.name, wanted)) {
            return std::move(table);
        }
        names.push_back(table.name);
    }
    if (tables.size() > 1) {
        return invalid("{}: it has no table '{}'; use --table and {}", request.schemaFile, wanted,
                       suggestion("", names));
    }
    return std::move(tables.front());
}

/// They are read as NULL, which no column of the primary key can hold.
void makeRoomForZeroDates(CsvSurvey& survey) {
    for (const std::size_t place : survey.zeroDated) {
        schema::Column& column = survey.table.columns[place];
        if (!column.nullable && std::ranges::count(survey.table.primaryKey, place) == 0) {
            column.nullable = true;
            survey.notices.push_back(
                fmt::format("Column {} loses its NOT NULL, for its zero dates.", column.name));
        }
    }
}

/// `options` end with the header settled, as it was found without the table that was then inferred.
Result<CsvSurvey> surveyForLoad(const LoadRequest& request, CsvOptions& options,
                                const Progress& progress, std::uint64_t rowLimit) {
    FB_TRY(options.set(request.choices));
    if (!options.separator && startsAsSqlDump(request.file)) {
        return invalid("{}: it is an SQL dump, and its INSERTs cannot be loaded. 'fernbench run "
                       "FILE' measures its tables with generated rows. For your own rows, load a "
                       "CSV file or one of 'mysqldump --tab', and give the dump as --schema",
                       request.file);
    }
    CsvSurvey survey;
    if (request.schemaFile.empty()) {
        survey = FB_TRY(surveyCsv(request.file, options, nullptr, progress, rowLimit));
        survey.table.name =
            request.table.empty() ? fitName(stemOf(request.file), "data") : request.table;
        options.hasHeader = survey.hasHeader;
    } else {
        const schema::Dump read = FB_TRY(
            readSchemaFile(request.schemaFile, wantedTable(request), partOf(progress, 0, 0.2)));
        schema::TableSchema table = FB_TRY(chooseTable(read.tables, request));
        for (const auto& [owner, column] : read.bitColumns) {
            if (owner == table.name) {
                addOnce(options.bitColumns, column);
            }
        }
        if (!request.table.empty() && !equalIgnoringCase(table.name, request.table)) {
            table.name = request.table;
        }
        survey =
            FB_TRY(surveyCsv(request.file, options, &table, partOf(progress, 0.2, 1), rowLimit));
        makeRoomForZeroDates(survey);
        for (const std::string& notice : read.notices) {
            survey.notices.push_back(notice + ".");
        }
    }
    for (const std::string& index : request.indexes) {
        FB_TRY(within("the index on " + index, survey.table.addIndex({}, split(index, ','))));
    }
    FB_TRY(survey.table.validate());
    return survey;
}

std::vector<std::string> commandFor(const LoadRequest& request) {
    std::vector<std::string> words{"load", request.file};
    for (const auto& [option, value] :
         {std::pair("--schema", request.schemaFile), std::pair("--table", request.table)}) {
        if (!value.empty()) {
            words.insert(words.end(), {option, value});
        }
    }
    for (const std::string& index : request.indexes) {
        words.insert(words.end(), {"--index", index});
    }
    std::ranges::copy(flagsFor(request.choices), std::back_inserter(words));
    if (request.isBulk) {
        words.emplace_back("--bulk");
    }
    return words;
}

} // namespace

Result<ProfileSource> profileForLoad(const LoadRequest& request, const Progress& progress) {
    CsvOptions options;
    const double surveyShare = request.schemaFile.empty() ? 1 : 0.6;
    const CsvSurvey survey =
        FB_TRY(surveyForLoad(request, options, partOf(progress, 0, surveyShare), UINT64_MAX));
    const schema::TableSchema& table = survey.table;
    if (!request.schemaFile.empty()) {
        FB_TRY(FB_TRY(CsvRows::open(request.file, table, options, survey.notations))
                   .readThrough(partOf(progress, surveyShare, 1)));
    }
    Document profile{
        {"format", profileFormatVersion},
        {"title", fmt::format("Load {} {} into {} columns of table {}", survey.rows,
                              survey.rows == 1 ? "row" : "rows", table.columns.size(), table.name)},
        {"notes", survey.notices},
        {"schema", table.toSql() + ";\n"}};
    for (const auto& [name, value] : request.choices) {
        profile["file"][name] = value;
    }
    if (!options.bitColumns.empty()) {
        profile["file"]["bits"] = join(options.bitColumns, ",");
    }
    if (options.hasHeader) {
        profile["file"]["header"] = *options.hasHeader;
    }
    profile["phases"].push_back({{"name", "load"}, {"load", table.name}, {"bulk", request.isBulk}});
    return ProfileSource{table.name, commandFor(request), tomlOf(profile), survey.notations};
}

Result<LoadPreview> previewLoad(const LoadRequest& request, std::size_t rows,
                                const Progress& progress) {
    constexpr std::uint64_t surveyedRows = 10'000;
    CsvOptions options;
    const CsvSurvey survey = FB_TRY(surveyForLoad(request, options, progress, surveyedRows));
    LoadPreview preview{survey.table, {}, survey.notices, survey.isOfWholeFile};
    CsvRows file = FB_TRY(CsvRows::open(request.file, survey.table, options, survey.notations));
    for (schema::Row row; preview.rows.size() < rows && FB_TRY(file.next(row));) {
        preview.rows.push_back(row);
    }
    return preview;
}

} // namespace fernbench::workload
