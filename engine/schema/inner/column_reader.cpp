#include "engine/schema/inner/column_reader.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace fernbench::schema {

namespace {

struct TypeName {
    std::string_view name;
    TypeKind kind;
    std::uint32_t length;
    /// The type is not there, and this one holds its values.
    bool isStandIn = false;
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
    {"timestamp", TypeKind::DateTime, 0},
    {"enum", TypeKind::Enum, 0},
    {"char", TypeKind::Char, 1},
    {"varchar", TypeKind::Varchar, 0},
    {"binary", TypeKind::Binary, 1},
    {"varbinary", TypeKind::Varbinary, 0},
    {"tinytext", TypeKind::Text, 0xff},
    {"text", TypeKind::Text, 0xffff},
    {"mediumtext", TypeKind::Text, 0xffffff},
    {"longtext", TypeKind::Text, 0xffffffff},
    {"json", TypeKind::Text, 0xffffffff},
    {"tinyblob", TypeKind::Blob, 0xff},
    {"blob", TypeKind::Blob, 0xffff},
    {"mediumblob", TypeKind::Blob, 0xffffff},
    {"longblob", TypeKind::Blob, 0xffffffff},
    {"year", TypeKind::Integer, 2, true},
    {"bit", TypeKind::Integer, 1, true},
    {"time", TypeKind::Varchar, 17, true},
    {"set", TypeKind::Varchar, 0, true},
    {"uuid", TypeKind::Char, 36, true},
    {"inet4", TypeKind::Varchar, 15, true},
    {"inet6", TypeKind::Varchar, 45, true},
});

Status atMost(std::string_view what, std::uint32_t number, std::uint32_t most) {
    if (number > most) {
        return invalid(ErrorKind::BadType, "{} is {}, and may be at most {}", what, number, most);
    }
    return {};
}

class ColumnReader {
public:
    explicit ColumnReader(SchemaText& in) : in_(in) {}

    Result<ColumnDefinition> read() {
        column_.name = FB_TRY(in_.name("a column name"));
        const std::string place = fmt::format("column '{}'", column_.name);
        FB_TRY(within(place, readType()));
        while (!in_.atDefinitionEnd()) {
            FB_TRY(within(place, readAttribute()));
        }
        return std::move(definition_);
    }

private:
    Status leaveOut(std::string_view what, std::string_view instead = "it is left out") {
        return in_.leaveOut(fmt::format("{} of column '{}'", what, column_.name), instead);
    }

    Result<std::vector<std::uint32_t>> readSizes() {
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
        FB_TRY(sizes.empty() ? Status() : in_.expect(")"));
        return sizes;
    }

    Result<std::vector<std::string>> readChoices() {
        std::vector<std::string> choices;
        while (in_.accept(choices.empty() ? "(" : ",")) {
            if (in_.peek().kind != Token::Kind::String) {
                return in_.unexpected("a value in quotes");
            }
            const std::string& text = in_.take().text;
            choices.push_back(text.substr(0, text.find_last_not_of(' ') + 1));
        }
        FB_TRY(in_.expect(choices.empty() ? "(" : ")"));
        return choices;
    }

