// A query that stands in an expression.
#pragma once

#include "engine/mysql/query/access/source.h"
#include "engine/mysql/query/environment.h"

namespace fernbench::mysql {

struct SubqueryPlan {
    syntax::Form form = syntax::Form::Subquery;
    syntax::Comparison comparison = syntax::Comparison::Equal;
    Expressions subject;
    QueryPtr query;
    /// Of the query's rows. With `EachRun` it runs only once, so the plan serves only once.
    Varies varies = Varies::EachRun;
};

Result<ExpressionPtr> subqueryValue(Environment& environment, SubqueryPlan plan);

} // namespace fernbench::mysql
