#include "engine/schema/inner/type_reader.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>

namespace fernbench::schema {

namespace {

enum class Likeness {
    Same,
    StandIn, ///< The type is not there, and this one holds its values.
    Opaque,  ///< Likewise, but only as bytes.
};

struct TypeName {
    std::string_view name;
    TypeKind kind;
    std::uint32_t length;
    Likeness likeness = Likeness::Same;
};

constexpr std::array typeNames = std::to_array<TypeName>({
    {"tinyint", TypeKind::Integer, 1},
    {"bool", TypeKind::Integer, 1},
    {"boolean", TypeKind::Integer, 1},
    {"smallint", TypeKind::Integer, 2},
    {"mediumint", TypeKind::Integer, 3},
    {"middleint", TypeKind::Integer, 3},
    {"int", TypeKind::Integer, 4},
    {"integer", TypeKind::Integer, 4},
    {"bigint", TypeKind::Integer, 8},
    {"int1", TypeKind::Integer, 1},
    {"int2", TypeKind::Integer, 2},
    {"int3", TypeKind::Integer, 3},
    {"int4", TypeKind::Integer, 4},
    {"int8", TypeKind::Integer, 8},
    {"decimal", TypeKind::Decimal, 10},
    {"numeric", TypeKind::Decimal, 10},
    {"dec", TypeKind::Decimal, 10},
    {"fixed", TypeKind::Decimal, 10},
    {"float", TypeKind::Float, 0},
    {"float4", TypeKind::Float, 0},
    {"double", TypeKind::Double, 0},
    {"float8", TypeKind::Double, 0},
    {"real", TypeKind::Double, 0},
    {"date", TypeKind::Date, 0},
    {"datetime", TypeKind::DateTime, 0},
    {"timestamp", TypeKind::DateTime, 0},
    {"enum", TypeKind::Enum, 0},
    {"char", TypeKind::Char, 1},
    {"character", TypeKind::Char, 1},
    {"nchar", TypeKind::Char, 1},
    {"varchar", TypeKind::Varchar, 0},
    {"varcharacter", TypeKind::Varchar, 0},
    {"nvarchar", TypeKind::Varchar, 0},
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
    {"year", TypeKind::Integer, 2, Likeness::StandIn},
    {"bit", TypeKind::Integer, 1, Likeness::StandIn},
    {"time", TypeKind::Varchar, 17, Likeness::StandIn},
    {"set", TypeKind::Varchar, 0, Likeness::StandIn},
    {"uuid", TypeKind::Char, 36, Likeness::StandIn},
    {"inet4", TypeKind::Varchar, 15, Likeness::StandIn},
    {"inet6", TypeKind::Varchar, 45, Likeness::StandIn},
    {"vector", TypeKind::Blob, 0xffff, Likeness::Opaque},
    {"geometry", TypeKind::Blob, 0xffffffff, Likeness::Opaque},
    {"point", TypeKind::Blob, 0xffffffff, Likeness::Opaque},
    {"linestring", TypeKind::Blob, 0xffffffff, Likeness::Opaque},
    {"polygon", TypeKind::Blob, 0xffffffff, Likeness::Opaque},
    {"multipoint", TypeKind::Blob, 0xffffffff, Likeness::Opaque},
    {"multilinestring", TypeKind::Blob, 0xffffffff, Likeness::Opaque},
    {"multipolygon", TypeKind::Blob, 0xffffffff, Likeness::Opaque},
    {"geometrycollection", TypeKind::Blob, 0xffffffff, Likeness::Opaque},
    {"geomcollection", TypeKind::Blob, 0xffffffff, Likeness::Opaque},
});

Status atMost(std::string_view what, std::uint32_t number, std::uint32_t most) {
    if (number > most) {
        return invalid(ErrorKind::BadType, "{} is {}, and may be at most {}", what, number, most);
    }
    return {};
}

class TypeReader {
public:
    TypeReader(SchemaText& in, ColumnDraft& draft) : in_(in), draft_(draft) {}

    Status read() {
        const std::string name = FB_TRY(readName());
        const auto* found = std::ranges::find(typeNames, name, &TypeName::name);
        if (found == typeNames.end() && in_.isForServer()) {
            return invalid(ErrorKind::Syntax, "'{}' is no type", excerpt(name));
        }
        if (found == typeNames.end() ||
            (found->likeness == Likeness::Opaque && in_.notices().isStrict())) {
            return invalid(ErrorKind::NotSupported,
                           "the type '{}' is not supported; use an integer type, DECIMAL, FLOAT, "
                           "DOUBLE, CHAR, VARCHAR, TEXT, JSON, ENUM, BINARY, VARBINARY, BLOB, "
                           "DATE, DATETIME or TIMESTAMP",
                           name);
        }
        type_ = {.kind = found->kind,
                 .length = found->length,
                 .isTimestamp = name == "timestamp",
                 .isJson = name == "json"};
        if (found->likeness != Likeness::Same) {
            return readStandIn(name);
        }
        if (found->kind == TypeKind::Enum) {
            type_.choices = FB_TRY(readChoices());
            return {};
        }
        return applySizes(FB_TRY(readSizes()));
    }

private:
    void lose(std::string what, std::string_view how = "it becomes ") {
        draft_.losses.push_back({in_.line(), std::move(what), std::string(how) + type_.toSql()});
    }

