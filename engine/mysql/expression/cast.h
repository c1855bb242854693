// CAST and COLLATE.
#pragma once

#include "engine/mysql/expression/expression.h"

namespace fernbench::mysql {

/// The type's length is zero if none was given. A message cites `source`.
Result<ExpressionPtr> bindCast(ExpressionPtr operand, Type to, std::string_view source,
                               Context& context);
Result<ExpressionPtr> bindCollate(ExpressionPtr operand, std::string_view collation,
                                  Context& context);

} // namespace fernbench::mysql
