#include "engine/schema/table_schema.h"

#include "engine/base/text.h"

#include <algorithm>
#include <cfloat>
#include <set>

namespace fernbench::schema {
namespace {

Status takeName(std::string_view what, std::string_view name, std::set<std::string>& taken,
                ErrorKind ifTaken) {
    FB_TRY(validateName(what, name));
    if (!taken.insert(lowered(name)).second) {
        return invalid(ifTaken, "the name '{}' is used twice for {}", name, what);
    }
    return {};
}

Status validateKey(const TableSchema& table, const Index& key) {
    const ColumnList& columns = key.columns;
    constexpr std::size_t keyColumnLimit = 16;
    constexpr std::size_t keyBytesLimit = 3072;
    std::size_t bytes = 0;
    for (std::size_t part = 0; part < columns.size(); ++part) {
        const std::size_t position = columns[part];
        const std::uint32_t prefix = key.prefixOf(part);
        if (position >= table.columns.size()) {
            return invalid(ErrorKind::NoSuchColumn, "table '{}' has no column number {}",
                           table.name, position);
        }
        const Column& column = table.columns[position];
        if (prefix > 0 &&
            (!column.type.isString() || column.type.isJson || prefix > column.type.length)) {
            return invalid(ErrorKind::BadKey,
                           "column '{}' is {}, which has no prefix of {} for a key", column.name,
                           column.type.toSql(), prefix);
        }
        if (column.type.isLarge() && prefix == 0) {
            return invalid(ErrorKind::BadKey,
                           "column '{}' is {}, which cannot be part of a key but by a prefix",
                           column.name, column.type.toSql());
        }
        if (std::ranges::count(columns, position) > 1) {
            return invalid(ErrorKind::BadKey, "column '{}' is in one key twice", column.name);
        }
        bytes += column.type.isString()
                     ? (prefix > 0 ? prefix : column.type.length) * (column.type.isBinary() ? 1 : 4)
                     : column.type.width();
    }
    if (columns.size() > keyColumnLimit || bytes > keyBytesLimit) {
        return invalid(ErrorKind::KeyTooLarge,
                       "the key that starts with '{}' is too long: the limits are {} columns and "
                       "{} bytes, at 4 bytes a character",
                       table.columns[columns.front()].name, keyColumnLimit, keyBytesLimit);
    }
    return {};
}

std::string columnNames(const TableSchema& table, const Index& key) {
    std::vector<std::string> names;
    for (const std::size_t column : key.columns) {
        const std::uint32_t prefix = key.prefixOf(names.size());
        names.push_back(quotedName(table.columns[column].name) +
                        (prefix > 0 ? fmt::format("({})", prefix) : ""));
    }
    return join(names, ", ");
}

} // namespace

Status validateName(std::string_view what, std::string_view name) {
    const auto length = utf8Length(name);
    const auto isUnfit = [](unsigned char c) { return c < ' ' || c >= 0xf0; };
    if (!length || name.empty() || *length > nameLimit || name.ends_with(' ') ||
        std::ranges::any_of(name, isUnfit)) {
        return invalid(ErrorKind::BadName,
                       "'{}' cannot name {}: a name has 1 to {} characters, with no control "
                       "character or emoji, and does not end in a space",
                       excerpt(name), what, nameLimit);
    }
    return {};
}

std::string quotedName(std::string_view name) {
    return enclosed(name, '`');
}

Result<std::size_t> TableSchema::findColumn(std::string_view columnName) const {
    std::vector<std::string> names;
    for (const Column& column : columns) {
        if (equalIgnoringCase(column.name, columnName)) {
            return names.size();
        }
        names.push_back(column.name);
    }
    return invalid(ErrorKind::NoSuchColumn, "table '{}' has no column '{}'; {}", name, columnName,
                   suggestion(columnName, names));
}

bool TableSchema::isKeyColumn(std::size_t column) const {
    return std::ranges::find(primaryKey, column) != primaryKey.end();
}

Result<std::size_t> TableSchema::findIndex(std::string_view indexName) const {
    std::vector<std::string> names;
    for (const Index& index : indexes) {
        if (equalIgnoringCase(index.name, indexName)) {
            return names.size();
        }
        names.push_back(index.name);
    }
    return invalid(ErrorKind::NoSuchIndex, "table '{}' has no index '{}'; {}", name, indexName,
                   suggestion(indexName, names));
}

Status TableSchema::needPrimaryKey() const {
    if (primaryKey.empty()) {
        return invalid(ErrorKind::NoPrimaryKey, "table '{}' has no primary key to find a row by",
                       name);
    }
    return {};
}

Status TableSchema::addIndex(Index index, const std::vector<std::string>& columnNames) {
    for (const std::string& column : columnNames) {
        index.columns.push_back(FB_TRY(findColumn(column)));
    }
    return addIndex(std::move(index));
}

Status TableSchema::addIndex(Index index) {
    if (index.columns.empty()) {
        return invalid(ErrorKind::BadKey, "an index needs a column");
    }
    FB_TRY(validateKey(*this, index));
    if (std::ranges::none_of(index.prefixes, std::identity())) {
        index.prefixes.clear();
    }
    for (int attempt = 1; index.name.empty(); ++attempt) {
        index.name =
            columns[index.columns[0]].name + (attempt > 1 ? fmt::format("_{}", attempt) : "");
        const auto clashes = [&](const Index& other) {
            return equalIgnoringCase(other.name, index.name);
        };
        if (std::ranges::any_of(indexes, clashes) || equalIgnoringCase(index.name, "primary")) {
            index.name.clear();
        }
    }
    indexes.push_back(std::move(index));
    return {};
}

Status TableSchema::validate() const {
    std::set<std::string> taken;
    FB_TRY(takeName("a table", name, taken, ErrorKind::TableExists));
    if (columns.empty() || columns.size() > columnLimit || indexes.size() > indexLimit) {
        return invalid(ErrorKind::BadTable,
                       "table '{}' has {} columns and {} indexes; it may have 1 to {} and up to {}",
                       name, columns.size(), indexes.size(), columnLimit, indexLimit);
    }
    taken.clear();
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const Column& column = columns[i];
        FB_TRY(takeName("a column", column.name, taken, ErrorKind::ColumnExists));
        if (!column.type.isValid()) {
            return invalid(ErrorKind::BadType,
                           "column '{}' has a length, a scale or values that its type cannot have",
                           column.name);
        }
        if (column.nullable && isKeyColumn(i)) {
            return invalid(ErrorKind::BadKey,
                           "column '{}' is in the primary key, so it cannot be null", column.name);
        }
        if (column.autoIncrement &&
            (column.type.kind != TypeKind::Integer || primaryKey.empty() || primaryKey[0] != i)) {
            return invalid(ErrorKind::BadAutoIncrement,
                           "AUTO_INCREMENT column '{}' must be an integer, and the first column of "
                           "the primary key",
                           column.name);
        }
    }
    FB_TRY(validateKey(*this, {.columns = primaryKey}));
    taken = {"primary"};
    for (const Index& index : indexes) {
        FB_TRY(takeName("an index", index.name, taken, ErrorKind::IndexExists));
        FB_TRY(validateKey(*this, index));
    }
    return {};
}

