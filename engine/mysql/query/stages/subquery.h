// A query that stands in an expression.
#pragma once

#include "engine/mysql/query/access/restriction.h"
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

/// Null unless that value is of an IN with one column, whose query runs only once.
ListedValues* listedValuesOf(Expression& value);

} // namespace fernbench::mysql
