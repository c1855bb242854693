// INSERT's rules for a value that goes into a column.
#include "engine/base/text.h"
#include "engine/mysql/values/characters.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/values/moment_reading.h"
#include "engine/mysql/values/numbers.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace fernbench::mysql {
namespace {

/// One value, which is not null, on its way into a column.
class Storing {
public:
    Storing(const Type& from, const Value& value, const Destination& destination,
            Diagnostics& diagnostics)
        : from_(from), value_(value), destination_(destination), column_(destination.column.type),
          diagnostics_(diagnostics) {}

    Int128 exact() {
        const Int128 units = column_.kind == schema::TypeKind::Integer ? integer() : decimal();
        const Int128 kept = std::clamp(units, column_.least(), column_.most());
        if (kept == units || column_.kind == schema::TypeKind::Decimal) {
            reportText();
        }
        if (kept != units) {
            diagnostics_.complain(outOfRange());
        }
        return kept;
    }

    double real() {
        double number = 0;
        if (from_.kind == Kind::Real) {
            number = std::get<double>(value_);
        } else if (const auto units = exactUnitsOf(from_, value_)) {
            number = realOf(*units, from_.scale);
        } else {
            number = readText().real();
        }
        const bool isFloat = column_.kind == schema::TypeKind::Float;
        const double most = isFloat ? FLT_MAX : DBL_MAX;
        const double kept = std::clamp(number, column_.isUnsigned ? 0 : -most, most);
        if (kept != number) {
            diagnostics_.complain(outOfRange());
        } else {
            reportText();
        }
        return (isFloat ? static_cast<float>(kept) : kept) + 0.0; // The sum turns -0 into 0.
    }

    std::optional<Int128> moment() {
        if (from_.kind == Kind::Time) {
            diagnostics_.fail(unsupported("a TIME where a date is needed"));
            return std::nullopt;
        }
        const Type& to = destination_.type;
        const auto reading = from_.isTemporal() ? MomentReading{.moment = momentOf(from_, value_)}
                                                : momentIn(from_, value_, to.kind);
        if (reading && reading->hasZeroPart()) {
            diagnostics_.fail(placed(zeroDateRefusal()));
            return std::nullopt;
        }
        const auto units = reading ? unitsOf(to, reading->moment) : std::nullopt;
        if (!units ||
            (column_.isTimestamp && (*units < column_.least() || *units > column_.most()))) {
            diagnostics_.fail(diagnostics_.isStrict() ? Failure(badMoment())
                                                      : placed(zeroDateRefusal()));
            return std::nullopt;
        }
        const Moment& time = reading->moment;
        if (reading->wasCut) {
            diagnostics_.complain(diagnostics_.isStrict() ? badMoment() : truncated());
        } else if (to.kind == Kind::Date && time.hour + time.minute + time.second != 0) {
            note();
        }
        return units;
    }

    Int128 time() {
        const auto reading = from_.isTemporal() ? MomentReading{.moment = momentOf(from_, value_)}
                                                : momentIn(from_, value_, Kind::Time);
        const auto units = reading ? unitsOf(destination_.type, reading->moment) : std::nullopt;
        if (!units || reading->wasCut) {
            diagnostics_.complain(diagnostics_.isStrict()
                                      ? incorrect(Errno::BadValue, "time", textOf(from_, value_))
                                      : truncated());
        } else if (reading->moment.day != 0) {
            note();
        }
        return units.value_or(0);
    }

    /// Two digits stand for a year from 1970 to 2069.
    Int128 year() {
        if (from_.isTemporal()) {
            diagnostics_.fail(unsupported("a date or a time where a YEAR is needed"));
            return 0;
        }
        const Int128 given = from_.kind == Kind::Real ? wholePart() : integer();
        reportText();
        const bool isZero = given == 0 && (!text_ || !text_->hasDigits() ||
                                           std::get<std::string>(value_).size() == 4);
        const Int128 full = given >= 0 && given < 100 ? given + (given < 70 ? 2000 : 1900) : given;
        if (full < 1901 || full > 2155) {
            diagnostics_.fail(diagnostics_.isStrict() ? Failure(outOfRange())
                                                      : placed(zeroDateRefusal()));
        } else if (isZero) {
            diagnostics_.fail(placed(zeroDateRefusal()));
        }
        return full;
    }

