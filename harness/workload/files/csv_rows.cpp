#include "harness/workload/files/csv_rows.h"

#include "engine/base/text.h"
#include "harness/workload/files/csv_inference.h"

namespace fernbench::workload {

Result<CsvRows> CsvRows::open(const std::string& path, const schema::TableSchema& table,
                              std::optional<bool> hasHeader) {
    CsvRows rows(path, FB_TRY(within(path, CsvTable::open(path, &table, hasHeader))), table);
    FB_TRY(within(path, rows.matchColumns()));
    return rows;
}

Status CsvRows::readThrough(const std::atomic<bool>& cancelled) {
    for (schema::Row row; FB_TRY(next(row));) {
        if (cancelled) {
            return fail(ErrorCode::Cancelled, "stopped");
        }
    }
    return {};
}

Status CsvRows::matchColumns() {
    const std::vector<schema::Column>& columns = table_.columns;
    const std::vector<std::string>& header = file_.header();
    cells_.resize(columns.size());
    if (header.empty() && file_.width() != columns.size()) {
        return invalid("it has {} columns and no header that names them, and table '{}' has {}",
                       file_.width(), table_.name, columns.size());
    }
    const std::vector<std::string> names = columnNamesFor(header, file_.width());
    for (std::size_t cell = 0; cell < file_.width(); ++cell) {
        Result<std::size_t> match = header.empty() ? cell : table_.findColumn(names[cell]);
        for (std::size_t column = 0; !match && column < columns.size(); ++column) {
            if (looseName(columns[column].name) == looseName(header[cell])) {
                match = column;
            }
        }
        const std::size_t column = FB_TRY(within("the header", std::move(match)));
        if (std::exchange(cells_[column], cell)) {
            return invalid("the header names column '{}' twice", columns[column].name);
        }
    }
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const schema::Column& definition = columns[column];
        if (!cells_[column] && !definition.nullable && !definition.autoIncrement &&
            schema::isNull(definition.defaultValue)) {
            return invalid("it lacks column '{}', which is NOT NULL and has no default",
                           definition.name);
        }
    }
    return {};
}

Status CsvRows::readValue(std::size_t column, schema::Value& value) {
    const schema::Column& definition = table_.columns[column];
    const bool isText = definition.type.isString();
    const Cell* cell = cells_[column] ? &record_.cells[*cells_[column]] : nullptr;
    if (cell == nullptr) {
        value = definition.defaultValue;
    } else if (!meansNull(*cell, isText) ||
               (isText && !definition.nullable && cell->text != "\\N")) {
        value = FB_TRY(parseValue(definition.type, cell->text));
    } else if (definition.nullable || definition.autoIncrement) {
        value = schema::Null{};
    } else {
        return invalid("it has no value, and the column is NOT NULL");
    }
    if (definition.autoIncrement) {
        if (schema::isNull(value)) {
            value = lastAutomatic_ + 1;
        }
        lastAutomatic_ = std::max(lastAutomatic_, std::get<Int128>(value));
        return conform(definition.type, value);
    }
    return {};
}

Result<bool> CsvRows::next(schema::Row& row) {
    if (!FB_TRY(within(path_, file_.next(record_)))) {
        return false;
    }
    row.resize(cells_.size());
    for (std::size_t column = 0; column < row.size(); ++column) {
        if (const Status status = readValue(column, row[column]); !status) {
            return invalid("{}: line {}, column '{}': {}", path_, record_.line,
                           table_.columns[column].name, status.error().message);
        }
    }
    return true;
}

} // namespace fernbench::workload
