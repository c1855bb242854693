// The functions that a generator can call, in families.

#pragma once

#include "harness/workload/generators/expression.h"

#include <span>

namespace fernbench::workload {

using Arguments = std::vector<Expression>;

struct Function {
    std::string_view name;
    std::string_view usage;
    std::size_t least;
    std::size_t most;
    Result<Expression> (*make)(const Arguments&);
    bool isPure = false; ///< Its value depends on its arguments alone.
};

std::span<const Function> numberFunctions();
std::span<const Function> textFunctions();
/// Those that make neighbouring rows belong together, as the lines of an order do.
std::span<const Function> groupFunctions();

Result<WholeExpression> asWhole(const Expression& expression);
/// A whole number from the first argument to the last.
Result<WholeExpression> uniformBetween(const Expression& least, const Expression& most);

} // namespace fernbench::workload