    std::optional<Int128> choice() {
        const Int128 place = from_.isNumber() ? wholePart() : placeOfName();
        if (place >= 1 && place <= column_.most()) {
            return place;
        }
        diagnostics_.fail(diagnostics_.isStrict()
                              ? Failure(truncated())
                              : placed(unsupported(
                                    "a value that is none of an ENUM's, in the same letter case")));
        return std::nullopt;
    }

    void string(std::string& text) {
        appendText(text, from_.isNumber() ? writtenType() : from_, value_);
        if (from_.kind == Kind::Binary && !column_.isBinary()) {
            if (const std::string bad = mendUtf8(text); !bad.empty()) {
                diagnostics_.complain(incorrect(Errno::BadValueForColumn, "string", bad));
            }
        }
        if (column_.kind == schema::TypeKind::Char && text.ends_with(' ')) {
            text.erase(text.find_last_not_of(' ') + 1);
        }
        if (text.size() > column_.length) {
            shorten(text);
        } else if (column_.kind == schema::TypeKind::Binary) {
            text.resize(column_.length, '\0');
        }
        if (column_.isJson &&
            (text.find('\0') != std::string::npos || !nlohmann::json::accept(text))) {
            diagnostics_.fail(errorOf(Errno::ConstraintFailed,
                                      "Invalid JSON text: '{}' for column '{}' at row {}",
                                      excerpt(text), name(), destination_.rowNumber));
        }
    }

private:
    Failure placed(Failure refusal) const {
        refusal.value().message += fmt::format(" (column '{}' at row {})", destination_.column.name,
                                               destination_.rowNumber);
        return refusal;
    }

    const std::string& name() const { return destination_.column.name; }

    Error about(Errno number, std::string_view what) const {
        return errorOf(number, "{} for column '{}' at row {}", what, name(),
                       destination_.rowNumber);
    }
    Error outOfRange() const { return about(Errno::OutOfRange, "Out of range value"); }
    Error truncated() const { return about(Errno::DataTruncated, "Data truncated"); }
    Error incorrect(Errno number, std::string_view typeName, std::string_view text) const {
        return about(number, fmt::format("Incorrect {} value: '{}'", typeName, excerpt(text)));
    }
    Error badMoment() const {
        return incorrect(Errno::BadValue,
                         column_.kind == schema::TypeKind::Date ? "date" : "datetime",
                         textOf(from_, value_));
    }
    void note() { diagnostics_.warn(truncated(), Warning::Level::Note); }

    const NumberText& readText() { return text_.emplace(std::get<std::string>(value_)); }

    /// Of the text that a number was read from, if there was one.
    void reportText() {
        if (!text_) {
            return;
        }
        if (!text_->hasDigits()) {
            const bool isInteger = column_.kind == schema::TypeKind::Integer;
            diagnostics_.complain(
                incorrect(Errno::BadValueForColumn,
                          isInteger ? "integer" : (column_.isReal() ? "double" : "decimal"),
                          std::get<std::string>(value_)));
        } else if (text_->hasRest()) {
            diagnostics_.complain(truncated());
        } else if (text_->hasTrailingSpace()) {
            note();
        }
    }

    Int128 integer() {
        if (from_.kind == Kind::Real) {
            return static_cast<Int128>(
                std::clamp(std::rint(std::get<double>(value_)), -1e20, 1e20));
        }
        const auto units = exactUnitsOf(from_, value_);
        if (!units) {
            return readText().rounded(0);
        }
        if (from_.kind != Kind::Decimal) {
            return quotientOf(*units, powersOfTen[from_.scale]);
        }
        return column_.isUnsigned && *units < 0 ? -1 : *rescaled(*units, from_.scale, 0);
    }

    Int128 decimal() {
        const unsigned scale = column_.scale;
        const auto units = exactUnitsOf(from_, value_);
        if (!units) {
            return from_.kind == Kind::Real ? decimalIn(NumberText(textOf(realType, value_)))
                                            : decimalIn(readText());
        }
        const auto kept = rescaled(*units, from_.scale, scale);
        if (!kept || (column_.isUnsigned && *units < 0)) {
            return *units < 0 ? -decimalLimit : decimalLimit;
        }
        return noteRounding(*kept,
                            from_.scale > scale && rescaled(*kept, scale, from_.scale) != units);
    }

    Int128 decimalIn(const NumberText& number) {
        const bool isExact = number.cut(column_.scale).isExact;
        return column_.isUnsigned && number.isNegative() && !isExact
                   ? -decimalLimit
                   : noteRounding(number.rounded(column_.scale), !isExact);
    }

