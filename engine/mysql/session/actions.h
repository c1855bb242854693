// Turns each kind of statement into what runs it.
#pragma once

#include "engine/mysql/query/action.h"
#include "engine/mysql/query/planning/planner.h"

namespace fernbench::mysql {

/// The statement must outlive the action.
Result<ActionPtr> planStatement(Planner& planner, const syntax::Statement& statement,
                                bool wantsFoundRows);

} // namespace fernbench::mysql
