// Plans the statements that change rows.
#pragma once

#include "engine/mysql/query/action.h"
#include "engine/mysql/query/planning/planner.h"

namespace fernbench::mysql {

// With `countsFound`, a row that an update leaves as it was counts as affected.
Result<ActionPtr> planInsert(Planner& planner, const syntax::Insert& statement, bool countsFound);
Result<ActionPtr> planUpdate(Planner& planner, const syntax::Update& statement, bool countsFound);
Result<ActionPtr> planDelete(Planner& planner, const syntax::Delete& statement);

} // namespace fernbench::mysql
