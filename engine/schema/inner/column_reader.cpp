#include "engine/schema/inner/column_reader.h"

#include "engine/base/text.h"
#include "engine/schema/inner/type_reader.h"

#include <charconv>

namespace fernbench::schema {

namespace {

/// A word, a call, or anything in brackets.
void skipExpression(SchemaText& in) {
    const bool isBracketed = in.at("(");
    if (in.acceptPhrase({"NEXT", "VALUE", "FOR"})) {
        static_cast<void>(in.tableName());
        return;
    }
    in.skipTerm();
    if (!isBracketed && (in.at("(") || in.peek().kind == Token::Kind::String)) {
        in.skipTerm();
    }
}

/// A number for a column of numbers, and else its bytes. Empty if it has over 64 bits.
std::optional<std::string> textOfBits(std::string_view digits, bool isHex, const ColumnType& type) {
    std::uint64_t number = 0;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, number, isHex ? 16 : 2) !=
        std::from_chars_result{end, std::errc()}) {
        return std::nullopt;
    }
    if (!type.isString()) {
        return std::to_string(number);
    }
    std::string bytes((digits.size() * (isHex ? 4 : 1) + 7) / 8, '\0');
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte, number >>= 8) {
        *byte = static_cast<char>(number & 0xff);
    }
    return bytes;
}

std::string takeStrings(SchemaText& in) {
    std::string text;
    while (in.peek().kind == Token::Kind::String) {
        text += in.take().text;
    }
    return text;
}

/// Takes a default. Empty if that is no constant.
std::optional<WrittenValue> takeConstant(SchemaText& in) {
    using Form = WrittenValue::Form;
    const std::string sign = in.accept("-") ? "-" : "";
    in.accept("+");
    const std::string word = in.peek().kind == Token::Kind::Word ? lowered(in.peek().text) : "";
    if (in.acceptAny({"TRUE", "FALSE"})) {
        return WrittenValue{Form::Number, word == "true" ? "1" : "0"};
    }
    if (in.accept(".")) {
        return WrittenValue{Form::Number, sign + "0." + in.take().text};
    }
    if (in.peek().kind == Token::Kind::Number) {
        return WrittenValue{Form::Number, sign + in.take().text};
    }
    if (in.acceptAny({"b", "x"})) {
        if (in.peek().kind != Token::Kind::String) {
            return std::nullopt;
        }
        return WrittenValue{word == "x" ? Form::Hexadecimal : Form::Bits, in.take().text};
    }
    if (word.starts_with("0x") || word.starts_with("0b")) {
        return WrittenValue{word[1] == 'x' ? Form::Hexadecimal : Form::Bits,
                            in.take().text.substr(2)};
    }
    if (word == "n" || word.starts_with('_')) { // The name of a character set.
        in.take();
        if (in.peek().kind != Token::Kind::String) {
            return std::nullopt;
        }
    }
    if (in.peek().kind == Token::Kind::String) {
        return WrittenValue{Form::Text, sign + takeStrings(in)};
    }
    skipExpression(in);
    return std::nullopt;
}

std::optional<std::string> takeConstantText(SchemaText& in, const ColumnType& type) {
    const std::optional<WrittenValue> value = takeConstant(in);
    if (!value) {
        return std::nullopt;
    }
    const bool isHex = value->form == WrittenValue::Form::Hexadecimal;
    return isHex || value->form == WrittenValue::Form::Bits ? textOfBits(value->text, isHex, type)
                                                            : value->text;
}

/// A constant or the present time, perhaps in brackets.
Result<WrittenValue> readWrittenValue(SchemaText& in) {
    const bool isBracketed = in.accept("(");
    std::optional<WrittenValue> value;
    if (in.accept("NULL")) {
        value.emplace();
    } else if (in.acceptAny({"CURRENT_TIMESTAMP", "NOW", "LOCALTIME", "LOCALTIMESTAMP"})) {
        value = {WrittenValue::Form::Now, ""};
        if (in.accept("(") && !in.accept(")")) {
            value->text = in.take().text;
            FB_TRY(in.expect(")"));
        }
    } else {
        value = takeConstant(in);
    }
    if (!value || (isBracketed && !in.accept(")"))) {
        return invalid(ErrorKind::NotSupported, "computed defaults but CURRENT_TIMESTAMP");
    }
    return *value;
}

class ColumnReader {
public:
    explicit ColumnReader(SchemaText& in) : in_(in) {}

