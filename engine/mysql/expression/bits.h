// The operators on the 64 bits of an unsigned integer.
#pragma once

#include "engine/mysql/expression/expression.h"

namespace fernbench::mysql {

/// For the forms from BitAnd to ShiftRight.
ExpressionPtr bitsCombined(syntax::Form form, ExpressionPtr left, ExpressionPtr right,
                           Context& context);
ExpressionPtr bitsInverted(ExpressionPtr operand, Context& context);

} // namespace fernbench::mysql
