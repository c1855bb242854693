#include "engine/mysql/expression/comparison.h"

#include "engine/mysql/expression/logic.h"
#include "engine/mysql/values/conversion.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace fernbench::mysql {
namespace {

using syntax::Comparison;

/// A comparison's value for each order of its sides.
class Answers {
public:
    explicit Answers(Comparison comparison) {
        using enum Comparison;
        const auto ifAmong = [comparison](Comparison a, Comparison b, Comparison c) {
            return &valueOf(comparison == a || comparison == b || comparison == c);
        };
        values_ = {ifAmong(NotEqual, Less, LessOrEqual),
                   &valueOf(comparison != NotEqual && comparison != Less && comparison != Greater),
                   ifAmong(NotEqual, Greater, GreaterOrEqual)};
    }

    template <typename Number>
    const Value& of(Number a, Number b) const {
        return *values_[(a >= b ? 1 : 0) + (a > b ? 1 : 0)];
    }

private:
    std::array<const Value*, 3> values_{};
};

/// `answer` gets two values that are held as `Held`, and are not null.
template <typename Held, typename Answer>
class ComparisonNode final : public Expression {
public:
    ComparisonNode(bool isNullSafe, ExpressionPtr left, ExpressionPtr right, Answer answer)
        : Expression(truthType, std::max(left->varies(), right->varies())), left_(std::move(left)),
          right_(std::move(right)), answer_(std::move(answer)), isNullSafe_(isNullSafe) {}

    const Value& evaluate() override {
        const Value& a = left_->evaluate();
        if (!std::holds_alternative<Held>(a)) {
            return isNullSafe_ ? valueOf(isNull(right_->evaluate())) : nullValue;
        }
        const Value& b = right_->evaluate();
        if (!std::holds_alternative<Held>(b)) {
            return isNullSafe_ ? falseValue : nullValue;
        }
        return *answer_(a, b);
    }

private:
    ExpressionPtr left_;
    ExpressionPtr right_;
    Answer answer_;
    bool isNullSafe_;
};

template <typename Held, typename Answer>
ExpressionPtr comparisonOf(Comparison comparison, ExpressionPtr left, ExpressionPtr right,
                           Answer answer) {
    return std::make_unique<ComparisonNode<Held, Answer>>(
        comparison == Comparison::NullSafeEqual, std::move(left), std::move(right), answer);
}

/// Rows are in the order of their first values that differ.
class RowOrderNode final : public Expression {
public:
    RowOrderNode(Comparison comparison, std::vector<Type> types, Expressions left,
                 Expressions right)
        : Expression(truthType, std::max(mostVarying(left), mostVarying(right))),
          answers_(comparison), types_(std::move(types)), left_(std::move(left)),
          right_(std::move(right)) {}

    const Value& evaluate() override {
        int order = 0;
        for (std::size_t i = 0; i < types_.size() && order == 0; ++i) {
            const Value& a = left_[i]->evaluate();
            const Value& b = right_[i]->evaluate();
            if (isNull(a) || isNull(b)) {
                return nullValue;
            }
            order = compare(types_[i], a, b);
        }
        return answers_.of(order, 0);
    }

private:
    Answers answers_;
    std::vector<Type> types_;
    Expressions left_;
    Expressions right_;
};

/// Doubles with fixed decimals are equal if they differ by less than half of the last.
double toleranceOf(const Type& a, const Type& b) {
    const auto isFixed = [](const Type& type) { return type.isExact() || type.hasFixedDecimals; };
    return isFixed(a) && isFixed(b) && (a.kind == Kind::Real || b.kind == Kind::Real)
               ? 0.5 / std::pow(10.0, std::max(a.shownScale, b.shownScale))
               : 0;
}

} // namespace

ExpressionPtr compared(Comparison comparison, const Type& type, ExpressionPtr left,
                       ExpressionPtr right) {
    const Answers answers(comparison);
    if (type.kind == Kind::Real) {
        return comparisonOf<double>(comparison, std::move(left), std::move(right),
                                    [answers](const Value& a, const Value& b) {
                                        return &answers.of(std::get<double>(a),
                                                           std::get<double>(b));
                                    });
    }
    if (!type.isString()) {
        return comparisonOf<Int128>(comparison, std::move(left), std::move(right),
                                    [answers](const Value& a, const Value& b) {
                                        return &answers.of(std::get<Int128>(a),
                                                           std::get<Int128>(b));
                                    });
    }
    if (isEquality(comparison) && !type.ignoresCase) {
        return comparisonOf<std::string>(
            comparison, std::move(left), std::move(right),
            [answers](const Value& a, const Value& b) {
                return &answers.of(std::get<std::string>(a) == std::get<std::string>(b) ? 0 : 1, 0);
            });
    }
    return comparisonOf<std::string>(comparison, std::move(left), std::move(right),
                                     [answers, type](const Value& a, const Value& b) {
                                         return &answers.of(compare(type, a, b), 0);
                                     });
}

Result<ExpressionPtr> bindComparison(Comparison comparison, ExpressionPtr left, ExpressionPtr right,
                                     Context& context) {
    const double tolerance = toleranceOf(left->type(), right->type());
    const Type type = FB_TRY(makeComparable(left, right, context, comparison));
    if (type.kind != Kind::Real || tolerance == 0 || comparison == Comparison::NullSafeEqual) {
        return compared(comparison, type, std::move(left), std::move(right));
    }
    return comparisonOf<double>(
        comparison, std::move(left), std::move(right),
        [answers = Answers(comparison), tolerance](const Value& a, const Value& b) {
            const double difference = std::get<double>(a) - std::get<double>(b);
            return &answers.of(std::abs(difference) < tolerance ? 0.0 : difference, 0.0);
        });
}

Result<ExpressionPtr> bindRowComparison(Comparison comparison, Expressions left, Expressions right,
                                        Context& context) {
    if (left.size() == 1 || isEquality(comparison)) {
        Expressions parts;
        for (std::size_t i = 0; i < left.size(); ++i) {
            parts.push_back(FB_TRY(
                bindComparison(comparison, std::move(left[i]), std::move(right[i]), context)));
        }
        return comparison == Comparison::NotEqual ? anyOf(std::move(parts))
                                                  : allOf(std::move(parts));
    }
    std::vector<Type> types(left.size());
    for (std::size_t i = 0; i < left.size(); ++i) {
        types[i] = FB_TRY(makeComparable(left[i], right[i], context));
    }
    return std::make_unique<RowOrderNode>(comparison, std::move(types), std::move(left),
                                          std::move(right));
}

} // namespace fernbench::mysql