    /// One word for a name that may have several.
    Result<std::string> readName() {
        in_.accept("NATIONAL");
        if (in_.accept("LONG")) {
            if (in_.accept("VARBINARY")) {
                return "mediumblob";
            }
            static_cast<void>(in_.accept("VARCHAR") || in_.acceptPhrase({"CHAR", "VARYING"}));
            return "mediumtext";
        }
        const bool isCharacter = in_.atAny({"CHAR", "CHARACTER", "NCHAR"});
        std::string name = lowered(FB_TRY(in_.name("a type")));
        in_.accept("PRECISION");
        return isCharacter && in_.acceptAny({"VARYING", "VARCHAR"}) ? "varchar" : name;
    }

    Result<std::vector<std::uint32_t>> readSizes() {
        std::vector<std::uint32_t> sizes;
        while (in_.accept(sizes.empty() ? "(" : ",")) {
            const auto size = numberIn<std::uint32_t>(in_.peek().text);
            if (!size) {
                return in_.unexpected("a size");
            }
            sizes.push_back(*size);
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

    Status check(std::string_view what, std::uint32_t size, std::uint32_t most) const {
        return in_.isForServer() ? Status() : atMost(what, size, most);
    }

    Status applyDigits(const std::vector<std::uint32_t>& sizes) {
        const std::uint32_t scale = sizes.size() > 1 ? sizes[1] : 0;
        if (in_.isForServer()) {
            type_.length = sizes[0] == 0 && scale == 0 ? type_.length : sizes[0];
            type_.scale = scale;
            return {};
        }
        FB_TRY(atMost("the scale", scale, std::min(std::max(sizes[0], 1U), decimalDigitLimit)));
        constexpr std::uint32_t scaleLimit = 30; // MariaDB has 38.
        type_.length = std::clamp(sizes[0], 1U, decimalDigitLimit);
        type_.scale = std::min(scale, scaleLimit);
        FB_TRY(in_.notices().isStrict() ? atMost("the scale", scale, scaleLimit) : Status());
        if (sizes[0] > decimalDigitLimit || scale > scaleLimit) {
            lose(scale > scaleLimit ? "a scale over 30" : "a precision over 38");
        }
        return {};
    }

    std::size_t mostSizes() const {
        if (type_.kind == TypeKind::Decimal || type_.isReal()) {
            return 2;
        }
        return type_.kind == TypeKind::Date ? 0 : 1;
    }

    /// Applies the numbers in brackets after a type's name.
    Status applySizes(const std::vector<std::uint32_t>& sizes) {
        const bool isVariable =
            type_.kind == TypeKind::Varchar || type_.kind == TypeKind::Varbinary;
        if (sizes.empty()) {
            return isVariable
                       ? Status(invalid(ErrorKind::Syntax, "VARCHAR and VARBINARY need a length"))
                       : Status();
        }
        if (in_.isForServer() && sizes.size() > mostSizes()) {
            return invalid(ErrorKind::Syntax, "the type has too many numbers in brackets");
        }
        if (type_.kind == TypeKind::Decimal) {
            return applyDigits(sizes);
        }
        if (sizes.size() > 1) {
            lose("a fixed number of decimals", "it becomes a plain ");
        } else if (type_.kind == TypeKind::DateTime) {
            type_.scale = sizes[0];
            return check("the precision", type_.scale, 6);
        } else if (type_.kind == TypeKind::Float && sizes[0] > 24) {
            type_.kind = TypeKind::Double;
        } else if (type_.isLarge()) {
            const std::uint64_t bytes = std::uint64_t{sizes[0]} * (type_.isBinary() ? 1 : 4);
            while (type_.length < bytes && type_.length < 0xffffffff) {
                type_.length = type_.length << 8 | 0xff;
            }
        } else if (type_.isString()) {
            type_.length = sizes[0];
            return check("the length", type_.length, isVariable ? 65535 : 255);
        }
        return {};
    }

    Status readTime() {
        constexpr std::uint32_t digitsOfSeconds = 7;
        const std::vector<std::uint32_t> sizes = FB_TRY(readSizes());
        const std::uint32_t scale = sizes.empty() ? 0 : sizes[0];
        type_ = {TypeKind::Decimal, digitsOfSeconds + scale, scale};
        draft_.traits.meaning = ColumnTraits::Meaning::Time;
        return {};
    }

    Status readYear() {
        type_.isUnsigned = true;
        draft_.traits.meaning = ColumnTraits::Meaning::Year;
        if (FB_TRY(readSizes()) == std::vector<std::uint32_t>{2}) {
            lose("the type YEAR(2)");
        }
        return {};
    }

    Status readStandIn(const std::string& name) {
        if (in_.isForServer() && name == "time") {
            return readTime();
        }
        if (in_.isForServer() && name == "year") {
            return readYear();
        }
        if (name == "set") {
            type_.length = static_cast<std::uint32_t>(join(FB_TRY(readChoices()), ",").size());
            FB_TRY(atMost("the length", type_.length, 65535));
        } else if (const auto sizes = FB_TRY(readSizes()); name == "bit") {
            type_ = {TypeKind::Integer, sizes.empty() || sizes[0] <= 8 ? 1U : 8U, 0, true};
            draft_.isBit = true;
        }
        draft_.hasOwnCharacterSet = true;
        lose(fmt::format("the type '{}'", name));
        return {};
    }

    SchemaText& in_;
    ColumnDraft& draft_;
    ColumnType& type_ = draft_.column.type;
};

} // namespace

Status readColumnType(SchemaText& in, ColumnDraft& draft) {
    return TypeReader(in, draft).read();
}

} // namespace fernbench::schema
