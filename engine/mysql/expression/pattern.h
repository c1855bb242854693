// LIKE.
#pragma once

#include "engine/mysql/expression/expression.h"

namespace fernbench::mysql {

/// `escape` is null if none was given.
Result<ExpressionPtr> bindLike(ExpressionPtr subject, ExpressionPtr pattern, ExpressionPtr escape,
                               Context& context);

} // namespace fernbench::mysql
