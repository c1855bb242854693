// A statement that has been planned.
#pragma once

#include "engine/mysql/query/query.h"

namespace fernbench::mysql {

class Action {
public:
    virtual ~Action() = default;

    /// A failure may also be in the context's diagnostics alone.
    virtual Result<Outcome> run(ResultSink& sink) = 0;
    /// Empty if it has no result.
    virtual std::span<const ResultColumn> columns() const { return {}; }
    virtual void explain(Explanation& /*explanation*/) const {}
};

using ActionPtr = std::unique_ptr<Action>;

} // namespace fernbench::mysql
