// Comparisons of two values, or of two rows of them.
#pragma once

#include "engine/mysql/expression/expression.h"

namespace fernbench::mysql {

constexpr bool isEquality(syntax::Comparison comparison) {
    return comparison <= syntax::Comparison::NotEqual ||
           comparison == syntax::Comparison::NullSafeEqual;
}

Result<ExpressionPtr> bindComparison(syntax::Comparison comparison, ExpressionPtr left,
                                     ExpressionPtr right, Context& context);
/// The rows are equally long.
Result<ExpressionPtr> bindRowComparison(syntax::Comparison comparison, Expressions left,
                                        Expressions right, Context& context);

/// As `makeComparable`, by the rules of IN, BETWEEN and CASE: a quotient keeps the decimals that it
/// does not show, and a decimal beside a text is a double.
Result<Type> makeComparableInList(ExpressionPtr& left, ExpressionPtr& right, Context& context,
                                  syntax::Comparison comparison);
/// A hexadecimal literal beside a column of text becomes a text, and must be valid as one.
void readLiteralAsText(ExpressionPtr& left, ExpressionPtr& right, Context& context);
/// Of two that were made comparable as this type.
ExpressionPtr compared(syntax::Comparison comparison, const Type& type, ExpressionPtr left,
                       ExpressionPtr right);

} // namespace fernbench::mysql
