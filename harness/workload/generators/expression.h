// The small language of column generators, such as `round(uniform(0, 49999) / 100, 2)`.
// docs/profiles.md lists its functions.
#pragma once

#include "engine/base/result.h"
#include "harness/workload/generators/random.h"

#include <array>
#include <atomic>
#include <functional>
#include <memory>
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

/// A number that is known before any row is made. What is worked out from such alone is again one.
template <typename Number>
struct Constant {
    Number value;
    Number operator()(Draw& /*draw*/) const { return value; }
};

/// The number that an expression has in a row, from a random stream of its own. Each thread
/// remembers the last, since many columns of a row, or rows of a group, go back to the same few.
template <typename Number>
class Remembered {
public:
    explicit Remembered(std::function<Number(Draw&)> expression)
        : expression_(std::make_shared<const std::function<Number(Draw&)>>(std::move(expression))) {
    }

    Number at(std::uint64_t row, std::uint64_t salt, Draw& draw) const {
        thread_local std::array<Memory, 128> memories;
        Memory& memory = memories[identity_ % memories.size()];
        if (memory.identity != identity_ || memory.draw.seed != draw.seed ||
            memory.draw.row != row) {
            Draw own{draw.seed, row, salt};
            const Number value = (*expression_)(own);
            memory = {identity_, own, value};
        }
        draw.isNull = draw.isNull || memory.draw.isNull;
        draw.error = memory.draw.error != nullptr ? memory.draw.error : draw.error;
        return memory.value;
    }

private:
    struct Memory {
        std::uint64_t identity = 0;
        Draw draw;
        Number value{};
    };
    static inline std::atomic<std::uint64_t> made = 0;

    std::shared_ptr<const std::function<Number(Draw&)>> expression_;
    std::uint64_t identity_ = ++made; ///< Copies share it.
};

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
