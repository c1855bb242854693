// The search for a value, or a row of them, in a list that is the same for a whole run.
#pragma once

#include "engine/mysql/expression/expression.h"

namespace fernbench::mysql {

struct ValueList {
    std::vector<Type> types; ///< What each part of a row is compared as.
    Expressions subject;
    Expressions values; ///< One row after another.
};

/// It is null where nothing is equal, but a null leaves that open.
ExpressionPtr isAmong(ValueList list, Context& context);

} // namespace fernbench::mysql
