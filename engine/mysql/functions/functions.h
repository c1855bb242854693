// MySQL's functions of one row's values.
#pragma once

#include "engine/mysql/expression/binder.h"

namespace fernbench::mysql {

/// For a Call that is no aggregate and has no window. One of MySQL's or MariaDB's own that is not
/// here is error 1235, and an unknown name is 1305.
Result<ExpressionPtr> bindFunction(const syntax::Expr& call, Scope& scope);

} // namespace fernbench::mysql
