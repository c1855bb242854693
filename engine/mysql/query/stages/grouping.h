// GROUP BY, and aggregates over all rows.
#pragma once

#include "engine/mysql/query/access/access.h"
#include "engine/mysql/query/stages/aggregate.h"

namespace fernbench::mysql {

struct GroupingPlan {
    std::vector<SortTerm> keys;
    bool withRollup = false;
    std::vector<Aggregate> aggregates;
    /// They get the values of the group's first row back.
    std::vector<Slot> carried;
    /// If it is not empty, it gets the keys' values, and nulls for those that are rolled up.
    Row keyValues;
};

/// Gives a row for each group, in the order of their keys. The plan must outlive it.
AccessPtr grouped(Environment& environment, AccessPtr input, GroupingPlan& plan);

/// For MIN and MAX without GROUP BY. Each aggregate has an input that gives its best row first.
AccessPtr firstOfEach(Environment& environment, std::vector<AccessPtr> inputs, GroupingPlan& plan);

AccessPtr filtered(AccessPtr input, ExpressionPtr test);

} // namespace fernbench::mysql
