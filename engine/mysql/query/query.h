// A planned query, or a stage of one.
#pragma once

#include "engine/mysql/query/visit.h"
#include "engine/mysql/values/result_set.h"

#include <memory>

namespace fernbench::mysql {

/// How one table is read, for EXPLAIN.
struct ExplainedStep {
    std::string table;
    std::string type; ///< In MySQL's words: `const`, `eq_ref`, `ref`, `range`, `index` or `ALL`.
    std::vector<std::string> possibleKeys;
    std::string key; ///< Empty if it has none, or chooses when it runs.
    std::vector<std::string> extras;
};
using Explanation = std::vector<ExplainedStep>;

class Query {
public:
    virtual ~Query() = default;

    /// False if `visit` ended it, or it failed. A row may have further values after the columns'.
    virtual bool run(Visit<RowView> visit) = 0;
    virtual void explain(Explanation& explanation) const = 0;
    /// Those that the OFFSET of its last stage passed over in the last run.
    virtual std::uint64_t skippedRows() const { return 0; }

    std::vector<ResultColumn> columns;
};

using QueryPtr = std::unique_ptr<Query>;

} // namespace fernbench::mysql
