// BETWEEN, IN and CASE, which compute a subject once and compare it with several values.
#pragma once

#include "engine/mysql/expression/expression.h"

namespace fernbench::mysql {

Result<ExpressionPtr> bindBetween(ExpressionPtr subject, ExpressionPtr least, ExpressionPtr most,
                                  Context& context);
/// The subject is a row of one value or more, and `list` has one such row after another. Those that
/// do not vary by row are sorted once a run.
Result<ExpressionPtr> bindIn(Expressions subject, Expressions list, Context& context);
/// There is one more result than there are values, for when none is the subject's.
Result<ExpressionPtr> bindCaseOf(ExpressionPtr subject, Expressions values, Expressions results,
                                 Context& context);

} // namespace fernbench::mysql
