// The values of an aggregate with DISTINCT, or of GROUP_CONCAT, sorted by their groups.
#pragma once

#include "engine/mysql/query/sorting/key_set.h"
#include "engine/mysql/query/sorting/sorter.h"
#include "engine/mysql/query/stages/aggregate.h"

namespace fernbench::mysql {

class DeferredValues {
public:
    DeferredValues(Environment& environment, const Aggregate& aggregate)
        : environment_(environment), aggregate_(aggregate), values_(environment) {}

    /// Computes the current row's value.
    void evaluate();
    /// Adds that to a group. No group's key is the start of another's.
    bool addTo(Bytes group);
    /// After all are added.
    Tally tallyOf(Bytes group);

private:
    Environment& environment_;
    const Aggregate& aggregate_;
    Sorter values_;
    KeySet recent_;
    bool isNull_ = false;
    std::string distinctKey_;
    std::string payload_; ///< The value, and then the key of its ORDER BY.
    std::string key_;
};

} // namespace fernbench::mysql
