// Values as other types and as text, by MySQL's rules. What they cannot give exactly as MySQL would
// fails with error 1235.
#pragma once

#include "engine/mysql/values/diagnostics.h"
#include "engine/mysql/values/type.h"
#include "engine/schema/table_schema.h"

namespace fernbench::mysql {

/// As a result has it, with `shownScale` decimals. The value is not null.
void appendText(std::string& out, const Type& type, const Value& value);
std::string textOf(const Type& type, const Value& value);
/// Of a string or an Enum that is not null.
std::string_view bytesOf(const Type& type, const Value& value);

/// Makes `value` an empty text, in the memory that it has.
inline std::string& emptyTextIn(Value& value) {
    if (auto* text = std::get_if<std::string>(&value)) {
        text->clear();
        return *text;
    }
    return value.emplace<std::string>();
}

/// As a number in units of the type's scale, such as 20190131 for a date. Empty for a Real, and for
/// a string but a hexadecimal literal. The value is not null.
std::optional<Int128> exactUnitsOf(const Type& type, const Value& value);

/// Rounded half away from zero, with any number of digits cut down to 39. The value is not null.
Int128 roundedUnitsOf(const Type& from, const Value& value, unsigned scale,
                      Diagnostics& diagnostics);

inline Failure longDecimalRefusal() {
    return unsupported("decimals of more than {} digits", schema::decimalDigitLimit);
}

/// Whether each value of `from` is, as it stands, that value as a `to`.
bool holdsAlike(const Type& from, const Type& to);

/// As MySQL does where it needs a `to`. A null stays one. `out` is not `value`.
void convert(const Type& from, const Value& value, const Type& to, Value& out,
             Diagnostics& diagnostics);

/// Of two values of one type, neither of them null: negative, zero or positive.
int compare(const Type& type, const Value& left, const Value& right);

/// Where a value lies among those of another type, as a comparison sees it.
struct Place {
    /// The greatest that is not above it. It may be outside the type's range.
    Int128 units = 0;
    bool isExact = true;
};

/// The value is not null. `among` is exact or temporal. Among an Enum, the value is a string that
/// is or is not one of the choices, and has no order.
Place placeOf(const Type& from, const Value& value, const Type& among, Diagnostics& diagnostics);

/// Where a value is to be stored, for the rules and for messages.
struct Destination {
    const schema::Column& column;
    const Type& type; ///< The column's, as statements see it.
    std::uint64_t rowNumber = 1;
};

/// As INSERT and UPDATE do: `out` then fits the column. A null stays one, whether or not the column
/// takes it. What must be cut is a complaint. `out` is not `value`.
void store(const Type& from, const Value& value, const Destination& destination, Value& out,
           Diagnostics& diagnostics);

/// What a column without a default gets outside strict mode: zero, or an empty text.
Result<Value> implicitDefault(const schema::Column& column, const Type& type);

} // namespace fernbench::mysql
