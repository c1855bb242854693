// Binds the calls of aggregates and of window functions.
#pragma once

#include "engine/mysql/query/planning/name_scope.h"
#include "engine/mysql/query/stages/window.h"

namespace fernbench::mysql {

bool isAggregate(std::string_view name);

// These leave the place of the result unset.
Result<Aggregate> bindAggregate(const syntax::Expr& call, NameScope& scope);
/// It also leaves out the partition and the order.
Result<WindowPlan> bindWindow(const syntax::Expr& call, NameScope& scope);

/// The call's value, from what its aggregate leaves in its place.
Result<ExpressionPtr> resultOf(const syntax::Expr& call, const Aggregate& aggregate,
                               NameScope& scope);

} // namespace fernbench::mysql
