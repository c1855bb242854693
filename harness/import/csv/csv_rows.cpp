#include "harness/import/csv/csv_rows.h"

#include "engine/base/text.h"
#include "harness/import/csv/cell_text.h"
#include "harness/import/csv/csv_columns.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace fernbench::workload {

namespace {

constexpr int jsonDepthLimit = 100; // MySQL's

int jsonDepth(std::string_view text) {
    int deepest = 0;
    bool inString = false;
    for (int depth = 0; !text.empty();
         text.remove_prefix(std::min<std::size_t>(text.size(), text[0] == '\\' ? 2 : 1))) {
        inString = inString != (text[0] == '"');
        depth += !inString && (text[0] == '[' || text[0] == '{') ? 1 : 0;
        depth -= !inString && (text[0] == ']' || text[0] == '}') ? 1 : 0;
        deepest = std::max(deepest, depth);
    }
    return deepest;
}

Result<schema::Value> readNumber(const schema::ColumnType& type, std::string_view text,
                                 Notation notation) {
    if (std::ranges::all_of(text, isDigit)) {
        return parseValue(type, text);
    }
    if (const auto plain = plainNumber(text, notation == Notation::DecimalComma)) {
        return parseValue(type, *plain);
    }
    if (type.length == 1 && type.kind == schema::TypeKind::Integer &&
        (equalIgnoringCase(text, "true") || equalIgnoringCase(text, "false"))) {
        return Int128{equalIgnoringCase(text, "true") ? 1 : 0};
    }
    return invalid("'{}' is not a number with a decimal {}; if it is a missing value, use --null, "
                   "and for another mark --decimal",
                   excerpt(text), notation == Notation::DecimalComma ? "comma" : "point");
}

Result<schema::Value> readMoment(const schema::ColumnType& type, std::string_view text,
                                 Notation notation) {
    const DateOrder order =
        notation == Notation::MonthFirst
            ? DateOrder::MonthFirst
            : (notation == Notation::YearFirst ? DateOrder::YearFirst : DateOrder::DayFirst);
    if (const auto plain = plainMoment(text, order)) {
        return parseValue(type, plain->text);
    }
    return invalid("'{}' is not a date; if it is a missing value, use --null, and for another "
                   "order --date-order",
                   excerpt(text));
}

} // namespace

struct CsvRows::Converter {
    std::string path;
    schema::TableSchema table;
    CsvOptions options;
    CsvLayout layout;
    std::vector<std::optional<std::size_t>> cells;
    std::vector<Notation> notations;

    Result<schema::Value> valueOf(const schema::Column& column, const Cell& cell,
                                  Notation notation) const {
        const schema::ColumnType& type = column.type;
        const bool isText = !type.isNumber() && !type.isMoment();
        const bool isChoice = std::ranges::count(type.choices, cell.text) > 0;
        const bool isMissing = meansNull(cell, isText && !type.isJson, options) ||
                               (isText && isNa(cell) && notation != Notation::NaIsText);
        // In a text column that cannot be NULL, only \N is taken to mean it.
        if (isMissing && !(isChoice && !cell.text.empty()) &&
            (column.nullable || !isText || cell.text == "\\N")) {
            return column.nullable || column.autoIncrement
                       ? Result<schema::Value>(schema::Null{})
                       : invalid("it has no value, and the column is NOT NULL");
        }
        if (type.isJson && jsonDepth(cell.text) > jsonDepthLimit) {
            return invalid("its JSON nests more than {} levels deep", jsonDepthLimit);
        }
        if (type.isJson && !nlohmann::json::accept(cell.text)) {
            return invalid("'{}' is not valid JSON", excerpt(cell.text));
        }
        if (isText) {
            return parseValue(type, cell.text);
        }
        return type.isNumber() ? readNumber(type, trimmed(cell.text), notation)
                               : readMoment(type, cell.text, notation);
    }

    Result<Rows> convert(const CsvChunk& chunk) const {
        Rows rows;
        FB_TRY(forEachRow(chunk, layout, [&](const Record& record) -> Status {
            schema::Row& row = rows.emplace_back();
            row.reserve(cells.size());
            for (const schema::Column& column : table.columns) {
                const std::optional<std::size_t> cell = cells[row.size()];
                Result<schema::Value> value =
                    cell ? valueOf(column, record.cells[*cell], notations[*cell])
                         : column.defaultValue;
                if (!value) {
                    return invalid("line {}, column '{}': {}", record.line, column.name,
                                   value.error().message);
                }
                row.push_back(*std::move(value));
            }
            return {};
        }));
        return rows;
    }
};

Result<CsvRows> CsvRows::open(const std::string& path, const schema::TableSchema& table,
                              const CsvOptions& options, const std::vector<Notation>& notations) {
    const CsvLayout layout = FB_TRY(within(path, findLayout(path, options, &table)));
    const ColumnMatch match = FB_TRY(within(path, matchColumns(layout, options, table)));
    if (notations.size() != layout.width) {
        return invalid("{}: it has changed since it was read; load it again", path);
    }
    const auto converter = std::make_shared<const Converter>(
        Converter{path, table, options, layout, match.cells, notations});
    return CsvRows(converter,
                   FB_TRY(within(path, CsvPipeline<Rows>::open(path, layout, options,
                                                               [converter](const CsvChunk& chunk) {
                                                                   return converter->convert(chunk);
                                                               }))));
}

Status CsvRows::readThrough(const std::atomic<bool>& cancelled) {
    for (schema::Row row; FB_TRY(next(row));) {
        if (cancelled) {
            return fail(ErrorCode::Cancelled, "stopped");
        }
    }
    return {};
}

Result<bool> CsvRows::next(schema::Row& row) {
    for (; taken_ == ready_.size(); taken_ = 0) {
        if (!FB_TRY(within(converter_->path, chunks_.next(ready_)))) {
            return false;
        }
    }
    row.swap(ready_[taken_++]);
    const schema::TableSchema& table = converter_->table;
    if (!table.primaryKey.empty() && table.columns[table.primaryKey[0]].autoIncrement) {
        schema::Value& value = row[table.primaryKey[0]];
        if (schema::isNull(value)) {
            value = lastAutomatic_ + 1;
            FB_TRY(within(converter_->path, table.conformValue(table.primaryKey[0], value)));
        }
        lastAutomatic_ = std::max(lastAutomatic_, std::get<Int128>(value));
    }
    return true;
}

} // namespace fernbench::workload
