// Brings expressions that meet, in a comparison or in one column, to the type that a server would.
#pragma once

#include "engine/sql/inner/conversions.h"

namespace fernbench::sql {

enum class Asked : std::uint8_t { Equality, Order };

/// The first is compared with each of the others.
Status makeComparable(const Operands& operands, Asked asked = Asked::Equality);
/// The type of a column or a CASE whose values come from all of these.
Type commonType(const Operands& operands);
/// Converts them to a type that is at least their common one.
Status unify(const Operands& operands, const Type& type);

} // namespace fernbench::sql
