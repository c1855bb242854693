// The small language of column generators, such as `round(uniform(0, 49999) / 100, 2)`.
// docs/profiles.md lists its functions.
#pragma once

#include "engine/base/result.h"
#include "harness/workload/generators/random.h"

#include <functional>
#include <variant>
#include <vector>

namespace fernbench::workload {

/// The making of one value. It depends on the seed and the row's number alone, so a row can be
/// made again to find its key, and the rows are the same whatever the number of threads.
struct Draw {
    std::uint64_t seed = 0;
    std::uint64_t row = 0;
    std::uint64_t salt = 0; ///< The column's own.
    Random random{combineSeeds(seed ^ salt, row)};
    bool isNull = false;
    const char* error = nullptr;
};

/// While it lives, the draw is that of another column or row.
class Detour {
public:
    Detour(Draw& draw, std::uint64_t salt, std::uint64_t row) : draw_(draw), before_(draw) {
        draw = {draw.seed, row, salt, Draw{draw.seed, row, salt}.random, draw.isNull, draw.error};
    }
    Detour(const Detour&) = delete;
    Detour& operator=(const Detour&) = delete;
    ~Detour() {
        draw_ = {before_.seed,   before_.row,  before_.salt,
                 before_.random, draw_.isNull, draw_.error};
    }

private:
    Draw& draw_;
    Draw before_;
};

using WholeExpression = std::function<Int128(Draw&)>;
using RealExpression = std::function<double(Draw&)>;
/// Appends to the string.
using TextExpression = std::function<void(Draw&, std::string&)>;
using Expression = std::variant<WholeExpression, RealExpression, TextExpression>;

/// Gives the meaning of a name that is not a function: a parameter, `column` or `table.column`.
using NameResolver = std::function<Result<Expression>(const std::string& name)>;

Result<Expression> compileExpression(std::string_view text, const NameResolver& resolve);

/// Any expression as text. Only a number can be made real.
TextExpression asText(const Expression& expression);
Result<RealExpression> asReal(const Expression& expression);

/// The nearest whole number; sets the draw's error if there is none.
Int128 nearestWhole(double value, Draw& draw);

/// `operation` is one of `+ - * / %`, or `d` for a division that rounds down.
Result<Expression> applyOperator(char operation, const Expression& left, const Expression& right);
Result<Expression> applyFunction(const std::string& name, const std::vector<Expression>& arguments);

} // namespace fernbench::workload
