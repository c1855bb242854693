#include "engine/mysql/wire/fields.h"

#include "engine/mysql/values/calendar.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/wire/characters.h"
#include "engine/mysql/wire/protocol.h"

namespace fernbench::mysql::wire {
namespace {

namespace flag {
constexpr std::uint16_t notNull = 1 << 0;
constexpr std::uint16_t primaryKey = 1 << 1;
constexpr std::uint16_t blob = 1 << 4;
constexpr std::uint16_t isUnsigned = 1 << 5;
constexpr std::uint16_t zeroFill = 1 << 6;
constexpr std::uint16_t binary = 1 << 7;
constexpr std::uint16_t isEnum = 1 << 8;
constexpr std::uint16_t autoIncrement = 1 << 9;
constexpr std::uint16_t timestamp = 1 << 10;
} // namespace flag

/// The decimals of a number that has as many as it needs.
constexpr std::uint8_t anyDecimals = 31;
/// What is said of a string whose length is not known.
constexpr std::uint64_t usualStringLength = 65535;
constexpr std::uint64_t utf8CharacterBytes = 4;

struct Field {
    FieldType type = FieldType::Null;
    std::uint64_t length = 0; ///< Of its longest text, in characters.
    std::uint16_t flags = 0;
    std::uint8_t decimals = 0;
};

const schema::ColumnType* columnOfKind(const Type& type, schema::TypeKind kind) {
    return type.column != nullptr && type.column->kind == kind ? type.column : nullptr;
}

std::uint32_t integerBytes(const Type& type) {
    const schema::ColumnType* column = columnOfKind(type, schema::TypeKind::Integer);
    return type.isYear() ? 2 : (column != nullptr ? column->length : 8);
}

Field integerField(const Type& type) {
    const std::uint64_t sign = type.isUnsigned ? 0 : 1;
    switch (integerBytes(type)) {
    case 1:
        return {FieldType::Tiny, 3 + sign};
    case 2:
        return {FieldType::Short, 5 + sign};
    case 3:
        return {FieldType::Medium, 8 + sign};
    case 4:
        return {FieldType::Long, 10 + sign};
    default:
        return {FieldType::LongLong, 20};
    }
}

Field stringField(const Type& type) {
    Field field{FieldType::VarString, type.length != 0 ? type.length : usualStringLength};
    if (type.column != nullptr && type.column->isLarge()) {
        field = {FieldType::Blob, type.column->length, flag::blob};
    } else if (columnOfKind(type, schema::TypeKind::Char) != nullptr ||
               columnOfKind(type, schema::TypeKind::Binary) != nullptr) {
        field.type = FieldType::String;
    }
    field.flags |= type.kind == Kind::Binary ? flag::binary : 0;
    return field;
}

Field enumField(const Type& type) {
    Field field{FieldType::String, 0, flag::isEnum};
    for (const std::string& choice : type.column->choices) {
        field.length = std::max<std::uint64_t>(field.length, choice.size());
    }
    return field;
}

Field fieldOf(const Type& type) {
    const std::uint8_t decimals = type.shownScale;
    const std::uint64_t point = decimals > 0 ? 1 : 0;
    switch (type.kind) {
    case Kind::Null:
        return {FieldType::Null, 0, flag::binary};
    case Kind::Integer:
        return type.isYear() ? Field{FieldType::Year, 4, flag::zeroFill} : integerField(type);
    case Kind::Decimal:
        return {FieldType::Decimal,
                (type.length != 0 ? type.length : schema::decimalDigitLimit) + point +
                    (type.isUnsigned ? 0 : 1),
                0, decimals};
    case Kind::Real:
        return {type.isFloat ? FieldType::Float : FieldType::Double, type.isFloat ? 12U : 22U, 0,
                type.hasFixedDecimals ? decimals : anyDecimals};
    case Kind::Date:
        return {FieldType::Date, 10, flag::binary};
    case Kind::DateTime:
        return type.column != nullptr && type.column->isTimestamp
                   ? Field{FieldType::Timestamp, 19 + point + decimals,
                           flag::binary | flag::timestamp, decimals}
                   : Field{FieldType::DateTime, 19 + point + decimals, flag::binary, decimals};
    case Kind::Time:
        return {FieldType::Time, 10 + point + decimals, flag::binary, decimals};
    case Kind::Enum:
        return enumField(type);
    case Kind::Text:
    case Kind::Binary:
        break;
    }
    return stringField(type);
}

std::uint16_t flagsOf(const ResultColumn& column) {
    return (column.isNullable ? 0 : flag::notNull) |
           (column.isInPrimaryKey ? flag::primaryKey : 0) |
           (column.isAutoIncrement ? flag::autoIncrement : 0) |
           (column.type.isNumber() && column.type.isUnsigned ? flag::isUnsigned : 0);
}

void appendCountedText(std::string& out, std::string_view text, CharacterSet characters) {
    if (characters == CharacterSet::Utf8) {
        appendCounted(out, text);
    } else {
        appendCountedBy(out, [&] { appendEncoded(out, characters, text); });
    }
}

void appendAsText(std::string& out, const Type& type, const Value& value, CharacterSet characters) {
    if (type.kind == Kind::Text) {
        appendCountedText(out, std::get<std::string>(value), characters);
    } else if (type.kind == Kind::Binary) {
        appendCounted(out, std::get<std::string>(value));
    } else if (type.kind == Kind::Enum && characters != CharacterSet::Utf8) {
        std::string choice;
        appendText(choice, type, value);
        appendCountedText(out, choice, characters);
    } else {
        appendCountedBy(out, [&] { appendText(out, type, value); });
    }
}

void appendMoment(std::string& out, const Type& type, const Value& value) {
    Moment moment = momentOf(type, value);
    if (type.shownScale < 6) {
        moment.microsecond -=
            moment.microsecond % static_cast<int>(schema::powerOfTen(6 - type.shownScale));
    }
    appendCountedBy(out, [&] {
        if (type.kind == Kind::Time) {
            out.push_back(moment.isNegative ? 1 : 0);
            appendFixed<std::uint32_t>(out, moment.hour / 24);
        } else {
            appendFixed<std::uint16_t>(out, moment.year);
            out.push_back(static_cast<char>(moment.month));
            out.push_back(static_cast<char>(moment.day));
        }
        if (type.kind != Kind::Date) {
            for (const int part : {moment.hour % 24, moment.minute, moment.second}) {
                out.push_back(static_cast<char>(part));
            }
        }
        if (moment.microsecond != 0) {
            appendFixed<std::uint32_t>(out, moment.microsecond);
        }
    });
}

void appendAsBinary(std::string& out, const Type& type, const Value& value,
                    CharacterSet characters) {
    if (type.kind == Kind::Integer) {
        out.append(reinterpret_cast<const char*>(&std::get<Int128>(value)),
                   std::bit_ceil(integerBytes(type)));
    } else if (type.kind == Kind::Real && type.isFloat) {
        appendFixed(out, static_cast<float>(std::get<double>(value)));
    } else if (type.kind == Kind::Real) {
        appendFixed(out, std::get<double>(value));
    } else if (type.isTemporal()) {
        appendMoment(out, type, value);
    } else {
        appendAsText(out, type, value, characters);
    }
}

} // namespace

void appendDefinition(std::string& out, const ResultColumn& column, CharacterSet characters) {
    appendCounted(out, "def");
    for (const std::string* name :
         {&column.database, &column.tableAlias, &column.table, &column.name, &column.column}) {
        appendCountedText(out, *name, characters);
    }
    const Field field = fieldOf(column.type);
    const bool isText = column.type.kind == Kind::Text || column.type.kind == Kind::Enum;
    const bool isUtf8 = isText && characters == CharacterSet::Utf8;
    appendCountedBy(out, [&] {
        appendFixed<std::uint16_t>(out, isUtf8 ? collation::utf8
                                               : (isText ? collation::latin1 : collation::binary));
        appendFixed<std::uint32_t>(
            out,
            std::min<std::uint64_t>(field.length * (isUtf8 ? utf8CharacterBytes : 1), UINT32_MAX));
        appendFixed(out, field.type);
        appendFixed<std::uint16_t>(out, field.flags | flagsOf(column));
        appendFixed(out, field.decimals);
        appendFixed<std::uint16_t>(out, 0);
    });
}

void appendTextRow(std::string& out, std::span<const ResultColumn> columns, RowView values,
                   CharacterSet characters) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (isNull(*values[i])) {
            out.push_back(nullMark);
        } else {
            appendAsText(out, columns[i].type, *values[i], characters);
        }
    }
}

void appendBinaryRow(std::string& out, std::span<const ResultColumn> columns, RowView values,
                     CharacterSet characters) {
    constexpr std::size_t unusedBits = 2;
    out.push_back(okMark);
    const std::size_t nulls = out.size();
    out.append((columns.size() + unusedBits + 7) / 8, 0);
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (isNull(*values[i])) {
            const std::size_t bit = i + unusedBits;
            out[nulls + bit / 8] |= static_cast<char>(1 << bit % 8);
        } else {
            appendAsBinary(out, columns[i].type, *values[i], characters);
        }
    }
}

} // namespace fernbench::mysql::wire
