#include "engine/schema/inner/table_reader.h"

#include "engine/base/text.h"
#include "engine/schema/inner/column_reader.h"

#include <algorithm>

namespace fernbench::schema {
namespace {

/// A key that fits in a narrower character set may need prefixes here. Empty if it needs none, or
/// if they do not help.
std::optional<Index> shortened(const TableSchema& table, Index index,
                               const std::vector<std::string>& columns) {
    const auto fits = [&] { return TableSchema(table).addIndex(index, columns).has_value(); };
    if (fits()) {
        return std::nullopt;
    }
    index.prefixes.resize(columns.size());
    for (std::uint32_t most = 768; most >= 48; most /= 2) {
        for (std::size_t part = 0; part < columns.size(); ++part) {
            const auto column = table.findColumn(columns[part]);
            const ColumnType type = column ? table.columns[*column].type : ColumnType();
            const std::uint32_t held =
                index.prefixes[part] > 0 || type.isLarge() ? index.prefixes[part] : type.length;
            if (type.isString() && held > most) {
                index.prefixes[part] = most;
            }
        }
        if (fits()) {
            return index;
        }
    }
    return std::nullopt;
}

} // namespace

// `clustering` can also be a column's name.
bool TableReader::atClustering() const {
    return in_.at("CLUSTERING") && (in_.at("KEY", 1) || in_.at("INDEX", 1) || in_.at("UNIQUE", 1));
}

void TableReader::skipKeyOptions() {
    while (in_.accept("USING") || in_.accept("COMMENT") || in_.accept("KEY_BLOCK_SIZE")) {
        in_.accept("=");
        in_.take();
    }
    static_cast<void>(in_.accept("VISIBLE") || in_.accept("INVISIBLE") || in_.accept("IGNORED"));
}

Result<TableReader::Key> TableReader::readKey(Index index) {
    Key key{std::move(index), {}, in_.line()};
    bool isComputed = false;
    skipKeyOptions();
    FB_TRY(in_.expect("("));
    do {
        if (in_.at("(")) {
            in_.skipDefinition();
            isComputed = true;
            continue;
        }
        key.columns.push_back(FB_TRY(in_.name("a column name")));
        std::uint32_t& prefix = key.index.prefixes.emplace_back();
        if (in_.accept("(")) {
            const Value length = FB_TRY(withKind(
                ErrorKind::BadKey, parseValue({TypeKind::Integer, 2, 0, true}, in_.take().text)));
            prefix = static_cast<std::uint32_t>(std::get<Int128>(length));
            FB_TRY(in_.expect(")"));
        }
        if (in_.accept("DESC")) {
            FB_TRY(in_.leaveOut(fmt::format("the descending key on '{}'", key.columns.back()),
                                "it ascends"));
        }
        in_.accept("ASC");
    } while (in_.accept(","));
    FB_TRY(in_.expect(")"));
    skipKeyOptions();
    if (isComputed) {
        key.columns.clear();
        FB_TRY(in_.leaveOut(fmt::format("the key '{}' on an expression", key.index.name)));
    }
    return key;
}

// Percona Server writes CLUSTERING before KEY, and MariaDB CLUSTERING=YES after the columns.
Status TableReader::readIndexColumns(Index index) {
    Key key = FB_TRY(readKey(std::move(index)));
    if (equalIgnoringCase(in_.peek().text, "CLUSTERING")) {
        in_.take();
        FB_TRY(in_.expect("="));
        const std::string answer = lowered(in_.take().text);
        key.index.clustering = answer == "yes" || answer == "on" || answer == "1";
    }
    if (!key.columns.empty()) {
        indexes_.push_back(std::move(key));
    }
    return {};
}

Status TableReader::readIndex(std::string name) {
    Index index{std::move(name)};
    while (in_.at("UNIQUE") || atClustering()) {
        (equalIgnoringCase(in_.take().text, "UNIQUE") ? index.unique : index.clustering) = true;
    }
    static_cast<void>(in_.accept("KEY") || in_.accept("INDEX"));
    if (!in_.at("(") && !in_.at("USING")) {
        index.name = FB_TRY(in_.name("an index name"));
    }
    return readIndexColumns(std::move(index));
}

Status TableReader::setPrimaryKey(Key key) {
    if (!primaryKey_.columns.empty()) {
        return invalid(ErrorKind::BadKey, "table '{}' has two primary keys", table_.name);
    }
    primaryKey_ = std::move(key);
    return {};
}

Status TableReader::readDefinition() {
    const bool isNamed = in_.accept("CONSTRAINT") && !in_.at("PRIMARY") && !in_.at("UNIQUE") &&
                         !in_.at("FOREIGN") && !in_.at("CHECK");
    const std::string constraintName = isNamed ? in_.take().text : "";
    for (const std::string_view kind : {"FOREIGN", "FULLTEXT", "SPATIAL", "CHECK"}) {
        if (in_.accept(kind)) {
            const int line = in_.line();
            static_cast<void>(in_.accept("KEY") || in_.accept("INDEX"));
            const std::string name = isNamed || in_.at("(") ? constraintName : in_.take().text;
            in_.skipDefinition();
            return in_.leaveOut(fmt::format("the {} {}{} of table '{}'", kind,
                                            kind == "CHECK" ? "constraint" : "key",
                                            name.empty() ? "" : " '" + name + "'", table_.name),
                                "it is left out", line);
        }
    }
    if (in_.accept("PRIMARY")) {
        FB_TRY(in_.expect("KEY"));
        return setPrimaryKey(FB_TRY(readKey({})));
    }
    if (in_.at("KEY") || in_.at("INDEX") || in_.at("UNIQUE") || atClustering()) {
        return readIndex(constraintName);
    }
    const ColumnDefinition read = FB_TRY(readColumn(in_));
    table_.columns.push_back(read.column);
    const Key key{{.unique = true}, {read.column.name}, in_.line()};
    if (read.isUnique && !read.isPrimary) {
        indexes_.push_back(key);
    }
    return read.isPrimary ? setPrimaryKey(key) : Status();
}

Status TableReader::readChangedColumn() {
    const Column changed = FB_TRY(readColumn(in_)).column;
    table_.columns[FB_TRY(table_.findColumn(changed.name))] = changed;
    return {};
}

Status TableReader::addPrimaryKey() {
    for (const std::string& column : primaryKey_.columns) {
        table_.primaryKey.push_back(FB_TRY(table_.findColumn(column)));
        table_.columns[table_.primaryKey.back()].nullable = false;
    }
    if (std::ranges::any_of(primaryKey_.index.prefixes, std::identity())) {
        FB_TRY(in_.leaveOut(fmt::format("a prefix in the primary key of table '{}'", table_.name),
                            "it has the whole column", primaryKey_.line));
    }
    return {};
}

Result<TableSchema> TableReader::finish() && {
    const auto lineText = [](int line) { return fmt::format("line {}", line); };
    FB_TRY(within(lineText(primaryKey_.line), addPrimaryKey()));
    for (const Key& key : indexes_) {
        const std::optional<Index> shorter =
            key.index.unique ? std::nullopt : shortened(table_, key.index, key.columns);
        if (shorter) {
            FB_TRY(within(lineText(key.line),
                          in_.leaveOut(fmt::format("so long a key on '{}', at 4 bytes a character,",
                                                   key.columns.front()),
                                       "it holds prefixes", key.line)));
        }
        FB_TRY(
            within(lineText(key.line), table_.addIndex(shorter.value_or(key.index), key.columns)));
    }
    for (std::size_t i = 0; i < table_.columns.size(); ++i) {
        Column& column = table_.columns[i];
        if (column.autoIncrement && (table_.primaryKey.empty() || table_.primaryKey[0] != i)) {
            column.autoIncrement = false;
            FB_TRY(within(
                lineText(line_),
                in_.leaveOut(
                    fmt::format(
                        "AUTO_INCREMENT on '{}', which is not the first column of the primary key,",
                        column.name),
                    "it becomes a plain column", line_)));
        }
    }
    FB_TRY(within(lineText(line_), table_.validate()));
    return std::move(table_);
}

} // namespace fernbench::schema
