// Turns the tree of an expression into one that can be computed.
#pragma once

#include "engine/mysql/expression/expression.h"
#include "engine/mysql/syntax/query_tree.h"

namespace fernbench::mysql {

/// The place in a statement where an expression stands.
class Scope {
public:
    virtual ~Scope() = default;

    virtual Context& context() = 0;
    /// It is asked first, for each node, and gives null for one that `bind` can do by itself. It
    /// answers for parameters, columns, variables, defaults, calls and subqueries.
    virtual Result<ExpressionPtr> resolve(const syntax::Expr& expression) = 0;
};

/// What does not vary from row to row is computed once a run, when it is first needed.
Result<ExpressionPtr> bind(const syntax::Expr& expression, Scope& scope);

} // namespace fernbench::mysql
