#include "engine/mysql/values/conversion.h"

#include "engine/base/text.h"
#include "engine/mysql/values/characters.h"
#include "engine/mysql/values/moment_reading.h"
#include "engine/mysql/values/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace fernbench::mysql {
namespace {

Error truncatedValue(std::string_view typeName, std::string_view text) {
    return errorOf(Errno::BadValue, "Truncated incorrect {} value: '{}'", typeName, excerpt(text));
}

NumberText checkedNumber(std::string_view text, std::string_view typeName,
                         Diagnostics& diagnostics) {
    const NumberText number(text, typeName == "INTEGER");
    if (!number.hasDigits() || number.hasRest()) {
        diagnostics.complain(truncatedValue(typeName, text));
    } else if (number.hasTrailingSpace()) {
        diagnostics.warn(truncatedValue(typeName, text), Warning::Level::Note);
    }
    return number;
}

double toReal(const Type& from, const Value& value, Diagnostics& diagnostics) {
    if (from.kind == Kind::Real) {
        return std::get<double>(value);
    }
    if (const auto units = exactUnitsOf(from, value)) {
        return realOf(*units, from.scale);
    }
    const auto& text = std::get<std::string>(value);
    const double real = checkedNumber(text, "DOUBLE", diagnostics).real();
    if (std::isinf(real)) {
        diagnostics.complain(truncatedValue("DOUBLE", text));
    }
    return std::clamp(real, -DBL_MAX, DBL_MAX);
}

Int128 toInteger(const Type& from, const Value& value, bool isUnsigned, Diagnostics& diagnostics) {
    Int128 number = 0;
    if (from.kind == Kind::Real) {
        number = static_cast<Int128>(std::clamp(std::rint(std::get<double>(value)), -1e20, 1e20));
        return std::clamp(number, leastInteger(isUnsigned), mostInteger(isUnsigned));
    }
    if (const auto units = exactUnitsOf(from, value)) {
        if (from.isHexadecimal) {
            return *units;
        }
        number = from.isTemporal() ? quotientOf(*units, powersOfTen[from.scale])
                                   : *rescaled(*units, from.scale, 0);
        const Int128 kept = std::clamp(number, leastInteger(isUnsigned), mostInteger(isUnsigned));
        if (kept != number) {
            diagnostics.complain(
                errorOf(Errno::ConversionOverflow,
                        "Got overflow when converting '{}' to {}INT. Value truncated",
                        textOf(from, value), isUnsigned ? "UNSIGNED " : ""));
        }
        return kept;
    }
    const auto& text = std::get<std::string>(value);
    number = checkedNumber(text, "INTEGER", diagnostics).cut(0).units;
    const Int128 kept = std::clamp(number, leastInteger(false), mostInteger(true));
    if (kept != number) {
        diagnostics.complain(truncatedValue("INTEGER", text));
    }
    return kept;
}

Failure timeAsDateRefusal() {
    return unsupported("a TIME where a date is needed");
}

void toTemporal(const Type& from, const Value& value, const Type& to, Value& out,
                Diagnostics& diagnostics) {
    out = Value();
    if (from.kind == Kind::Time && to.kind != Kind::Time) {
        diagnostics.fail(timeAsDateRefusal());
        return;
    }
    if (from.isYear()) {
        diagnostics.fail(unsupported("a YEAR where a date or a time is needed"));
        return;
    }
    if (from.isTemporal()) {
        if (const auto units = unitsOf(to, momentOf(from, value))) {
            out = *units;
        }
        return;
    }
    const std::string_view name = to.kind == Kind::Time ? "time" : "datetime";
    const auto reading = momentIn(from, value, to.kind);
    if (reading && to.kind != Kind::Time && reading->hasZeroPart()) {
        diagnostics.fail(zeroDateRefusal());
    } else if (const auto units = reading ? unitsOf(to, reading->moment) : std::nullopt) {
        if (reading->wasCut) {
            diagnostics.complain(truncatedValue(name, textOf(from, value)));
        }
        out = *units;
    } else {
        diagnostics.complain(errorOf(Errno::BadValue, "Incorrect {} value: '{}'", name,
                                     excerpt(textOf(from, value))));
    }
}

void toString(const Type& from, const Value& value, const Type& to, Value& out,
              Diagnostics& diagnostics) {
    std::string& text = emptyTextIn(out);
    appendText(text, from, value);
    if (from.kind == Kind::Binary && to.kind == Kind::Text) {
        if (const std::string bad = mendUtf8(text); !bad.empty()) {
            diagnostics.complain(
                errorOf(Errno::InvalidString, "Invalid utf8mb4 character string: '{}'", bad));
        }
    }
}

Place placeOfUnits(Int128 units, Int128 unitsPerStep) {
    const Int128 floor = floorQuotientOf(units, unitsPerStep);
    return {floor, floor * unitsPerStep == units};
}

Place placeAmongNumbers(const Type& from, const Value& value, unsigned scale,
                        Diagnostics& diagnostics) {
    if (const auto units = exactUnitsOf(from, value)) {
        return from.scale > scale ? placeOfUnits(*units, powersOfTen[from.scale - scale])
                                  : Place{roundedUnitsOf(from, value, scale, diagnostics)};
    }
    if (from.kind == Kind::Real) {
        const double real = std::clamp(
            std::get<double>(value) * static_cast<double>(powersOfTen[scale]), -1e38, 1e38);
        return {static_cast<Int128>(std::floor(real)), std::floor(real) == real};
    }
    const NumberText number = checkedNumber(std::get<std::string>(value), "DECIMAL", diagnostics);
    const NumberText::Cut cut = number.cut(scale);
    return {cut.units - (number.isNegative() && !cut.isExact ? 1 : 0), cut.isExact};
}

/// MySQL reads 70 as 1970, and rounds a fraction, beside a YEAR in some places and not in others.
Place placeAmongYears(const Type& from, const Value& value, Diagnostics& diagnostics) {
    const Place place = placeAmongNumbers(from, value, 0, diagnostics);
    if (!place.isExact || (place.units >= (from.isString() ? 0 : 1) && place.units < 100)) {
        diagnostics.fail(unsupported("comparing a YEAR with '{}'; write the year's four digits",
                                     excerpt(textOf(from, value))));
    }
    return place;
}

/// In microseconds. A day that its month does not have lies just before the next day that exists.
Place placeOfDate(Moment moment) {
    constexpr Type microseconds = scaledType(Kind::DateTime, 6);
    if (const auto units = unitsOf(microseconds, moment)) {
        return {*units};
    }
    Moment next{moment.year, moment.month, 1};
    if (moment.year == 0 || moment.month == 0) {
        next = {std::max(moment.year, 1), 1, 1};
    } else if (moment.day != 0) {
        ++next.month;
    }
    return {*unitsOf(microseconds, next) - 1, false};
}

Place placeAmongMoments(const Type& from, const Value& value, const Type& among,
                        Diagnostics& diagnostics) {
    const bool isTime = among.kind == Kind::Time;
    if (from.kind == Kind::Time && !isTime) {
        diagnostics.fail(timeAsDateRefusal());
        return {};
    }
    const auto reading = from.isTemporal() ? MomentReading{.moment = momentOf(from, value)}
                                           : momentIn(from, value, among.kind);
    if (!reading || reading->wasCut) {
        diagnostics.complain(truncatedValue(isTime ? "time" : "datetime", textOf(from, value)));
    }
    const Moment moment = reading ? reading->moment : Moment();
    const Place fine =
        isTime ? Place{*unitsOf(scaledType(Kind::Time, 6), moment)} : placeOfDate(moment);
    if (among.scale > 6) {
        return {fine.units * powersOfTen[among.scale - 6], fine.isExact};
    }
    const Place place =
        placeOfUnits(fine.units, powersOfTen[6 - among.scale] *
                                     (among.kind == Kind::Date ? schema::secondsPerDay : 1));
    return {place.units, place.isExact && fine.isExact};
}

int compareIgnoringCase(std::string_view a, std::string_view b) {
    const auto [x, y] = std::ranges::mismatch(a, b, {}, foldedCase, foldedCase);
    if (x == a.end() || y == b.end()) {
        return (x != a.end() ? 1 : 0) - (y != b.end() ? 1 : 0);
    }
    return static_cast<unsigned char>(foldedCase(*x)) - static_cast<unsigned char>(foldedCase(*y));
}

} // namespace

