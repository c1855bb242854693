#include "engine/schema/create_table.h"

#include "engine/base/text.h"
#include "engine/schema/tokens.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace fernbench::schema {
namespace {

struct TypeName {
    std::string_view name;
    TypeKind kind;
    std::uint32_t length;
};

constexpr std::array typeNames = std::to_array<TypeName>({
    {"tinyint", TypeKind::Integer, 1},
    {"bool", TypeKind::Integer, 1},
    {"boolean", TypeKind::Integer, 1},
    {"smallint", TypeKind::Integer, 2},
    {"mediumint", TypeKind::Integer, 3},
    {"int", TypeKind::Integer, 4},
    {"integer", TypeKind::Integer, 4},
    {"bigint", TypeKind::Integer, 8},
    {"decimal", TypeKind::Decimal, 10},
    {"numeric", TypeKind::Decimal, 10},
    {"dec", TypeKind::Decimal, 10},
    {"float", TypeKind::Float, 0},
    {"double", TypeKind::Double, 0},
    {"real", TypeKind::Double, 0},
    {"date", TypeKind::Date, 0},
    {"datetime", TypeKind::DateTime, 0},
    {"char", TypeKind::Char, 1},
    {"varchar", TypeKind::Varchar, 0},
    {"binary", TypeKind::Binary, 1},
    {"varbinary", TypeKind::Varbinary, 0},
    {"tinytext", TypeKind::Text, 0xff},
    {"text", TypeKind::Text, 0xffff},
    {"mediumtext", TypeKind::Text, 0xffffff},
    {"longtext", TypeKind::Text, 0xffffffff},
    {"tinyblob", TypeKind::Blob, 0xff},
    {"blob", TypeKind::Blob, 0xffff},
    {"mediumblob", TypeKind::Blob, 0xffffff},
    {"longblob", TypeKind::Blob, 0xffffffff},
});

Failure unsupported(std::string_view what) {
    return invalid("{} is not supported", what);
}

Status atMost(std::string_view what, std::uint32_t number, std::uint32_t most) {
    if (number > most) {
        return invalid("{} is {}, and may be at most {}", what, number, most);
    }
    return {};
}

/// Applies the numbers in brackets after a type's name.
Status applySizes(ColumnType& type, const std::vector<std::uint32_t>& sizes) {
    const bool isVariable = type.kind == TypeKind::Varchar || type.kind == TypeKind::Varbinary;
    if (sizes.empty()) {
        return isVariable ? Status(invalid("VARCHAR and VARBINARY need a length")) : Status();
    }
    if (type.kind == TypeKind::Decimal) {
        type.length = std::max(1U, sizes[0]);
        type.scale = sizes.size() > 1 ? sizes[1] : 0;
        FB_TRY(atMost("the precision", type.length, decimalDigitLimit));
        return atMost("the scale", type.scale, std::min(type.length, 30U));
    }
    if (sizes.size() > 1) {
        return unsupported("a number of decimals on any type but DECIMAL");
    }
    if (type.kind == TypeKind::DateTime) {
        type.scale = sizes[0];
        return atMost("the precision", type.scale, 6);
    }
    if (type.kind == TypeKind::Float && sizes[0] > 24) {
        type.kind = TypeKind::Double;
    }
    if (type.isString() && !type.isLarge()) {
        type.length = sizes[0];
        return atMost("the length", type.length, isVariable ? 65535 : 255);
    }
    return {};
}

class TableReader {
public:
    explicit TableReader(Tokens& tokens) : in_(tokens) {}

