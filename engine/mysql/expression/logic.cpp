#include "engine/mysql/expression/logic.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

/// AND is decided by a false operand, and OR by a true one.
template <Truth deciding>
class JunctionNode final : public Expression {
public:
    explicit JunctionNode(Expressions operands)
        : Expression(truthType, mostVarying(operands)), operands_(std::move(operands)) {}

    const Value& evaluate() override {
        bool isUnknown = false;
        for (const ExpressionPtr& operand : operands_) {
            const Truth truth = truthOf(operand->evaluate());
            if (truth == deciding) {
                return valueOf(deciding == Truth::True);
            }
            isUnknown = isUnknown || truth == Truth::Unknown;
        }
        return isUnknown ? nullValue : valueOf(deciding != Truth::True);
    }

private:
    Expressions operands_;
};

class EitherNode final : public Expression {
public:
    EitherNode(ExpressionPtr left, ExpressionPtr right)
        : Expression(truthType, std::max(left->varies(), right->varies())), left_(std::move(left)),
          right_(std::move(right)) {}

    const Value& evaluate() override {
        const Truth a = truthOf(left_->evaluate());
        const Truth b = a == Truth::Unknown ? a : truthOf(right_->evaluate());
        return b == Truth::Unknown ? nullValue : valueOf(a != b);
    }

private:
    ExpressionPtr left_;
    ExpressionPtr right_;
};

template <typename Test>
class TestNode final : public Expression {
public:
    TestNode(ExpressionPtr operand, Test test)
        : Expression(truthType, operand->varies()), operand_(std::move(operand)), test_(test) {}

    const Value& evaluate() override { return test_(operand_->evaluate()); }

private:
    ExpressionPtr operand_;
    Test test_;
};

template <typename Test>
ExpressionPtr tested(ExpressionPtr operand, Test test) {
    return std::make_unique<TestNode<Test>>(std::move(operand), test);
}

class ChoiceNode final : public Expression {
public:
    ChoiceNode(const Type& type, Expressions conditions, Expressions results)
        : Expression(type, std::max(mostVarying(conditions), mostVarying(results))),
          conditions_(std::move(conditions)), results_(std::move(results)) {}

    const Value& evaluate() override {
        std::size_t at = 0;
        while (at < conditions_.size() && truthOf(conditions_[at]->evaluate()) != Truth::True) {
            ++at;
        }
        return results_[at]->evaluate();
    }

private:
    Expressions conditions_;
    Expressions results_;
};

template <Truth deciding>
ExpressionPtr junctionOf(Expressions conditions) {
    if (conditions.size() == 1) {
        return std::move(conditions.front());
    }
    return std::make_unique<JunctionNode<deciding>>(std::move(conditions));
}

} // namespace

ExpressionPtr allOf(Expressions conditions) {
    return junctionOf<Truth::False>(std::move(conditions));
}

ExpressionPtr anyOf(Expressions conditions) {
    return junctionOf<Truth::True>(std::move(conditions));
}

ExpressionPtr eitherOf(ExpressionPtr left, ExpressionPtr right) {
    return std::make_unique<EitherNode>(std::move(left), std::move(right));
}

ExpressionPtr negationOf(ExpressionPtr operand) {
    return tested(std::move(operand), [](const Value& value) -> const Value& {
        return isNull(value) ? nullValue : valueOf(truthOf(value) == Truth::False);
    });
}

ExpressionPtr hasTruth(ExpressionPtr operand, Truth truth) {
    return tested(std::move(operand), [truth](const Value& value) -> const Value& {
        return valueOf(truth == Truth::Unknown ? isNull(value) : truthOf(value) == truth);
    });
}

Result<ExpressionPtr> firstChosen(Expressions conditions, Expressions results, Context& context) {
    std::vector<Type> types(results.size());
    std::ranges::transform(results, types.begin(), &Expression::type);
    const Type type = FB_TRY(commonType(types));
    for (ExpressionPtr& result : results) {
        result = converted(std::move(result), type, context);
    }
    return std::make_unique<ChoiceNode>(type, std::move(conditions), std::move(results));
}

} // namespace fernbench::mysql