std::optional<Int128> exactUnitsOf(const Type& type, const Value& value) {
    if (type.isTemporal()) {
        const Moment moment = momentOf(type, value);
        const std::int64_t date = moment.year * 10000 + moment.month * 100 + moment.day;
        if (type.kind == Kind::Date) {
            return date;
        }
        const Int128 whole =
            date * 1'000'000 + moment.hour * 10000 + moment.minute * 100 + moment.second;
        const Int128 unit = powersOfTen[type.scale];
        const Int128 units = whole * unit + quotientOf(moment.microsecond * unit, 1'000'000);
        return moment.isNegative ? -units : units;
    }
    if (type.isHexadecimal) {
        const std::string_view bytes = std::get<std::string>(value);
        const std::size_t width = std::min<std::size_t>(bytes.size(), 8);
        return loadBigEndian(bytes.data() + bytes.size() - width, width);
    }
    const auto* units = std::get_if<Int128>(&value);
    return units != nullptr ? std::optional(*units) : std::nullopt;
}

Int128 roundedUnitsOf(const Type& from, const Value& value, unsigned scale,
                      Diagnostics& diagnostics) {
    if (const auto units = exactUnitsOf(from, value)) {
        return rescaled(*units, from.scale, scale)
            .value_or(*units < 0 ? -decimalLimit : decimalLimit);
    }
    if (from.kind == Kind::Real) {
        return NumberText(textOf(realType, value)).rounded(scale);
    }
    return checkedNumber(std::get<std::string>(value), "DECIMAL", diagnostics).rounded(scale);
}