    /// Starts after `CREATE`, and stops after the closing bracket.
    Result<TableSchema> read() {
        FB_TRY(in_.expect("TABLE"));
        if (in_.accept("IF")) {
            FB_TRY(in_.expect("NOT"));
            FB_TRY(in_.expect("EXISTS"));
        }
        do {
            table_.name = FB_TRY(in_.name("a table name"));
        } while (in_.accept("."));
        FB_TRY(in_.expect("("));
        do {
            FB_TRY(readDefinition());
        } while (in_.accept(","));
        if (!in_.accept(")")) {
            return in_.unexpected("',' or ')'");
        }
        for (const std::string& name : primaryKey_) {
            table_.primaryKey.push_back(FB_TRY(table_.findColumn(name)));
            table_.columns[table_.primaryKey.back()].nullable = false;
        }
        for (const auto& [index, columns] : indexes_) {
            FB_TRY(table_.addIndex(index, columns));
        }
        FB_TRY(table_.validate());
        return std::move(table_);
    }

private:
    using Names = std::vector<std::string>;

    Status setPrimaryKey(Names columns) {
        if (!primaryKey_.empty()) {
            return invalid("table '{}' has two primary keys", table_.name);
        }
        primaryKey_ = std::move(columns);
        return {};
    }

    /// `clustering` can also be a column's name.
    bool atClustering() const {
        return in_.at("CLUSTERING") &&
               (in_.at("KEY", 1) || in_.at("INDEX", 1) || in_.at("UNIQUE", 1));
    }

    /// Percona Server writes CLUSTERING before KEY, and MariaDB CLUSTERING=YES after the columns.
    Status readIndex(std::string name) {
        Index index{std::move(name)};
        while (in_.at("UNIQUE") || atClustering()) {
            (equalIgnoringCase(in_.take().text, "UNIQUE") ? index.unique : index.clustering) = true;
        }
        static_cast<void>(in_.accept("KEY") || in_.accept("INDEX"));
        if (!in_.at("(") && !in_.at("USING")) {
            index.name = FB_TRY(in_.name("an index name"));
        }
        Names columns = FB_TRY(readKeyColumns());
        if (equalIgnoringCase(in_.peek().text, "CLUSTERING")) {
            in_.take();
            FB_TRY(in_.expect("="));
            const std::string answer = lowered(in_.take().text);
            index.clustering = answer == "yes" || answer == "on" || answer == "1";
        }
        indexes_.emplace_back(std::move(index), std::move(columns));
        return {};
    }

    Status readDefinition() {
        const bool isNamed = in_.accept("CONSTRAINT") && !in_.at("PRIMARY") && !in_.at("UNIQUE");
        const std::string constraintName = isNamed ? in_.take().text : "";
        for (const char* kind : {"FOREIGN", "FULLTEXT", "SPATIAL", "CHECK"}) {
            if (in_.accept(kind)) {
                return unsupported(fmt::format("a {} key or constraint", kind));
            }
        }
        if (in_.accept("PRIMARY")) {
            FB_TRY(in_.expect("KEY"));
            return setPrimaryKey(FB_TRY(readKeyColumns()));
        }
        if (in_.at("KEY") || in_.at("INDEX") || in_.at("UNIQUE") || atClustering()) {
            return readIndex(constraintName);
        }
        Column& column = table_.columns.emplace_back(Column{FB_TRY(in_.name("a column name"))});
        return within(fmt::format("column '{}'", column.name), readColumn(column));
    }

    void skipKeyOptions() {
        while (in_.accept("USING") || in_.accept("COMMENT")) {
            in_.take();
        }
    }

    Result<Names> readKeyColumns() {
        Names names;
        skipKeyOptions();
        FB_TRY(in_.expect("("));
        do {
            names.push_back(FB_TRY(in_.name("a column name")));
            if (in_.accept("(") || in_.accept("DESC")) {
                return unsupported("a key on a prefix, or in descending order,");
            }
            in_.accept("ASC");
        } while (in_.accept(","));
        FB_TRY(in_.expect(")"));
        skipKeyOptions();
        return names;
    }

