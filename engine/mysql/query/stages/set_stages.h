// The stages that combine the rows of queries whose columns have the same types.
#pragma once

#include "engine/mysql/query/query.h"
#include "engine/mysql/query/sorting/sorter.h"
#include "engine/mysql/syntax/query_tree.h"

namespace fernbench::mysql {

/// The same rows, in the types of these columns.
QueryPtr convertedTo(Environment& environment, QueryPtr input, std::vector<ResultColumn> columns);

QueryPtr concatenated(std::vector<QueryPtr> parts);

/// INTERSECT or EXCEPT.
QueryPtr compared(Environment& environment, QueryPtr left, QueryPtr right,
                  syntax::SetOperation operation, bool keepsDuplicates);

/// The rows that a recursion's last round made.
using LastRound = std::shared_ptr<std::optional<Sorter>>;

QueryPtr rowsOfRound(LastRound round, std::vector<ResultColumn> columns);

/// Runs `start`, and then `step` on the last round until that is empty.
QueryPtr repeated(Environment& environment, QueryPtr start, QueryPtr step, LastRound round,
                  bool keepsDuplicates);

} // namespace fernbench::mysql
