// An expression that makes its value from that of one operand, and is null where that is.
#pragma once

#include "engine/mysql/expression/expression.h"

namespace fernbench::mysql {

/// `step(value, out)` gets a value that is not null, and sets `out`.
template <typename Step>
ExpressionPtr unary(ExpressionPtr operand, const Type& type, Step step) {
    class Node final : public Expression {
    public:
        Node(const Type& result, ExpressionPtr inner, Step compute)
            : Expression(result, inner->varies()), operand_(std::move(inner)),
              step_(std::move(compute)) {}

        const Value& evaluate() override {
            const Value& value = operand_->evaluate();
            if (isNull(value)) {
                return value;
            }
            step_(value, result_);
            return result_;
        }

    private:
        ExpressionPtr operand_;
        Step step_;
        Value result_;
    };
    return std::make_unique<Node>(type, std::move(operand), std::move(step));
}

} // namespace fernbench::mysql
