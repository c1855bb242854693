// The last stages of a query: DISTINCT, ORDER BY and LIMIT.
#pragma once

#include "engine/mysql/expression/expression.h"
#include "engine/mysql/query/environment.h"
#include "engine/mysql/query/query.h"

namespace fernbench::mysql {

/// Either may be null.
struct Limits {
    struct Rows {
        std::uint64_t skipped = 0;
        std::uint64_t given = UINT64_MAX;

        std::uint64_t needed() const { return skipped + std::min(given, UINT64_MAX - skipped); }
    };

    ExpressionPtr count;
    ExpressionPtr offset;

    /// Empty if it fails.
    std::optional<Rows> evaluate(Environment& environment) const;
};

struct SortColumn {
    std::size_t value = 0; ///< It may be one of those after the columns.
    Type type;
    bool isDescending = false;
};

/// Rows keep their order until the sort buffer is full. Those that are new after that come last.
QueryPtr distinct(Environment& environment, QueryPtr input);

/// With `countsAll`, it sets what FOUND_ROWS() gives to the rows that there are without the limits.
QueryPtr sortedAndLimited(Environment& environment, QueryPtr input, std::vector<SortColumn> order,
                          Limits limits, bool countsAll);

QueryPtr queryOf(MemoryTable table);

} // namespace fernbench::mysql
