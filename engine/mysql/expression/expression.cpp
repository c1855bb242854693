#include "engine/mysql/expression/expression.h"

#include "engine/mysql/expression/unary.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/values/numbers.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

class ConstantNode final : public Expression {
public:
    explicit ConstantNode(Typed typed)
        : Expression(typed.type, Varies::Never), value_(std::move(typed.value)) {}

    const Value& evaluate() override { return value_; }

private:
    Value value_;
};

class OnceNode final : public Expression {
public:
    OnceNode(ExpressionPtr inner, const Context& context)
        : Expression(inner->type(), inner->varies()), inner_(std::move(inner)), context_(context) {}

    const Value& evaluate() override {
        if (value_ == nullptr || runNumber_ != context_.runNumber) [[unlikely]] {
            value_ = &inner_->evaluate();
            runNumber_ = context_.runNumber;
        }
        return *value_;
    }

private:
    ExpressionPtr inner_;
    const Context& context_;
    const Value* value_ = nullptr;
    std::uint64_t runNumber_ = 0;
};

class RetypedNode final : public Expression {
public:
    RetypedNode(ExpressionPtr inner, const Type& type)
        : Expression(type, inner->varies()), inner_(std::move(inner)) {}

    const Value& evaluate() override { return inner_->evaluate(); }

private:
    ExpressionPtr inner_;
};

} // namespace

Varies mostVarying(std::span<const ExpressionPtr> expressions) {
    Varies most = Varies::Never;
    for (const ExpressionPtr& expression : expressions) {
        most = std::max(most, expression->varies());
    }
    return most;
}

ExpressionPtr constant(Typed typed) {
    return std::make_unique<ConstantNode>(std::move(typed));
}

ExpressionPtr once(ExpressionPtr expression, Context& context) {
    if (expression->varies() >= Varies::EachRow) {
        return expression;
    }
    return std::make_unique<OnceNode>(std::move(expression), context);
}

ExpressionPtr retyped(ExpressionPtr expression, const Type& type) {
    if (expression->type() == type) {
        return expression;
    }
    return std::make_unique<RetypedNode>(std::move(expression), type);
}

ExpressionPtr converted(ExpressionPtr expression, const Type& to, Context& context) {
    const Type from = expression->type();
    if (holdsAlike(from, to)) {
        return expression;
    }
    const bool isWidening = from.isExact() && to.kind == Kind::Decimal && from.scale < to.scale;
    const Int128 factor = isWidening ? powersOfTen[to.scale - from.scale] : 0;
    const auto step = [from, to, factor, &context](const Value& value, Value& out) {
        if (const auto units =
                factor != 0 ? productOf(std::get<Int128>(value), factor) : std::nullopt) {
            out = *units;
        } else {
            convert(from, value, to, out, context.diagnostics);
        }
    };
    return once(unary(std::move(expression), to, step), context);
}

ExpressionPtr condition(ExpressionPtr expression, Context& context) {
    const Type type = numberTypeOf(expression->type());
    if (expression->type().kind == Kind::Integer) {
        return expression;
    }
    const Value zero = type.isExact() ? falseValue : Value(0.0);
    const auto step = [zero](const Value& value, Value& out) { out = Int128{value != zero}; };
    return once(unary(converted(std::move(expression), type, context), truthType, step), context);
}

} // namespace fernbench::mysql