    Result<ColumnDefinition> read() {
        column_.name = FB_TRY(in_.identifier("a column name"));
        draft_.line = in_.line();
        const std::string place = fmt::format("column '{}'", column_.name);
        if (in_.accept("SERIAL")) {
            column_.type = {TypeKind::Integer, 8, 0, true};
            makeSerial();
        } else {
            FB_TRY(within(place, readColumnType(in_, draft_)));
        }
        while (!in_.atDefinitionEnd() && !in_.atAny({"FIRST", "AFTER", "PARTITION", "REMOVE"})) {
            if (!in_.isForServer() || !FB_TRY(within(place, acceptServersAttribute()))) {
                FB_TRY(within(place, readAttribute()));
            }
        }
        return std::move(definition_);
    }

private:
    void lose(std::string what, std::string instead = "it is left out") {
        draft_.losses.push_back({in_.line(), std::move(what), std::move(instead)});
    }

    void makeSerial() {
        column_.nullable = false;
        column_.autoIncrement = true;
        definition_.isUnique = true;
    }

    /// MariaDB shows a JSON column as a LONGTEXT with this check.
    void readCheck() {
        const bool isJson = in_.at("json_valid", 1) && column_.type.kind == TypeKind::Text &&
                            column_.type.length == 0xffffffff;
        column_.type.isJson = column_.type.isJson || isJson;
        in_.skipTerm();
        if (!isJson) {
            lose("the CHECK");
        }
    }

    bool acceptKeyAttribute() {
        if (in_.acceptPhrase({"PRIMARY", "KEY"}) || in_.accept("KEY")) {
            definition_.isPrimary = true;
            column_.nullable = column_.nullable && !in_.isForServer();
        } else if (in_.accept("UNIQUE")) {
            in_.accept("KEY");
            definition_.isUnique = true;
        } else if (in_.acceptPhrase({"SERIAL", "DEFAULT", "VALUE"})) {
            makeSerial();
        } else if (in_.accept("AUTO_INCREMENT")) {
            column_.autoIncrement = true;
            column_.nullable = false;
        } else {
            return false;
        }
        return true;
    }

    bool acceptLostAttribute() {
        if (in_.accept("CHECK")) {
            readCheck();
        } else if (in_.acceptPhrase({"ON", "UPDATE"})) {
            skipExpression(in_);
            lose("the ON UPDATE");
        } else if (in_.accept("AS")) {
            in_.accept("ROW"); // START or END follows.
            in_.skipTerm();
            lose("the formula", "it becomes a plain column");
        } else if (in_.accept("COMPRESSED")) {
            if (in_.at("=")) {
                in_.skipValue();
            }
            if (!in_.notices().isStrict()) {
                lose("the compression");
            }
        } else {
            return false;
        }
        return true;
    }

    bool acceptIdleAttribute() {
        if (in_.acceptAny({"COMMENT", "COLUMN_FORMAT", "STORAGE", "SRID", "REF_SYSTEM_ID",
                           "ENGINE_ATTRIBUTE", "SECONDARY_ENGINE_ATTRIBUTE"})) {
            in_.skipValue();
            return true;
        }
        if (in_.accept("CONSTRAINT")) {
            if (!in_.atAny({"CHECK", "REFERENCES", "PRIMARY", "UNIQUE"})) {
                in_.take();
            }
            return true;
        }
        return in_.acceptPhrase({"NOT", "ENFORCED"}) || in_.acceptPhrase({"NOT", "SECONDARY"}) ||
               in_.acceptPhrase({"WITH", "SYSTEM", "VERSIONING"}) ||
               in_.acceptPhrase({"WITHOUT", "SYSTEM", "VERSIONING"}) ||
               in_.acceptAny({"NULL", "SIGNED", "BINARY", "ASCII", "UNICODE", "GENERATED", "ALWAYS",
                              "VIRTUAL", "STORED", "PERSISTENT", "VISIBLE", "INVISIBLE",
                              "ENFORCED"});
    }

