// The operators on numbers, with MySQL's result types and errors.
#pragma once

#include "engine/mysql/expression/expression.h"

namespace fernbench::mysql {

/// For the forms from Add to ShiftRight. A message cites `source`.
Result<ExpressionPtr> bindArithmetic(syntax::Form form, ExpressionPtr left, ExpressionPtr right,
                                     std::string_view source, Context& context);
ExpressionPtr negated(ExpressionPtr operand, std::string_view source, Context& context);

/// Notes one, as the session's mode asks.
void divisionByZero(Context& context);

/// Of `/` on two exact types, which shows `extraDecimals` more than its dividend.
Type quotientType(const Type& dividend, const Type& divisor, unsigned extraDecimals);
/// Cut off after `scale` decimals, which are at least the dividend's. The divisor is not zero.
/// Empty if it has too many digits.
std::optional<Int128> exactQuotient(Int128 dividend, unsigned dividendScale, Int128 divisor,
                                    unsigned divisorScale, unsigned scale);

} // namespace fernbench::mysql
