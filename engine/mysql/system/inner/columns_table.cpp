#include "engine/base/text.h"
#include "engine/mysql/definition/definitions.h"
#include "engine/mysql/system/inner/listing.h"
#include "engine/mysql/system/inner/schema_tables.h"
#include "engine/mysql/system/inner/variable.h"

#include <algorithm>

namespace fernbench::mysql::system {
namespace {

using schema::TypeKind;

std::optional<std::uint64_t> lengthInCharacters(const schema::ColumnType& type) {
    if (type.kind != TypeKind::Enum) {
        return onlyIf<std::uint64_t>(type.isString() && !type.isJson, type.length);
    }
    std::size_t longest = 0;
    for (const std::string& choice : type.choices) {
        longest = std::max(longest, utf8Length(choice).value_or(0));
    }
    return longest;
}

std::optional<std::uint64_t> precisionOf(const schema::ColumnType& type) {
    switch (type.kind) {
    case TypeKind::Integer:
        return std::to_string(static_cast<std::uint64_t>(type.most())).size();
    case TypeKind::Decimal:
        return type.length;
    case TypeKind::Float:
        return 12;
    case TypeKind::Double:
        return 22;
    default:
        return std::nullopt;
    }
}

std::string nowText(const schema::ColumnType& type) {
    return type.scale == 0 ? "CURRENT_TIMESTAMP" : fmt::format("CURRENT_TIMESTAMP({})", type.scale);
}

std::string extraText(const schema::Column& column, const TableInfo::Column& more) {
    std::vector<std::string> words;
    if (column.autoIncrement) {
        words.emplace_back("auto_increment");
    }
    if (more.defaultsToNow) {
        words.emplace_back("DEFAULT_GENERATED");
    }
    if (more.updatesToNow) {
        words.push_back("on update " + nowText(column.type));
    }
    return join(words, " ");
}

std::string_view keyText(const schema::TableSchema& table, std::size_t column) {
    if (table.isKeyColumn(column)) {
        return "PRI";
    }
    std::string_view text;
    for (const schema::Index& index : table.indexes) {
        if (index.columns.front() == column && text != "UNI") {
            text = index.unique && index.columns.size() == 1 ? "UNI" : "MUL";
        }
    }
    return text;
}

void addColumn(Listing& listing, std::string_view database, const schema::TableSchema& table,
               std::size_t place, const TableInfo::Column& more,
               const std::optional<std::string>& defaultText) {
    const schema::Column& column = table.columns[place];
    const schema::ColumnType& type = column.type;
    const std::string& text = more.declaredType;
    const bool isNumber = more.type.isNumber() && text != "year";
    const auto characters = lengthInCharacters(type);
    const bool isText = characters && !type.isBinary();
    const std::uint64_t characterBytes = isText && !type.isLarge() ? 4 : 1;
    listing.add("def", database, table.name, column.name, place + 1, defaultText,
                column.nullable ? "YES" : "NO", text.substr(0, text.find_first_of("( ")),
                characters, onlyIf(characters.has_value(), characters.value_or(0) * characterBytes),
                onlyIf(isNumber, precisionOf(type)), onlyIf(isNumber && type.isExact(), type.scale),
                onlyIf(more.type.isTemporal() && type.kind != TypeKind::Date, type.scale),
                onlyIf(isText, serverCharacterSet), onlyIf(isText, serverCollation), text,
                keyText(table, place), extraText(column, more),
                database == informationSchema ? "select" : "select,insert,update,references",
                more.comment, "", none);
}

schema::TableSchema definitionOf(const SystemView& view) {
    schema::TableSchema table{view.name};
    for (const ResultColumn& column : view.columns) {
        schema::ColumnType type{TypeKind::Text, UINT16_MAX};
        if (!column.type.isString()) {
            type = {column.type.isNumber() ? TypeKind::Integer : TypeKind::DateTime, 8};
        }
        table.columns.push_back({column.name, type});
    }
    return table;
}

} // namespace

MemoryTable columnsTable(const Subjects& subjects) {
    Listing listing(
        "TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,#ORDINAL_POSITION,COLUMN_DEFAULT,"
        "IS_NULLABLE,DATA_TYPE,#CHARACTER_MAXIMUM_LENGTH,#CHARACTER_OCTET_LENGTH,"
        "#NUMERIC_PRECISION,#NUMERIC_SCALE,#DATETIME_PRECISION,CHARACTER_SET_NAME,COLLATION_NAME,"
        "COLUMN_TYPE,COLUMN_KEY,EXTRA,PRIVILEGES,COLUMN_COMMENT,GENERATION_EXPRESSION,#SRS_ID");
    for (const SystemView& view : subjects.views) {
        const schema::TableSchema table = definitionOf(view);
        for (std::size_t place = 0; place < table.columns.size(); ++place) {
            addColumn(listing, informationSchema, table, place,
                      describeColumn(table.columns[place], {}), std::nullopt);
        }
    }
    for (const TableInfoPtr& info : subjects.tables) {
        for (std::size_t place = 0; place < info->columns.size(); ++place) {
            addColumn(listing, info->database, info->schema(), place, info->columns[place],
                      defaultTextOf(*info, place));
        }
    }
    return std::move(listing).table();
}

} // namespace fernbench::mysql::system