    Int128 noteRounding(Int128 units, bool wasRounded) {
        if (wasRounded && units >= column_.least() && units <= column_.most()) {
            note();
        }
        return units;
    }

    Int128 wholePart() const {
        return from_.kind == Kind::Real
                   ? static_cast<Int128>(std::clamp(std::get<double>(value_), -1e6, 1e6))
                   : quotientOf(std::get<Int128>(value_), powersOfTen[from_.scale]);
    }

    /// A name that is none of the choices may be the number of one.
    Int128 placeOfName() const {
        std::string text = textOf(from_, value_);
        text.erase(text.find_last_not_of(' ') + 1);
        const auto found = std::ranges::find(column_.choices, text);
        if (found != column_.choices.end()) {
            return found - column_.choices.begin() + 1;
        }
        const NumberText number(text, true);
        return text.size() < 6 && !number.hasRest() ? number.cut(0).units : 0;
    }

    /// A number is written with all the digits that it holds.
    Type writtenType() const {
        Type type = from_;
        if (type.kind == Kind::Real && !column_.isLarge()) {
            return realType;
        }
        if (type.shownScale < type.scale) {
            type.shownScale = std::get<Int128>(value_) == 0 ? 0 : type.scale;
        }
        return type;
    }

    void shorten(std::string& text) {
        const std::size_t length = column_.length;
        const std::size_t kept =
            column_.isBinary()
                ? length
                : firstCharacters(text, length, column_.isLarge() ? length : text.size()).size();
        if (kept == text.size()) {
            return;
        }
        if (from_.kind == Kind::Real) {
            diagnostics_.fail(
                unsupported("a DOUBLE that must be rounded to fit column '{}'", name()));
        } else if (!column_.isBinary() && text.find_first_not_of(' ', kept) == std::string::npos) {
            note();
        } else {
            diagnostics_.complain(
                diagnostics_.isStrict() ? about(Errno::DataTooLong, "Data too long") : truncated());
        }
        text.resize(kept);
        if (column_.kind == schema::TypeKind::Char) {
            text.erase(text.find_last_not_of(' ') + 1);
        }
    }

    const Type& from_;
    const Value& value_;
    const Destination& destination_;
    const schema::ColumnType& column_;
    Diagnostics& diagnostics_;
    std::optional<NumberText> text_;
};

bool fitsInteger(Int128 number, const schema::ColumnType& column) {
    const Int128 span = Int128{1} << 8 * column.length;
    const Int128 shifted = column.isUnsigned ? number : number + (span >> 1);
    return shifted >= 0 && shifted < span;
}

} // namespace

void store(const Type& from, const Value& value, const Destination& destination, Value& out,
           Diagnostics& diagnostics) {
    const Kind kind = destination.type.kind;
    const auto* number = std::get_if<Int128>(&value);
    if (number != nullptr && kind == Kind::Integer && from.kind == kind &&
        !destination.type.isYear() && fitsInteger(*number, destination.column.type)) {
        out = *number;
        return;
    }
    if (isNull(value)) {
        out = schema::Null();
        return;
    }
    Storing storing(from, value, destination, diagnostics);
    if (destination.type.isString()) {
        storing.string(emptyTextIn(out));
    } else if (destination.type.isYear()) {
        out = storing.year();
    } else if (kind == Kind::Time) {
        out = storing.time();
    } else if (destination.type.isExact()) {
        out = storing.exact();
    } else if (kind == Kind::Real) {
        out = storing.real();
    } else if (const auto units = kind == Kind::Enum ? storing.choice() : storing.moment()) {
        out = *units;
    } else {
        out = schema::Null();
    }
}

Result<Value> implicitDefault(const schema::Column& column, const Type& type) {
    if ((type.isTemporal() && type.kind != Kind::Time) || type.isYear()) {
        return zeroDateRefusal();
    }
    if (column.type.isJson) {
        return refuse(Errno::ConstraintFailed, "Column '{}' needs a JSON text", column.name);
    }
    if (type.isString()) {
        const bool isPadded = column.type.kind == schema::TypeKind::Binary;
        return Value(std::string(isPadded ? column.type.length : 0, '\0'));
    }
    return type.kind == Kind::Real ? Value(0.0) : Value(Int128{type.kind == Kind::Enum ? 1 : 0});
}

} // namespace fernbench::mysql
