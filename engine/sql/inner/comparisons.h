// Brings expressions that meet, in a comparison or in one column, to the type that a server would.
#pragma once

#include "engine/sql/inner/conversions.h"

namespace fernbench::sql {

enum class Asked : std::uint8_t { Equality, Order };

/// The first is compared with each of the others.
Status makeComparable(const Operands& operands, Asked asked = Asked::Equality);
/// Compares two columns so that an index of either can serve. Empty if they need no conversion.
Result<std::string> compareColumns(const Node& left, std::string_view operation, const Node& right);
/// Compares a column of text with the numbers of an IN list as a number, and with the rest as text.
/// False, and nothing is done, unless the list has both.
Result<bool> translateMixedList(Node& in);
/// The type of a column or a CASE whose values come from all of these.
Type commonType(const Operands& operands);
/// Converts them to a type that is at least their common one.
Status unify(const Operands& operands, const Type& type);

} // namespace fernbench::sql
