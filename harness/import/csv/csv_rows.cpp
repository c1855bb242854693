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

std::string_view adviceOnMissing(const schema::Column& column) {
    return column.nullable
               ? "if it is a missing value, use --null"
               : "if it is a missing value, take NOT NULL off the column and use --null";
}

/// For a column of bytes, or of bits, whose first byte is the highest.
Result<schema::Value> readBinary(const schema::ColumnType& type, const std::string& text,
                                 Notation notation) {
    const std::optional<std::string> bytes =
        notation == Notation::Hexadecimal ? bytesOfHex(text) : text;
    if (!bytes) {
        return invalid("'{}' is not pairs of hexadecimal digits; change --binary", excerpt(text));
    }
    if (type.isBinary()) {
        return parseValue(type, *bytes);
    }
    if (bytes->size() > sizeof(std::uint64_t)) {
        return invalid("it has {} bytes, and a BIT has at most 8", bytes->size());
    }
    Int128 number = 0;
    for (const char byte : *bytes) {
        number = 256 * number + static_cast<unsigned char>(byte);
    }
    schema::Value value = number;
    FB_TRY(conform(type, value));
    return value;
}

Result<schema::Value> readNumber(const schema::Column& column, std::string_view text,
                                 Notation notation) {
    const schema::ColumnType& type = column.type;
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
    if (type.kind == schema::TypeKind::Integer &&
        std::ranges::any_of(text, [](char c) { return static_cast<unsigned char>(c) < ' '; })) {
        return invalid("it holds bytes, and no number; if it was dumped from a BIT, use --bits");
    }
    return invalid("'{}' is not a number with a decimal {}; {}, and for another mark --decimal",
                   excerpt(text), notation == Notation::DecimalComma ? "comma" : "point",
                   adviceOnMissing(column));
}

Result<schema::Value> readMoment(const schema::Column& column, std::string_view text,
                                 Notation notation) {
    const DateOrder order =
        notation == Notation::MonthFirst
            ? DateOrder::MonthFirst
            : (notation == Notation::YearFirst ? DateOrder::YearFirst : DateOrder::DayFirst);
    if (const auto plain = plainMoment(text, order)) {
        return parseValue(column.type, plain->text);
    }
    return invalid("'{}' is not a date; {}, and for another order --date-order", excerpt(text),
                   adviceOnMissing(column));
}

} // namespace

struct CsvRows::Converter {
    std::string path;
    schema::TableSchema table;
    CsvOptions options;
    CsvLayout layout;
    ColumnMatch match;
    std::vector<Notation> notations;

    Result<schema::Value> valueOf(const schema::Column& column, const Cell& cell,
                                  Notation notation) const {
        const schema::ColumnType& type = column.type;
        const bool isText = !type.isNumber() && !type.isMoment();
        if (type.isMoment() && isZeroDate(cell.text)) {
            return column.nullable
                       ? Result<schema::Value>(schema::Null{})
                       : invalid("the zero date can be loaded only as NULL or as text; in the "
                                 "schema, make the column a VARCHAR(26), or let it be NULL");
        }
        const bool isChoice = std::ranges::count(type.choices, cell.text) > 0;
        // A dump writes JSON's own null as it is.
        const bool takesWords =
            notation == Notation::RawBits ||
            (isText && (!type.isJson || (layout.isDump && cell.text == "null")));
        const bool isMissing = meansNull(cell, takesWords, options) ||
                               (isText && isNa(cell) && notation != Notation::NaIsText);
        // In a text column that cannot be NULL, only \N is taken to mean it.
        if (isMissing && !(isChoice && !cell.text.empty()) &&
            (column.nullable || !isText || cell.text == "\\N")) {
            return column.nullable || column.autoIncrement
                       ? Result<schema::Value>(schema::Null{})
                       : invalid("it has no value, and the column is NOT NULL; mend the line, or "
                                 "let the column be NULL in the schema");
        }
        if (type.isJson && jsonDepth(cell.text) > jsonDepthLimit) {
            return invalid("its JSON nests more than {} levels deep", jsonDepthLimit);
        }
        if (type.isJson && !nlohmann::json::accept(cell.text)) {
            return invalid("'{}' is not valid JSON", excerpt(cell.text));
        }
        if (notation == Notation::Hexadecimal || notation == Notation::RawBits) {
            return readBinary(type, cell.text, notation);
        }
        if (isText) {
            return parseValue(type, cell.text);
        }
        return type.isNumber() ? readNumber(column, trimmed(cell.text), notation)
                               : readMoment(column, cell.text, notation);
    }

    Result<Rows> convert(const CsvChunk& chunk) const {
        Rows rows;
        CellDecoder decoder(options.encoding, match.isBinary);
        FB_TRY(forEachRow(chunk, layout, decoder, [&](const Record& record) -> Status {
            schema::Row& row = rows.emplace_back();
            row.reserve(match.cells.size());
            for (const schema::Column& column : table.columns) {
                const std::optional<std::size_t> cell = match.cells[row.size()];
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
    const bool endsWithBackslashes = !notations.empty() && notations.back() >= Notation::Unescaped;
    const CsvLayout layout = FB_TRY(within(
        path, findLayout(path, options, &table,
                         endsWithBackslashes ? std::optional(notations.back()) : std::nullopt)));
    const ColumnMatch match = FB_TRY(within(path, matchColumns(layout, options, table)));
    if (notations.size() != layout.width + (endsWithBackslashes ? 1 : 0)) {
        return invalid("{}: it has changed since it was read; load it again", path);
    }
    const auto converter = std::make_shared<const Converter>(
        Converter{path, table, options, layout, match, notations});
    return CsvRows(converter,
                   FB_TRY(within(path, CsvPipeline<Rows>::open(path, layout, options,
                                                               [converter](const CsvChunk& chunk) {
                                                                   return converter->convert(chunk);
                                                               }))));
}

Status CsvRows::readThrough(const Progress& progress) {
    for (schema::Row row; FB_TRY(next(row));) {
        FB_TRY(taken_ == 1 ? report(progress, chunks_.progress()) : Status());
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