    /// Applies the numbers in brackets after a type's name.
    Status applySizes(const std::vector<std::uint32_t>& sizes) {
        ColumnType& type = column_.type;
        const bool isVariable = type.kind == TypeKind::Varchar || type.kind == TypeKind::Varbinary;
        if (sizes.empty()) {
            return isVariable
                       ? Status(invalid(ErrorKind::Syntax, "VARCHAR and VARBINARY need a length"))
                       : Status();
        }
        if (type.kind == TypeKind::Decimal) {
            type.length = std::clamp(sizes[0], 1U, decimalDigitLimit);
            type.scale = sizes.size() > 1 ? sizes[1] : 0;
            FB_TRY(atMost("the scale", type.scale, std::min(type.length, 30U)));
            return sizes[0] > decimalDigitLimit
                       ? leaveOut("a precision over 38", "it becomes " + type.toSql())
                       : Status();
        }
        if (sizes.size() > 1) {
            return leaveOut("a fixed number of decimals", "it becomes a plain " + type.toSql());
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

    Status readStandIn(const std::string& name) {
        ColumnType& type = column_.type;
        if (name == "set") {
            type.length = static_cast<std::uint32_t>(join(FB_TRY(readChoices()), ",").size());
        } else if (const auto sizes = FB_TRY(readSizes()); name == "bit") {
            type = {TypeKind::Integer, sizes.empty() || sizes[0] <= 8 ? 1U : 8U, 0, true};
        }
        return leaveOut(fmt::format("the type '{}'", name), "it becomes " + type.toSql());
    }

    Status readType() {
        const std::string name = lowered(FB_TRY(in_.name("a type")));
        if (name == "serial") {
            column_ = {column_.name, {TypeKind::Integer, 8, 0, true}, false, true};
            definition_.isUnique = true;
            return {};
        }
        const auto* found = std::ranges::find(typeNames, name, &TypeName::name);
        if (found == typeNames.end()) {
            return invalid(
                ErrorKind::NotSupported,
                "the type '{}' is not supported; use an integer type, DECIMAL, FLOAT, DOUBLE, "
                "CHAR, "
                "VARCHAR, TEXT, JSON, ENUM, BINARY, VARBINARY, BLOB, DATE, DATETIME or TIMESTAMP",
                name);
        }
        in_.accept("PRECISION");
        column_.type = {.kind = found->kind,
                        .length = found->length,
                        .isTimestamp = name == "timestamp",
                        .isJson = name == "json"};
        if (found->isStandIn) {
            return readStandIn(name);
        }
        if (found->kind == TypeKind::Enum) {
            column_.type.choices = FB_TRY(readChoices());
            return {};
        }
        return applySizes(FB_TRY(readSizes()));
    }

    /// A word, a call, or anything in brackets.
    void skipExpression() {
        const bool isBracketed = in_.at("(");
        in_.skipTerm();
        if (!isBracketed && (in_.at("(") || in_.peek().kind == Token::Kind::String)) {
            in_.skipTerm();
        }
    }

    Status readDefault() {
        if (in_.accept("NULL")) {
            return {};
        }
        std::string text = in_.accept("-") ? "-" : "";
        if (in_.at("TRUE") || in_.at("FALSE")) {
            text = equalIgnoringCase(in_.take().text, "TRUE") ? "1" : "0";
        } else if (in_.peek().kind == Token::Kind::Number ||
                   in_.peek().kind == Token::Kind::String) {
            text += in_.take().text;
        } else if (in_.atDefinitionEnd()) {
            return in_.unexpected("the default");
        } else {
            skipExpression();
            return leaveOut("the computed default");
        }
        if (column_.type.isMoment() && text.starts_with("0000-00-00")) {
            return leaveOut("the zero date as default");
        }
        column_.defaultValue =
            FB_TRY(withKind(ErrorKind::BadDefault, parseValue(column_.type, text)));
        return {};
    }

    /// MariaDB shows a JSON column as a LONGTEXT with this check.
    Status readCheck() {
        const bool isJson = in_.at("json_valid", 1) && column_.type.kind == TypeKind::Text &&
                            column_.type.length == 0xffffffff;
        column_.type.isJson = column_.type.isJson || isJson;
        in_.skipTerm();
        return isJson ? Status() : leaveOut("the CHECK");
    }

    Status readAttribute() {
        if (in_.accept("UNSIGNED") || in_.accept("ZEROFILL")) {
            column_.type.isUnsigned = column_.type.isNumber() && !column_.type.isReal();
        } else if (in_.accept("NOT")) {
            column_.nullable = false;
            return in_.expect("NULL");
        } else if (in_.accept("AUTO_INCREMENT")) {
            column_.autoIncrement = true;
        } else if (in_.accept("DEFAULT")) {
            return readDefault();
        } else if (in_.accept("PRIMARY")) {
            definition_.isPrimary = true;
            return in_.expect("KEY");
        } else if (in_.accept("UNIQUE")) {
            in_.accept("KEY");
            definition_.isUnique = true;
        } else if (in_.accept("CHARACTER") || in_.accept("CHARSET") || in_.accept("COLLATE") ||
                   in_.accept("COMMENT") || in_.accept("COLUMN_FORMAT") || in_.accept("STORAGE")) {
            in_.accept("SET");
            in_.take();
        } else if (in_.accept("CHECK")) {
            return readCheck();
        } else if (in_.accept("ON")) {
            FB_TRY(in_.expect("UPDATE"));
            skipExpression();
            return leaveOut("the ON UPDATE");
        } else if (in_.accept("AS")) {
            in_.skipTerm();
            return leaveOut("the formula", "it becomes a plain column");
        } else if (in_.at("REFERENCES")) {
            in_.skipDefinition();
            return leaveOut("the foreign key");
        } else if (!std::ranges::any_of(std::array{"NULL", "SIGNED", "BINARY", "GENERATED",
                                                   "ALWAYS", "VIRTUAL", "STORED", "PERSISTENT",
                                                   "INVISIBLE"},
                                        [this](const char* word) { return in_.accept(word); })) {
            return in_.unexpected("',', ')' or a column attribute");
        }
        return {};
    }

    SchemaText& in_;
    ColumnDefinition definition_;
    Column& column_ = definition_.column;
};

} // namespace

Result<ColumnDefinition> readColumn(SchemaText& in) {
    return ColumnReader(in).read();
}

} // namespace fernbench::schema
