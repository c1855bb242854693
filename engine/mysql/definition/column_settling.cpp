// A column's type, default and attributes, by a server's rules.
#include "engine/base/text.h"
#include "engine/mysql/definition/definer.h"
#include "engine/mysql/definition/settling.h"
#include "engine/mysql/values/conversion.h"
#include "engine/schema/decimal.h"

#include <algorithm>
#include <set>

namespace fernbench::mysql {
namespace {

using schema::TypeKind;
using schema::WrittenValue;

Status checkDigits(const schema::Column& column) {
    constexpr unsigned mysqlDigitLimit = 65;
    constexpr unsigned mariadbScaleLimit = 38;
    constexpr unsigned scaleLimit = 30;
    const schema::ColumnType& type = column.type;
    if (type.scale > mariadbScaleLimit) {
        return refuse(Errno::ScaleTooLarge, "Too big scale specified for '{}'. Maximum is {}",
                      column.name, scaleLimit);
    }
    if (type.length > mysqlDigitLimit) {
        return refuse(Errno::PrecisionTooLarge,
                      "Too big precision specified for '{}'. Maximum is {}", column.name,
                      schema::decimalDigitLimit);
    }
    if (type.scale > type.length) {
        return refuse(Errno::ScaleAbovePrecision, "For decimal(M,D), M must be >= D (column '{}')",
                      column.name);
    }
    if (type.length > schema::decimalDigitLimit || type.scale > scaleLimit) {
        return unsupported("a DECIMAL of more than {} digits or {} decimals, as in column '{}'",
                           schema::decimalDigitLimit, scaleLimit, column.name);
    }
    return {};
}

Status checkChoices(const schema::Column& column) {
    std::set<std::string_view> seen;
    for (const std::string& choice : column.type.choices) {
        if (!utf8Length(choice)) {
            return refuse(Errno::InvalidString, "A value of column '{}' is not valid UTF-8",
                          column.name);
        }
        if (!seen.insert(choice).second) {
            return refuse(Errno::DuplicateChoice, "Column '{}' has duplicated value '{}' in ENUM",
                          column.name, excerpt(choice));
        }
    }
    return column.type.isValid()
               ? Status()
               : unsupported("an ENUM of more than 65535 values, as in column '{}'", column.name);
}

Status checkColumnType(const schema::ColumnDraft& draft) {
    constexpr unsigned secondsScaleLimit = 6;
    const schema::Column& column = draft.column;
    const schema::ColumnType& type = column.type;
    const bool hasSeconds = type.kind == TypeKind::DateTime ||
                            draft.traits.meaning == schema::ColumnTraits::Meaning::Time;
    if (hasSeconds && type.scale > secondsScaleLimit) {
        return refuse(Errno::PrecisionTooLarge,
                      "Too big precision specified for '{}'. Maximum is {}", column.name,
                      secondsScaleLimit);
    }
    const bool isFixed = type.kind == TypeKind::Char || type.kind == TypeKind::Binary;
    if (const std::uint32_t most = isFixed ? 255 : 65535;
        type.isString() && !type.isLarge() && type.length > most) {
        return refuse(Errno::ColumnTooLong,
                      "Column length too big for column '{}' (max = {}); use BLOB or TEXT instead",
                      column.name, most);
    }
    if (column.autoIncrement && type.isReal()) {
        return unsupported("AUTO_INCREMENT on a FLOAT or a DOUBLE, as in column '{}'", column.name);
    }
    if (column.autoIncrement && (type.kind != TypeKind::Integer ||
                                 draft.traits.meaning != schema::ColumnTraits::Meaning::Own)) {
        return refuse(Errno::BadColumnSpecifier, "Incorrect column specifier for column '{}'",
                      column.name);
    }
    FB_TRY(type.kind == TypeKind::Decimal ? checkDigits(column) : Status());
    return type.kind == TypeKind::Enum ? checkChoices(column) : Status();
}

/// Empty if one is no digit. The first byte may have fewer of them.
std::optional<std::string> bytesOfDigits(std::string_view digits, bool isHexadecimal) {
    const std::size_t perByte = isHexadecimal ? 2 : 8;
    std::string bytes;
    while (!digits.empty()) {
        const char* end = digits.data() + (digits.size() - 1) % perByte + 1;
        unsigned char byte = 0;
        if (std::from_chars(digits.data(), end, byte, isHexadecimal ? 16 : 2).ptr != end) {
            return std::nullopt;
        }
        bytes.push_back(static_cast<char>(byte));
        digits.remove_prefix(static_cast<std::size_t>(end - digits.data()));
    }
    return bytes;
}

std::optional<Typed> typedDefault(const WrittenValue& written, const schema::ColumnType& column) {
    const std::string& text = written.text;
    if (written.form == WrittenValue::Form::Text) {
        return Typed{utf8Length(text) ? textType : binaryType, text};
    }
    if (written.form != WrittenValue::Form::Number) {
        const auto bytes = bytesOfDigits(text, written.form == WrittenValue::Form::Hexadecimal);
        return bytes ? std::optional(Typed{{.kind = Kind::Binary, .isHexadecimal = true}, *bytes})
                     : std::nullopt;
    }
    const auto exact =
        text.find_first_of("eE") == std::string::npos ? schema::Decimal::read(text) : std::nullopt;
    if (column.kind == TypeKind::Enum) { // Only an INSERT takes the place of a value.
        return std::nullopt;
    }
    if (exact) {
        const std::size_t point = std::min(text.find('.'), text.size() - 1);
        const auto decimals = static_cast<int>(text.size() - 1 - point);
        return column.isString()
                   ? Typed{textType, exact->text(decimals)}
                   : Typed{scaledType(Kind::Decimal, static_cast<unsigned>(exact->scale)),
                           exact->units};
    }
    const auto real = numberIn<double>(text);
    return real ? std::optional(Typed{realType, *real}) : std::nullopt;
}

/// Whether the present time with these decimals fills the column.
bool fillsSeconds(const WrittenValue& now, const schema::ColumnType& type) {
    return type.kind == TypeKind::DateTime &&
           (now.text.empty() || numberIn<unsigned>(now.text) >= type.scale);
}

Status settleDefault(schema::ColumnDraft& draft, const WrittenValue& written) {
    schema::Column& column = draft.column;
    const auto refusal = [&] {
        return refuse(Errno::InvalidDefault, "Invalid default value for '{}'", column.name);
    };
    draft.traits.defaultsToNow = written.form == WrittenValue::Form::Now;
    if (written.form == WrittenValue::Form::NullWord) {
        return column.nullable || column.autoIncrement ? Status() : refusal();
    }
    if (column.autoIncrement) {
        return refusal();
    }
    if (draft.traits.defaultsToNow) {
        return fillsSeconds(written, column.type)
                   ? Status()
                   : unsupported("CURRENT_TIMESTAMP as the default of column '{}', which is no "
                                 "DATETIME or TIMESTAMP with those decimals",
                                 column.name);
    }
    const std::optional<Typed> typed = typedDefault(written, column.type);
    if (!typed) {
        return refusal();
    }
    Diagnostics diagnostics;
    diagnostics.begin(true);
    const Type type = describeColumn(column, draft.traits).type;
    Value value;
    store(typed->type, typed->value, {column, type}, value, diagnostics);
    if (const Status stored = diagnostics.status(); !stored) {
        return numberOf(stored.error()) == Errno::NotSupported ? stored : refusal();
    }
    column.defaultValue = std::move(value);
    return {};
}

} // namespace

Status settleColumn(schema::ColumnDraft& draft) {
    constexpr std::size_t commentLimit = 1024;
    const std::string& name = draft.column.name;
    FB_TRY(checkName("a column", name, Errno::BadColumnName));
    if (!draft.losses.empty()) {
        const std::string& what = draft.losses.front().what;
        return unsupported("{}, as in column '{}'",
                           what == "the formula" ? "generated columns" : what, name);
    }
    FB_TRY(checkColumnType(draft));
    FB_TRY(checkComment(draft.traits.comment, commentLimit, Errno::ColumnCommentTooLong));
    FB_TRY(draft.writtenDefault ? settleDefault(draft, *draft.writtenDefault) : Status());
    if (const std::optional<WrittenValue>& written = draft.writtenOnUpdate) {
        if (written->form != WrittenValue::Form::Now) {
            return invalid(ErrorKind::Syntax, "ON UPDATE needs CURRENT_TIMESTAMP");
        }
        if (!fillsSeconds(*written, draft.column.type)) {
            return refuse(Errno::BadOnUpdate, "Invalid ON UPDATE clause for '{}' column", name);
        }
        draft.traits.updatesToNow = true;
    }
    return {};
}

} // namespace fernbench::mysql
