#include "harness/targets/mysql/table_fitting.h"

namespace fernbench::targets {
namespace {

std::size_t bytesOfText(const schema::ColumnType& type) {
    return std::size_t{type.length} * (type.isBinary() ? 1 : 4);
}

std::size_t widestRowOf(const schema::TableSchema& table) {
    std::size_t bytes = 0;
    std::size_t nullable = 0;
    for (const schema::Column& column : table.columns) {
        const schema::ColumnType& type = column.type;
        nullable += column.nullable ? 1 : 0;
        if (type.isLarge()) {
            bytes += 12;
        } else if (type.isString()) {
            const bool isFixed =
                type.kind == schema::TypeKind::Char || type.kind == schema::TypeKind::Binary;
            bytes += bytesOfText(type) + (isFixed ? 0 : (bytesOfText(type) > 0xff ? 2 : 1));
        } else {
            bytes += type.width() + (type.kind == schema::TypeKind::Decimal ? 2 : 0);
        }
    }
    return bytes + (nullable + 7) / 8;
}

/// The longest text in the row that no key holds whole; null if there is none.
schema::Column* longestMovable(schema::TableSchema& table) {
    std::vector<bool> isHeld(table.columns.size());
    for (const schema::Index& index : table.indexes) {
        for (std::size_t part = 0; part < index.columns.size(); ++part) {
            isHeld[index.columns[part]] = isHeld[index.columns[part]] || index.prefixOf(part) == 0;
        }
    }
    schema::Column* longest = nullptr;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        const schema::ColumnType& type = table.columns[i].type;
        if (type.isString() && !type.isLarge() && !isHeld[i] && !table.isKeyColumn(i) &&
            (longest == nullptr || bytesOfText(type) > bytesOfText(longest->type))) {
            longest = &table.columns[i];
        }
    }
    return longest;
}

} // namespace

std::vector<std::string> fitRow(schema::TableSchema& table) {
    std::vector<std::string> moved;
    while (widestRowOf(table) > serverRowBytes) {
        schema::Column* column = longestMovable(table);
        if (column == nullptr) {
            break;
        }
        column->type = {column->type.isBinary() ? schema::TypeKind::Blob : schema::TypeKind::Text,
                        bytesOfText(column->type) > 0xffff ? 0xffffffU : 0xffffU};
        moved.push_back(fmt::format("{} is a {}", column->name, column->type.toSql()));
    }
    return moved;
}

std::vector<std::string> dropLargeDefaults(schema::TableSchema& table) {
    std::vector<std::string> names;
    for (schema::Column& column : table.columns) {
        if (column.type.isLarge() && !schema::isNull(column.defaultValue)) {
            column.defaultValue = schema::Null();
            names.push_back(column.name);
        }
    }
    return names;
}

} // namespace fernbench::targets
