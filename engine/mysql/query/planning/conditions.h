// Splits a WHERE or an ON into its terms, and finds in each what can serve to search.
#pragma once

#include "engine/mysql/query/access/join_order.h"
#include "engine/mysql/query/planning/name_scope.h"

namespace fernbench::mysql {

Status addConditions(const syntax::Expr& expression, NameScope& scope, Nest& nest);

} // namespace fernbench::mysql
