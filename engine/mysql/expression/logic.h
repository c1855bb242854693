// Conditions combined by logic with three values, and the choice of CASE.
#pragma once

#include "engine/mysql/expression/expression.h"

namespace fernbench::mysql {

/// These take `condition`s. AND and OR compute no more of them than they need, and give a lone one
/// back as it is.
ExpressionPtr allOf(Expressions conditions);
ExpressionPtr anyOf(Expressions conditions);
ExpressionPtr eitherOf(ExpressionPtr left, ExpressionPtr right);
ExpressionPtr negationOf(ExpressionPtr operand);
/// It is never null. For `Unknown`, the operand may be of any type.
ExpressionPtr hasTruth(ExpressionPtr operand, Truth truth);

/// The result for the first true condition. There is one more result, for when none is.
Result<ExpressionPtr> firstChosen(Expressions conditions, Expressions results, Context& context);

} // namespace fernbench::mysql
