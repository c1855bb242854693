// Settles the types of a UNION, INTERSECT or EXCEPT, and puts its stages together.
#pragma once

#include "engine/mysql/query/stages/set_stages.h"

namespace fernbench::mysql {

Result<std::vector<ResultColumn>> commonColumns(std::span<const QueryPtr> parts);

/// `written` has each part's operation.
Result<QueryPtr> combine(Environment& environment, std::vector<QueryPtr> parts,
                         std::span<const syntax::Query> written);

/// The steps' values must fit the types of the start.
Result<QueryPtr> recur(Environment& environment, QueryPtr start, std::vector<QueryPtr> steps,
                       std::span<const syntax::Query> written, LastRound round);

} // namespace fernbench::mysql
