// Window functions.
#pragma once

#include "engine/mysql/query/access/access.h"
#include "engine/mysql/query/stages/aggregate.h"

namespace fernbench::mysql {

struct WindowPlan {
    enum class Function : std::uint8_t {
        Aggregate,
        RowNumber,
        Rank,
        DenseRank,
        PercentRank,
        CumulativeShare,
        Tile,
        Lag,
        Lead,
        FirstValue,
        LastValue,
        NthValue,
    };

    Function function = Function::Aggregate;
    /// Every function has its argument, its type and the place of its result here.
    Aggregate aggregate;
    ExpressionPtr number;   ///< Of tiles or of rows. It is the same for all rows.
    ExpressionPtr fallback; ///< Of LAG and LEAD.
    std::vector<SortTerm> partition;
    std::vector<SortTerm> order;
    syntax::Window::Frame frame;
};

/// Sorts the rows, and gives each with its result and with the `carried` values as they were.
AccessPtr windowed(Environment& environment, AccessPtr input, WindowPlan plan,
                   std::vector<Slot> carried);

} // namespace fernbench::mysql
