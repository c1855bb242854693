// Comparisons of two values, or of two rows of them.
#pragma once

#include "engine/mysql/expression/expression.h"

namespace fernbench::mysql {

Result<ExpressionPtr> bindComparison(syntax::Comparison comparison, ExpressionPtr left,
                                     ExpressionPtr right, Context& context);
/// The rows are equally long.
Result<ExpressionPtr> bindRowComparison(syntax::Comparison comparison, Expressions left,
                                        Expressions right, Context& context);

/// As `makeComparable`, but a quotient keeps the decimals that it does not show, as it does for
/// IN, BETWEEN and CASE.
Result<Type> makeComparableInFull(ExpressionPtr& left, ExpressionPtr& right, Context& context,
                                  std::optional<syntax::Comparison> comparison);
/// Of two that were made comparable as this type.
ExpressionPtr compared(syntax::Comparison comparison, const Type& type, ExpressionPtr left,
                       ExpressionPtr right);

} // namespace fernbench::mysql
