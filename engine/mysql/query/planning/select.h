// Plans one SELECT: its join, groups, windows, items, order and limits.
#pragma once

#include "engine/mysql/query/planning/name_scope.h"
#include "engine/mysql/query/stages/finishing.h"

namespace fernbench::mysql {

struct SelectClauses {
    const syntax::Select& select;
    const std::vector<syntax::OrderTerm>& order;
    const syntax::Limit& limit;
    QueryPtr input; ///< In place of its FROM.
};

Result<QueryPtr> planSelect(Planner& planner, SelectClauses clauses,
                            const Surroundings& surroundings);

Result<Limits> bindLimits(const syntax::Limit& limit, NameScope& scope);

} // namespace fernbench::mysql