bool holdsAlike(const Type& from, const Type& to) {
    if (from.kind == Kind::Null || from.kind == to.kind) {
        return from.kind == Kind::Null || from.scale == to.scale;
    }
    return (from.kind == Kind::Text && to.kind == Kind::Binary) ||
           (to.isExact() && to.scale == 0 &&
            (from.kind == Kind::Integer || from.kind == Kind::Enum));
}

void convert(const Type& from, const Value& value, const Type& to, Value& out,
             Diagnostics& diagnostics) {
    if (isNull(value) || holdsAlike(from, to)) {
        out = value;
    } else if (to.isComparand) {
        // The other side's last digit is zero, so an odd one lies between two of its values.
        const Place place = placeOf(from, value, to, diagnostics);
        out = place.units | (place.isExact ? 0 : 1);
    } else if (to.kind == Kind::Integer) {
        out = toInteger(from, value, to.isUnsigned, diagnostics);
    } else if (to.kind == Kind::Real) {
        out = toReal(from, value, diagnostics);
    } else if (to.isTemporal()) {
        toTemporal(from, value, to, out, diagnostics);
    } else if (to.isString()) {
        toString(from, value, to, out, diagnostics);
    } else if (to.kind != Kind::Decimal) {
        diagnostics.fail(unsupported("this conversion of '{}'", excerpt(textOf(from, value))));
        out = Value();
    } else if (const Int128 units = roundedUnitsOf(from, value, to.scale, diagnostics);
               fitsDecimal(units)) {
        out = units;
    } else {
        diagnostics.fail(longDecimalRefusal());
        out = Value();
    }
}

Place placeOf(const Type& from, const Value& value, const Type& among, Diagnostics& diagnostics) {
    if (among.kind == Kind::Enum) {
        const auto& choices = among.column->choices;
        const auto found = std::ranges::find(choices, bytesOf(from, value));
        return found == choices.end() ? Place{0, false} : Place{found - choices.begin() + 1};
    }
    if (among.isYear()) {
        return placeAmongYears(from, value, diagnostics);
    }
    return among.isTemporal() ? placeAmongMoments(from, value, among, diagnostics)
                              : placeAmongNumbers(from, value, among.scale, diagnostics);
}

int compare(const Type& type, const Value& left, const Value& right) {
    const auto order = [](auto a, auto b) { return (a > b ? 1 : 0) - (a < b ? 1 : 0); };
    if (const auto* units = std::get_if<Int128>(&left)) {
        return order(*units, std::get<Int128>(right));
    }
    if (const auto* text = std::get_if<std::string>(&left)) {
        return type.ignoresCase ? compareIgnoringCase(*text, std::get<std::string>(right))
                                : text->compare(std::get<std::string>(right));
    }
    return order(std::get<double>(left), std::get<double>(right));
}

} // namespace fernbench::mysql
