#include "engine/mysql/expression/comparison.h"

#include "engine/mysql/expression/logic.h"
#include "engine/mysql/expression/unary.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/values/numbers.h"
#include "engine/schema/decimal.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace fernbench::mysql {
namespace {

using syntax::Comparison;

constexpr bool isEquality(Comparison comparison) {
    return comparison <= Comparison::NotEqual || comparison == Comparison::NullSafeEqual;
}

/// That which holds with the sides swapped.
constexpr Comparison swapped(Comparison comparison) {
    using enum Comparison;
    constexpr std::array all{Equal, NotEqual,    Greater,      GreaterOrEqual,
                             Less,  LessOrEqual, NullSafeEqual};
    return all.at(static_cast<std::size_t>(comparison));
}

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

/// Whether MySQL compares `fixed`, which does not vary by row, by its place among the values of
/// `varying`.
bool hasPlaceAmong(const Expression& fixed, const Expression& varying, Comparison comparison,
                   bool isInList) {
    const Type& type = fixed.type();
    const Type& among = varying.type();
    if (fixed.varies() >= Varies::EachRow || varying.varies() < Varies::EachRow) {
        return false;
    }
    if (among.isTemporal()) {
        return !type.isTemporal() || (type.kind == Kind::Time) == (among.kind == Kind::Time);
    }
    if (among.kind == Kind::Enum) {
        return isEquality(comparison) && type.isString() && !type.ignoresCase;
    }
    if (type.kind == Kind::Real) {
        return among.kind == Kind::Integer && among.column != nullptr;
    }
    if (among.kind == Kind::Decimal && type.isString() && !type.isHexadecimal && isInList) {
        // They are compared as doubles, which tell short decimals apart.
        return among.length != 0 && among.length <= schema::realDigits;
    }
    if (type.isTemporal()) {
        return among.kind == Kind::Integer && among.column != nullptr &&
               among.column->length == 8 && type.scale == 0;
    }
    return among.isExact();
}

/// The value of `among` that gives the answers that `fixed` does, as the comparison's right side.
ExpressionPtr placedAmong(ExpressionPtr fixed, const Type& among, Comparison comparison,
                          Context& context) {
    const Type from = fixed->type();
    if (among.kind != Kind::Enum && !among.isYear() && holdsAlike(from, among)) {
        return fixed;
    }
    const auto step = [from, among, comparison, &context](const Value& value, Value& out) {
        const Place place = placeOf(from, value, among, context.diagnostics);
        if (place.isExact) {
            out = place.units;
        } else if (isEquality(comparison)) {
            out = decimalLimit;
        } else {
            const bool takesNext =
                comparison == Comparison::Less || comparison == Comparison::GreaterOrEqual;
            out = place.units + (takesNext ? 1 : 0);
        }
    };
    return once(unary(std::move(fixed), among, step), context);
}

/// Doubles with fixed decimals are equal if they differ by less than half of the last.
double toleranceOf(const Type& a, const Type& b) {
    const auto isFixed = [](const Type& type) { return type.isExact() || type.hasFixedDecimals; };
    return isFixed(a) && isFixed(b) && (a.kind == Kind::Real || b.kind == Kind::Real)
               ? 0.5 / std::pow(10.0, std::max(a.shownScale, b.shownScale))
               : 0;
}

/// A text is read as a decimal beside one that varies, with a digit to spare.
Result<Type> widerType(const Expression& left, const Expression& right, bool isInList) {
    for (const auto& [varying, fixed] : {std::pair(&left, &right), std::pair(&right, &left)}) {
        if (varying->type().kind == Kind::Decimal && fixed->type().isString() &&
            hasPlaceAmong(*fixed, *varying, Comparison::Less, isInList)) {
            Type type = scaledType(Kind::Decimal,
                                   std::min(varying->type().scale + 1U, schema::decimalDigitLimit));
            type.isComparand = true;
            return type;
        }
    }
    return comparedAs(left.type(), right.type());
}

Result<Type> convertSides(ExpressionPtr& left, ExpressionPtr& right, Context& context,
                          std::optional<Comparison> comparison, bool isInList) {
    readLiteralAsText(left, right, context);
    if (comparison && hasPlaceAmong(*right, *left, *comparison, isInList)) {
        right = placedAmong(std::move(right), left->type(), *comparison, context);
        return left->type();
    }
    if (comparison && !isInList && hasPlaceAmong(*left, *right, *comparison, isInList)) {
        left = placedAmong(std::move(left), right->type(), swapped(*comparison), context);
        return right->type();
    }
    const Type type = FB_TRY(widerType(*left, *right, isInList));
    left = converted(std::move(left), type, context);
    right = converted(std::move(right), type, context);
    return type;
}

} // namespace

void readLiteralAsText(ExpressionPtr& left, ExpressionPtr& right, Context& context) {
    const bool isLeft = left->type().isHexadecimal;
    ExpressionPtr& literal = isLeft ? left : right;
    const Type& other = (isLeft ? right : left)->type();
    if (!literal->type().isHexadecimal || other.column == nullptr ||
        (other.kind != Kind::Text && other.kind != Kind::Enum)) {
        return;
    }
    const auto step = [&context](const Value& value, Value& out) {
        Diagnostics strict;
        strict.begin(true);
        convert(binaryType, value, textType, out, strict);
        if (strict.hasFailed()) {
            context.diagnostics.fail(strict.status().error());
        }
    };
    literal = once(unary(std::move(literal), textType, step), context);
}

Result<Type> makeComparableInList(ExpressionPtr& left, ExpressionPtr& right, Context& context,
                                  Comparison comparison) {
    return convertSides(left, right, context, comparison, true);
}

Result<Type> makeComparable(ExpressionPtr& left, ExpressionPtr& right, Context& context,
                            std::optional<Comparison> comparison) {
    if (left->type().isExact() && right->type().isExact()) {
        for (ExpressionPtr* side : {&left, &right}) {
            if (const Type type = (*side)->type(); type.shownScale < type.scale) {
                *side =
                    converted(std::move(*side), scaledType(type.kind, type.shownScale), context);
            }
        }
    }
    return convertSides(left, right, context, comparison, false);
}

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
    std::vector<Type> types;
    for (std::size_t i = 0; i < left.size(); ++i) {
        types.push_back(FB_TRY(makeComparable(left[i], right[i], context)));
    }
    return std::make_unique<RowOrderNode>(comparison, std::move(types), std::move(left),
                                          std::move(right));
}

} // namespace fernbench::mysql
