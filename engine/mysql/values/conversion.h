// Values as other types and as text, by MySQL's rules. What they cannot give exactly as MySQL would
// fails with error 1235.
#pragma once

#include "engine/mysql/values/diagnostics.h"
#include "engine/mysql/values/type.h"
#include "engine/schema/table_schema.h"

namespace fernbench::mysql {

/// As a result has it, with `shownScale` decimals. The value is not null.
void appendText(std::string& out, const Type& type, const Value& value);

/// As MySQL does where it needs a `to`. A null stays one. `out` is not `value`.
void convert(const Type& from, const Value& value, const Type& to, Value& out,
             Diagnostics& diagnostics);

/// Of two values of one type, neither of them null: negative, zero or positive.
int compare(const Type& type, const Value& left, const Value& right);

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
