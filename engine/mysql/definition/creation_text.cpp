// A table's definition as SHOW gives it.
#include "engine/base/text.h"
#include "engine/mysql/definition/definitions.h"
#include "engine/mysql/values/conversion.h"
#include "engine/schema/inner/key_reader.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

std::string nowText(const Type& type) {
    return type.scale > 0 ? fmt::format("CURRENT_TIMESTAMP({})", type.scale) : "CURRENT_TIMESTAMP";
}

class CreationWriter {
public:
    CreationWriter(const TableInfo& table, const SqlMode& mode) : table_(table), mode_(mode) {}

    std::string write(std::optional<std::uint64_t> nextNumber) const {
        const schema::TableSchema& definition = table_.schema();
        std::vector<std::string> lines;
        lines.reserve(definition.columns.size() + 1 + definition.indexes.size());
        for (std::size_t column = 0; column < definition.columns.size(); ++column) {
            lines.push_back(columnLine(column));
        }
        if (!definition.primaryKey.empty()) {
            lines.push_back("PRIMARY KEY " + keyParts({.columns = definition.primaryKey}));
        }
        for (const schema::Index& index : definition.indexes) {
            lines.push_back(fmt::format(
                "{}KEY {} {}{}", index.unique ? "UNIQUE " : "", name(index.name), keyParts(index),
                index.clustering ? " COMMENT " + text(schema::clusteringComment) : ""));
        }
        return fmt::format(
            "CREATE TABLE {} (\n  {}\n) {}{}{}", name(definition.name), join(lines, ",\n  "),
            nextNumber > 1U ? fmt::format("AUTO_INCREMENT={} ", *nextNumber) : "", ownCharacterSet,
            table_.comment().empty() ? "" : " COMMENT=" + text(table_.comment()));
    }

private:
    std::string name(std::string_view plain) const {
        return enclosed(plain, mode_.ansiQuotes ? '"' : '`');
    }

    std::string text(std::string_view plain) const {
        if (mode_.noBackslashEscapes) {
            return enclosed(plain, '\'');
        }
        std::string escaped;
        for (const char c : schema::quotedText(plain)) {
            escaped += c == '\n' ? "\\n" : (c == '\r' ? "\\r" : std::string(1, c));
        }
        return escaped;
    }

    std::string typeText(std::size_t column) const {
        const std::vector<std::string>& choices = table_.schema().columns[column].type.choices;
        if (choices.empty()) {
            return table_.columns[column].declaredType;
        }
        std::vector<std::string> quoted(choices.size());
        std::ranges::transform(choices, quoted.begin(),
                               [this](const std::string& choice) { return text(choice); });
        return "enum(" + join(quoted, ",") + ")";
    }

    std::string defaultLiteral(std::size_t column) const {
        const schema::Column& definition = table_.schema().columns[column];
        const schema::ColumnType& type = definition.type;
        // A FLOAT's six digits would not give it back.
        const std::string plain = type.isReal() ? formatValue(type, definition.defaultValue)
                                                : *defaultTextOf(table_, column);
        std::string literal = text(plain);
        const auto isPrintable = [](char c) { return c >= ' ' && c <= '~'; };
        if (type.isBinary() && !std::ranges::all_of(plain, isPrintable)) {
            literal = "0x";
            for (const char c : plain) {
                literal += fmt::format("{:02X}", static_cast<unsigned char>(c));
            }
        }
        return type.isLarge() ? "(" + literal + ")" : literal;
    }

    std::string columnLine(std::size_t column) const {
        const schema::Column& definition = table_.schema().columns[column];
        const TableInfo::Column& described = table_.columns[column];
        std::string line = name(definition.name) + " " + typeText(column);
        line += definition.nullable ? (definition.type.isTimestamp ? " NULL" : "") : " NOT NULL";
        if (described.defaultsToNow) {
            line += " DEFAULT " + nowText(described.type);
        } else if (!isNull(definition.defaultValue) && !definition.autoIncrement) {
            line += " DEFAULT " + defaultLiteral(column);
        } else if (definition.nullable) {
            line += " DEFAULT NULL";
        }
        line += described.updatesToNow ? " ON UPDATE " + nowText(described.type) : "";
        line += definition.autoIncrement ? " AUTO_INCREMENT" : "";
        line += described.comment.empty() ? "" : " COMMENT " + text(described.comment);
        return line;
    }

    std::string keyParts(const schema::Index& index) const {
        std::vector<std::string> parts;
        for (const std::size_t column : index.columns) {
            const std::uint32_t prefix = index.prefixOf(parts.size());
            parts.push_back(name(table_.schema().columns[column].name) +
                            (prefix > 0 ? fmt::format("({})", prefix) : ""));
        }
        return "(" + join(parts, ",") + ")";
    }

    const TableInfo& table_;
    const SqlMode& mode_;
};

} // namespace

std::optional<std::string> defaultTextOf(const TableInfo& table, std::size_t column) {
    const TableInfo::Column& described = table.columns[column];
    const Value& value = table.schema().columns[column].defaultValue;
    if (described.defaultsToNow) {
        return nowText(described.type);
    }
    if (isNull(value)) {
        return std::nullopt;
    }
    std::string text;
    appendText(text, described.type, value);
    return text;
}

std::string creationOf(const TableInfo& table, const Catalog& catalog, const Context& context) {
    return CreationWriter(table, context.variables.mode).write(catalog.nextAutoIncrement(table));
}

} // namespace fernbench::mysql
