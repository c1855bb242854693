#include "engine/mysql/expression/bits.h"

#include "engine/base/text.h"
#include "engine/mysql/expression/unary.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/values/numbers.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

using syntax::Form;

/// The 64 bits of its value, rounded and brought into range.
ExpressionPtr asBits(ExpressionPtr operand, Context& context) {
    const Type from = operand->type();
    if (from.kind == Kind::Integer) {
        return operand;
    }
    const auto step = [from, &context](const Value& value, Value& out) {
        const Int128 number = roundedUnitsOf(from, value, 0, context.diagnostics);
        const Int128 kept = std::clamp(number, leastInteger(false), mostInteger(true));
        if (kept != number) {
            context.diagnostics.complain(
                errorOf(Errno::ConversionOverflow,
                        "Got overflow when converting '{}' to INT. Value truncated",
                        excerpt(textOf(from, value))));
        }
        out = kept;
    };
    return once(unary(std::move(operand), integerType, step), context);
}

class BitsNode final : public Expression {
public:
    BitsNode(Form form, ExpressionPtr left, ExpressionPtr right)
        : Expression(unsignedType, std::max(left->varies(), right->varies())), form_(form),
          left_(std::move(left)), right_(std::move(right)) {}

    const Value& evaluate() override {
        const auto* a = std::get_if<Int128>(&left_->evaluate());
        if (a == nullptr && form_ <= Form::BitOr) {
            return nullValue;
        }
        const auto* b = std::get_if<Int128>(&right_->evaluate());
        if (a == nullptr || b == nullptr) {
            return nullValue;
        }
        result_ = Int128{combine(static_cast<std::uint64_t>(*a), static_cast<std::uint64_t>(*b))};
        return result_;
    }

private:
    std::uint64_t combine(std::uint64_t a, std::uint64_t b) const {
        switch (form_) {
        case Form::BitAnd:
            return a & b;
        case Form::BitOr:
            return a | b;
        case Form::BitXor:
            return a ^ b;
        default:
            b &= UINT32_MAX; // The server reads no more of a count.
            return b >= 64 ? 0 : (form_ == Form::ShiftLeft ? a << b : a >> b);
        }
    }

    Form form_;
    ExpressionPtr left_;
    ExpressionPtr right_;
    Value result_;
};

} // namespace

ExpressionPtr bitsCombined(Form form, ExpressionPtr left, ExpressionPtr right, Context& context) {
    right = form < Form::ShiftLeft ? asBits(std::move(right), context)
                                   : converted(std::move(right), integerType, context);
    return std::make_unique<BitsNode>(form, asBits(std::move(left), context), std::move(right));
}

ExpressionPtr bitsInverted(ExpressionPtr operand, Context& context) {
    return unary(asBits(std::move(operand), context), unsignedType,
                 [](const Value& value, Value& out) {
                     out = Int128{~static_cast<std::uint64_t>(std::get<Int128>(value))};
                 });
}

} // namespace fernbench::mysql