    /// Those that a script's table does without, and that a server must keep or refuse.
    Result<bool> acceptServersAttribute() {
        const bool isUnsigned = in_.at("UNSIGNED");
        if (in_.acceptPhrase({"ON", "UPDATE"})) {
            draft_.writtenOnUpdate = FB_TRY(readWrittenValue(in_));
        } else if (in_.accept("COMMENT")) {
            if (in_.peek().kind != Token::Kind::String) {
                return in_.unexpected("a comment in quotes");
            }
            draft_.traits.comment = in_.take().text;
        } else if (in_.accept("NULL")) {
            column_.nullable = !column_.autoIncrement;
        } else if (in_.accept("BINARY")) {
            in_.server()->collations.emplace_back("utf8mb4_bin");
        } else if (in_.atAny({"ASCII", "UNICODE"})) {
            in_.server()->characterSets.emplace_back(in_.at("ASCII") ? "latin1" : "ucs2");
            in_.take();
        } else if (isUnsigned && (!column_.type.isNumber() ||
                                  draft_.traits.meaning == ColumnTraits::Meaning::Time)) {
            return in_.unexpected("an attribute that the type can have");
        } else if (in_.atAny({"ZEROFILL", "INVISIBLE"}) || (isUnsigned && column_.type.isReal())) {
            lose(isUnsigned ? "UNSIGNED on a FLOAT or a DOUBLE" : in_.peek().text);
            in_.take();
        } else if (in_.acceptPhrase({"WITH", "SYSTEM", "VERSIONING"})) {
            lose("the versioning");
        } else {
            return false;
        }
        return true;
    }

    Status readAttribute() {
        if (acceptKeyAttribute() || acceptLostAttribute() || acceptIdleAttribute()) {
            return {};
        }
        if (in_.acceptAny({"UNSIGNED", "ZEROFILL"})) {
            column_.type.isUnsigned = column_.type.isNumber() && !column_.type.isReal();
        } else if (in_.accept("NOT")) {
            column_.nullable = false;
            return in_.expect("NULL");
        } else if (in_.accept("DEFAULT")) {
            return readColumnDefault(in_, draft_);
        } else if (in_.at("REFERENCES")) {
            definition_.isForeign = true;
            return skipReference(in_);
        } else if (const auto isBinary = in_.accept("BYTE") ? true : acceptCharacterSet(in_)) {
            draft_.hasOwnCharacterSet = true;
            if (*isBinary && !in_.notices().isStrict()) {
                draft_.makeBinary();
            }
        } else {
            return in_.unexpected("',', ')' or a column attribute");
        }
        return {};
    }

    SchemaText& in_;
    ColumnDefinition definition_;
    ColumnDraft& draft_ = definition_.draft;
    Column& column_ = draft_.column;
};

} // namespace

Result<ColumnDefinition> readColumn(SchemaText& in) {
    return ColumnReader(in).read();
}

Status readColumnDefault(SchemaText& in, ColumnDraft& draft) {
    const ColumnType& type = draft.column.type;
    draft.column.defaultValue = Null();
    draft.lostDefault.reset();
    if (in.atDefinitionEnd()) {
        return in.unexpected("the default");
    }
    if (in.isForServer()) {
        draft.writtenDefault = FB_TRY(readWrittenValue(in));
        return {};
    }
    if (in.accept("NULL")) {
        return {};
    }
    const std::optional<std::string> text = takeConstantText(in, type);
    if (!text) {
        draft.lostDefault = {in.line(), "the computed default"};
    } else if (type.isMoment() && (text->starts_with("0000-00-00") || text == "0")) {
        draft.lostDefault = {in.line(), "the zero date as default"};
    } else if (type.isBinary() && utf8Length(*text) != text->size() && !in.notices().isStrict()) {
        draft.lostDefault = {in.line(), "the binary default"}; // A profile is UTF-8.
    } else if (Result<Value> value = parseValue(type, *text); value || in.notices().isStrict()) {
        draft.column.defaultValue = FB_TRY(withKind(ErrorKind::BadDefault, std::move(value)));
    } else { // A server would round it, or take it in a lax SQL mode.
        draft.lostDefault = {in.line(), "the inexact or invalid default"};
    }
    return {};
}

Status skipReference(SchemaText& in) {
    FB_TRY(in.expect("REFERENCES"));
    FB_TRY(in.tableName());
    if (in.at("(")) {
        in.skipTerm();
    }
    while (in.accept("MATCH") || in.acceptPhrase({"ON", "DELETE"}) ||
           in.acceptPhrase({"ON", "UPDATE"})) {
        in.acceptAny({"SET", "NO"});
        in.take();
    }
    return {};
}

std::optional<bool> acceptCharacterSet(SchemaText& in) {
    const bool isCollation = in.at("COLLATE");
    if (!in.acceptAny({"CHARSET", "COLLATE"}) && !in.acceptPhrase({"CHARACTER", "SET"}) &&
        !in.acceptPhrase({"CHAR", "SET"})) {
        return std::nullopt;
    }
    in.accept("=");
    const std::string name = lowered(in.take().text);
    if (ServerReading* server = in.server()) {
        (isCollation ? server->collations : server->characterSets).push_back(name);
    }
    return name == "binary";
}

} // namespace fernbench::schema
