// The types of operators and casts, and their exact forms where SQLite's own would lose
// digits. The operands must have their types already.
#pragma once

#include "engine/sql/inner/conversions.h"

#include <initializer_list>

namespace fernbench::sql {

Status translatePrefix(Node& node);
Status translateInfix(Node& node);
void translateLike(Node& node);
Status translateCase(Node& node);
Status translateCast(Node& node);

// What functions share with them.

/// The decimals that a quotient has beyond its dividend's: as text, and in further computing.
constexpr int shownQuotientDecimals = 4;
constexpr int keptQuotientDecimals = 12;
Type quotientOf(const Type& dividend);

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words);
std::optional<int> smallLiteral(const Node& node);
/// Leaves of a node only one of its parts, with that part's type.
void reduceTo(Node& node, const Node& part);
/// Puts an exact operation around it, whose other operand is given as text.
void applyOperation(Node& node, std::string_view operation, std::string_view operand,
                    const Type& result);
/// For a node whose value is one of `results`.
Status chooseAmong(Node& node, const Operands& results);

} // namespace fernbench::sql