    Result<ColumnType> readType() {
        const std::string name = lowered(FB_TRY(in_.name("a type")));
        const auto* found = std::ranges::find(typeNames, name, &TypeName::name);
        if (found == typeNames.end()) {
            return invalid("the type '{}' is not supported; use an integer type, DECIMAL, FLOAT, "
                           "DOUBLE, CHAR, VARCHAR, TEXT, BINARY, VARBINARY, BLOB, DATE or DATETIME",
                           name);
        }
        in_.accept("PRECISION");
        std::vector<std::uint32_t> sizes;
        while (in_.accept(sizes.empty() ? "(" : ",")) {
            const std::string& text = in_.peek().text;
            const char* end = text.data() + text.size();
            if (std::from_chars(text.data(), end, sizes.emplace_back()) !=
                std::from_chars_result{end, std::errc()}) {
                return in_.unexpected("a size");
            }
            in_.take();
        }
        if (!sizes.empty()) {
            FB_TRY(in_.expect(")"));
        }
        ColumnType type{found->kind, found->length};
        FB_TRY(applySizes(type, sizes));
        return type;
    }

    Status readDefault(Column& column) {
        if (in_.accept("NULL")) {
            return {};
        }
        if (in_.at("TRUE") || in_.at("FALSE")) {
            column.defaultValue = FB_TRY(parseValue(column.type, in_.at("TRUE") ? "1" : "0"));
            in_.take();
            return {};
        }
        const std::string sign = in_.accept("-") ? "-" : "";
        if (in_.peek().kind != Token::Kind::Number && in_.peek().kind != Token::Kind::String) {
            return in_.unexpected("a constant as the default");
        }
        column.defaultValue = FB_TRY(parseValue(column.type, sign + in_.take().text));
        return {};
    }

    Status readColumn(Column& column) {
        column.type = FB_TRY(readType());
        while (!in_.at(",") && !in_.at(")")) {
            if (in_.accept("UNSIGNED") || in_.accept("ZEROFILL")) {
                column.type.isUnsigned = column.type.isNumber() && !column.type.isReal();
            } else if (in_.accept("NOT")) {
                FB_TRY(in_.expect("NULL"));
                column.nullable = false;
            } else if (in_.accept("AUTO_INCREMENT")) {
                column.autoIncrement = true;
            } else if (in_.accept("DEFAULT")) {
                FB_TRY(readDefault(column));
            } else if (in_.accept("PRIMARY")) {
                FB_TRY(in_.expect("KEY"));
                FB_TRY(setPrimaryKey({column.name}));
            } else if (in_.accept("CHARACTER") || in_.accept("CHARSET") || in_.accept("COLLATE") ||
                       in_.accept("COMMENT")) {
                in_.accept("SET");
                in_.take();
            } else if (in_.accept("UNIQUE")) {
                in_.accept("KEY");
                indexes_.emplace_back(Index{.unique = true}, Names{column.name});
            } else if (!in_.accept("NULL") && !in_.accept("SIGNED") && !in_.accept("BINARY")) {
                return in_.unexpected("',', ')' or a column attribute");
            }
        }
        return {};
    }

    Tokens& in_;
    TableSchema table_;
    Names primaryKey_;
    std::vector<std::pair<Index, Names>> indexes_;
};

Result<std::vector<TableSchema>> readStatements(Tokens& in) {
    std::vector<TableSchema> tables;
    while (!in.atEnd()) {
        if (in.accept("CREATE")) {
            TableSchema table = FB_TRY(TableReader(in).read());
            if (std::ranges::any_of(tables, [&](const TableSchema& other) {
                    return equalIgnoringCase(other.name, table.name);
                })) {
                return invalid("table '{}' is defined twice", table.name);
            }
            tables.push_back(std::move(table));
        } else if (!in.at("DROP") && !in.at("SET") && !in.at("USE") && !in.at(";")) {
            return in.unexpected("CREATE TABLE");
        }
        while (!in.atEnd() && !in.accept(";") && !in.at("CREATE")) {
            in.take();
        }
    }
    if (tables.empty()) {
        return invalid("there is no CREATE TABLE statement");
    }
    return tables;
}

} // namespace

Result<std::vector<TableSchema>> readCreateTables(std::string_view text, int firstLine) {
    Tokens tokens = FB_TRY(Tokens::read(text, firstLine));
    auto tables = readStatements(tokens);
    return within(fmt::format("line {}", tokens.line()), std::move(tables));
}

} // namespace fernbench::schema