Status TableSchema::conformValue(std::size_t column, Value& value) const {
    const Column& definition = columns[column];
    if (isNull(value) && !definition.nullable && !definition.autoIncrement) {
        return invalid(ErrorKind::NullNotAllowed, "column '{}' cannot be NULL", definition.name);
    }
    if (Status status = conform(definition.type, value); !status) [[unlikely]] {
        return within(fmt::format("column '{}'", definition.name), std::move(status));
    }
    return {};
}

std::string TableSchema::toSql() const {
    std::vector<std::string> lines;
    for (const Column& column : columns) {
        std::string& line = lines.emplace_back(
            fmt::format("{} {}{}{}", quotedName(column.name), column.type.toSql(),
                        column.nullable ? (column.type.isTimestamp ? " NULL" : "") : " NOT NULL",
                        column.autoIncrement ? " AUTO_INCREMENT" : ""));
        if (!isNull(column.defaultValue)) {
            line += " DEFAULT " + quotedText(formatValue(column.type, column.defaultValue));
        }
    }
    if (!primaryKey.empty()) {
        lines.push_back(
            fmt::format("PRIMARY KEY ({})", columnNames(*this, {.columns = primaryKey})));
    }
    for (const Index& index : indexes) {
        lines.push_back(toSql(index));
    }
    return fmt::format("CREATE TABLE {} (\n  {}\n)", quotedName(name), join(lines, ",\n  "));
}

std::string TableSchema::toSql(const Index& index) const {
    return fmt::format("{}{}KEY {} ({})", index.unique ? "UNIQUE " : "",
                       index.clustering ? "CLUSTERING " : "", quotedName(index.name),
                       columnNames(*this, index));
}

Status validate(const TableSchema& table, const Assignment& assignment) {
    if (assignment.column >= table.columns.size()) {
        return invalid(ErrorKind::NoSuchColumn, "table '{}' has no column number {}", table.name,
                       assignment.column);
    }
    const Column& column = table.columns[assignment.column];
    if (table.isKeyColumn(assignment.column)) {
        return invalid(ErrorKind::Misuse,
                       "column '{}' is in the primary key, so it cannot be changed", column.name);
    }
    if ((assignment.change == Change::Add && !column.type.isNumber()) ||
        (assignment.change != Change::Set && !column.type.isNumber() && !column.type.isMoment())) {
        return invalid(ErrorKind::WrongType,
                       "column '{}' is {}, which cannot be changed in that way", column.name,
                       column.type.toSql());
    }
    return {};
}

Value applyChange(const ColumnType& type, Change change, const Value& old, const Value& operand) {
    if (change == Change::Set) {
        return operand;
    }
    if (isNull(old) || isNull(operand)) {
        return Null{};
    }
    if (change != Change::Add) {
        return change == Change::Min ? std::min(old, operand) : std::max(old, operand);
    }
    if (type.isExact()) {
        const Int128 a = std::get<Int128>(old);
        const Int128 b = std::get<Int128>(operand);
        return b > 0 ? std::min(a, type.most() - b) + b : std::max(a, type.least() - b) + b;
    }
    const double limit = type.kind == TypeKind::Float ? FLT_MAX : DBL_MAX;
    Value sum = std::clamp(std::get<double>(old) + std::get<double>(operand), -limit, limit);
    FB_CHECK(conform(type, sum).has_value());
    return sum;
}

void applyAssignments(const TableSchema& table, std::span<const Assignment> assignments,
                      const Row& operands, Row& row) {
    for (const auto [column, change] : assignments) {
        row[column] =
            applyChange(table.columns[column].type, change, row[column], operands[column]);
    }
}

} // namespace fernbench::schema
