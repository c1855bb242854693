// The statements that give a result.
#pragma once

#include "engine/mysql/query/action.h"
#include "engine/mysql/query/planning/planner.h"

namespace fernbench::mysql {

/// Sends the columns only once the first row is there, so that an early failure has no result.
ActionPtr sending(Environment& environment, QueryPtr query);

Result<ActionPtr> planRetrieval(Planner& planner, const syntax::Retrieval& statement);
Result<ActionPtr> planShow(Planner& planner, const syntax::Show& statement);
ActionPtr explaining(Environment& environment, const Action& action);

/// As a user variable holds it.
Typed asVariable(const Type& type, const Value& value);

} // namespace fernbench::mysql
