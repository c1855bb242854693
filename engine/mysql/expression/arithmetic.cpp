#include "engine/mysql/expression/arithmetic.h"

#include "engine/base/text.h"
#include "engine/mysql/expression/bits.h"
#include "engine/mysql/expression/unary.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/values/numbers.h"
#include "engine/schema/decimal.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace fernbench::mysql {
namespace {

using syntax::Form;

/// What an operator does with a result that it cannot give.
class Limits {
public:
    Limits(const Type& type, std::string_view source, Context& context)
        : kind_(type.kind), source_(excerpt(source)), context_(context),
          least_(kind_ == Kind::Integer ? leastInteger(type.isUnsigned) : 1 - decimalLimit),
          most_(kind_ == Kind::Integer ? mostInteger(type.isUnsigned) : decimalLimit - 1) {}

    bool allow(Int128 units) const { return (units >= least_ && units <= most_) || overflow(); }
    bool allow(double real) const { return std::isfinite(real) || overflow(); }

    [[gnu::cold]] bool overflow() const {
        const std::string_view name =
            kind_ == Kind::Real ? "DOUBLE" : (least_ == 0 ? "BIGINT UNSIGNED" : "BIGINT");
        context_.diagnostics.fail(
            kind_ == Kind::Decimal
                ? longDecimalRefusal()
                : refuse(Errno::NumberOverflow, "{} value is out of range in '{}'", name, source_));
        return false;
    }

private:
    Kind kind_;
    std::string source_;
    Context& context_;
    Int128 least_;
    Int128 most_;
};

/// `Number` is how both operands and the result are held. The operation's result is beyond the
/// limits if it overflows.
template <typename Number, bool divides, typename Operation>
class ArithmeticNode final : public Expression {
public:
    ArithmeticNode(const Type& type, ExpressionPtr left, ExpressionPtr right, Operation operation,
                   std::string_view source, Context& context)
        : Expression(type, std::max(left->varies(), right->varies())), left_(std::move(left)),
          right_(std::move(right)), operation_(operation), limits_(type, source, context),
          context_(context) {}

    const Value& evaluate() override {
        const auto* a = std::get_if<Number>(&left_->evaluate());
        // With other types, the server still computes the right side, which may fail.
        if (a == nullptr && type().kind == Kind::Decimal) {
            return nullValue;
        }
        const Number first = a == nullptr ? 0 : *a;
        const auto* b = std::get_if<Number>(&right_->evaluate());
        if (a == nullptr || b == nullptr) {
            return nullValue;
        }
        if (divides && *b == 0) {
            divisionByZero(context_);
            return nullValue;
        }
        const Number number = operation_(first, *b);
        std::get<Number>(result_) = number;
        return limits_.allow(number) ? result_ : nullValue;
    }

private:
    ExpressionPtr left_;
    ExpressionPtr right_;
    Operation operation_;

    Value result_{Number{}};
    Limits limits_;
    Context& context_;
};

/// A double as the shortest decimal that gives it, or a text as the decimal that it starts with.
std::optional<schema::Decimal> decimalOf(const Type& type, const Value& value, Context& context) {
    if (const auto units = exactUnitsOf(type, value)) {
        return schema::Decimal{*units, type.scale};
    }
    if (type.kind == Kind::Real) {
        return schema::Decimal::of(std::get<double>(value));
    }
    const NumberText number(std::get<std::string>(value));
    unsigned scale = 0;
    while (scale <= schema::decimalDigitLimit && !number.cut(scale).isExact) {
        scale += scale == 0 ? 1 : scale;
    }
    const Int128 units = roundedUnitsOf(type, value, scale, context.diagnostics);
    return scale <= schema::decimalDigitLimit && fitsDecimal(units)
               ? std::optional(schema::Decimal{units, static_cast<int>(scale)})
               : std::nullopt;
}

/// DIV on what is not two integers, which is done on decimals.
class WholeQuotientNode final : public Expression {
public:
    WholeQuotientNode(const Type& type, ExpressionPtr left, ExpressionPtr right,
                      std::string_view source, Context& context)
        : Expression(type, std::max(left->varies(), right->varies())), left_(std::move(left)),
          right_(std::move(right)), limits_(type, source, context), context_(context) {}

    const Value& evaluate() override {
        const auto a = read(*left_);
        const auto b = a ? read(*right_) : std::nullopt;
        if (!b) {
            return nullValue;
        }
        if (b->units == 0) {
            divisionByZero(context_);
            return nullValue;
        }
        const auto quotient = a->truncated(b->scale).over(*b, 0);
        if (!quotient && std::abs(a->real() / b->real()) < 1e20) {
            context_.diagnostics.fail(longDecimalRefusal());
        }
        result_ = quotient ? quotient->units : decimalLimit;
        return limits_.allow(std::get<Int128>(result_)) ? result_ : nullValue;
    }

private:
    std::optional<schema::Decimal> read(Expression& operand) {
        const Value& value = operand.evaluate();
        if (isNull(value)) {
            return std::nullopt;
        }
        const auto number = decimalOf(operand.type(), value, context_);
        if (!number) {
            context_.diagnostics.fail(longDecimalRefusal());
        }
        return number;
    }

    ExpressionPtr left_;
    ExpressionPtr right_;
    Limits limits_;
    Context& context_;
    Value result_;
};

Type operandType(const Type& type) {
    return type.kind == Kind::Enum ? integerType : numberTypeOf(type);
}

class ArithmeticBinder {
public:
    ArithmeticBinder(ExpressionPtr left, ExpressionPtr right, std::string_view source,
                     Context& context)
        : a_(operandType(left->type())), b_(operandType(right->type())),
          hasTemporal_(left->type().isTemporal() || right->type().isTemporal()),
          left_(std::move(left)), right_(std::move(right)), source_(source), context_(context) {}

    Result<ExpressionPtr> bind(Form form) {

        if (form == Form::IntegerDivide) {
            return wholeQuotient();
        }
        if (!a_.isExact() || !b_.isExact()) {
            return real(form);
        }
        if (form == Form::Multiply) {
            return product();
        }
        return form == Form::Divide ? quotient() : atCommonScale(form);
    }

private:
    bool areIntegers() const { return a_.kind == Kind::Integer && b_.kind == Kind::Integer; }
    bool hasUnsigned() const { return a_.isUnsigned || b_.isUnsigned; }

    void convertTo(const Type& left, const Type& right) {
        left_ = converted(std::move(left_), left, context_);
        right_ = converted(std::move(right_), right, context_);
    }

    template <typename Number, bool divides = false, typename Operation>
    ExpressionPtr make(const Type& type, Operation operation) {
        return std::make_unique<ArithmeticNode<Number, divides, Operation>>(
            type, std::move(left_), std::move(right_), operation, source_, context_);
    }

    Type exactType(unsigned scale, unsigned shownScale, std::uint32_t digits) const {
        const bool isInteger = hasTemporal_ ? scale == 0 : areIntegers();
        Type type = scaledType(isInteger ? Kind::Integer : Kind::Decimal, scale);
        type.shownScale = static_cast<std::uint8_t>(shownScale);
        type.isUnsigned = isInteger && !hasTemporal_ && hasUnsigned();
        if (a_.length != 0 && b_.length != 0) {
            type.length = std::min(digits, isInteger ? 20 : schema::decimalDigitLimit);
        }
        return type;
    }

    ExpressionPtr atCommonScale(Form form) {
        const unsigned shownScale = std::max(a_.shownScale, b_.shownScale);
        const auto wholeDigits = [](const Type& type) {
            return std::max<std::uint32_t>(type.length, type.shownScale) - type.shownScale;
        };
        Type type = exactType(std::max(a_.scale, b_.scale), shownScale,
                              std::max(wholeDigits(a_), wholeDigits(b_)) + shownScale + 1);
        const Type common = scaledType(Kind::Decimal, type.scale);
        convertTo(common, common);
        if (form == Form::Modulo) {
            type.isUnsigned = type.isUnsigned && a_.isUnsigned;
            return make<Int128, true>(type,
                                      [](Int128 a, Int128 b) { return a - quotientOf(a, b) * b; });
        }
        if (form == Form::Add) {
            return make<Int128>(type, [](Int128 a, Int128 b) {
                return __builtin_add_overflow(a, b, &a) ? decimalLimit : a;
            });
        }
        type.isUnsigned = type.isUnsigned && !context_.variables.mode.noUnsignedSubtraction;
        return make<Int128>(type, [](Int128 a, Int128 b) {
            return __builtin_sub_overflow(a, b, &a) ? decimalLimit : a;
        });
    }

    Result<ExpressionPtr> product() {
        const unsigned scale = a_.scale + b_.scale;
        if (scale > schema::decimalDigitLimit) {
            return longDecimalRefusal();
        }
        convertTo(a_, b_);
        return make<Int128>(
            exactType(scale, a_.shownScale + b_.shownScale, a_.length + b_.length),
            [](Int128 a, Int128 b) { return productOf(a, b).value_or(decimalLimit); });
    }

    Result<ExpressionPtr> quotient() {
        const Type type = quotientType(a_, b_, context_.variables.divisionDecimals);
        if (type.shownScale >= schema::decimalDigitLimit) {
            return longDecimalRefusal();
        }
        convertTo(a_, b_);
        return make<Int128, true>(
            type, [above = a_.scale, below = b_.scale, scale = type.scale](Int128 a, Int128 b) {
                return exactQuotient(a, above, b, below, scale).value_or(decimalLimit);
            });
    }

    ExpressionPtr wholeQuotient() {
        const Type type = hasUnsigned() ? unsignedType : integerType;
        if (!areIntegers()) {
            return std::make_unique<WholeQuotientNode>(type, std::move(left_), std::move(right_),
                                                       source_, context_);
        }
        convertTo(a_, b_);
        return make<Int128, true>(type, [](Int128 a, Int128 b) { return quotientOf(a, b); });
    }

    ExpressionPtr real(Form form) {
        Type type = realType;
        if ((a_.isExact() || a_.hasFixedDecimals) && (b_.isExact() || b_.hasFixedDecimals)) {
            const unsigned decimals =
                std::max(a_.shownScale, b_.shownScale) +
                (form == Form::Divide ? context_.variables.divisionDecimals : 0);
            type.hasFixedDecimals = decimals <= 30;
            type.shownScale = static_cast<std::uint8_t>(type.hasFixedDecimals ? decimals : 0);
        }
        convertTo(realType, realType);
        switch (form) {
        case Form::Add:
            return make<double>(type, std::plus());
        case Form::Subtract:
            return make<double>(type, std::minus());
        case Form::Multiply:
            return make<double>(type, std::multiplies());
        case Form::Divide:
            return make<double, true>(type, std::divides());
        default:
            return make<double, true>(type, [](double a, double b) { return std::fmod(a, b); });
        }
    }

    Type a_;
    Type b_;
    bool hasTemporal_;
    ExpressionPtr left_;
    ExpressionPtr right_;
    std::string_view source_;
    Context& context_;
};

} // namespace

Result<ExpressionPtr> bindArithmetic(Form form, ExpressionPtr left, ExpressionPtr right,
                                     std::string_view source, Context& context) {
    if (form >= Form::BitAnd) {
        return bitsCombined(form, std::move(left), std::move(right), context);
    }
    return ArithmeticBinder(std::move(left), std::move(right), source, context).bind(form);
}

ExpressionPtr negated(ExpressionPtr operand, std::string_view source, Context& context) {
    Type type = operandType(operand->type());
    operand = converted(std::move(operand), type, context);
    // A constant whose negative may not be an integer becomes a decimal.
    if (type.kind == Kind::Integer && (type.isUnsigned || type.length >= 19) &&
        operand->varies() < Varies::EachRow) {
        type.kind = Kind::Decimal;
    }
    type.isUnsigned = type.isFloat = false;
    type.column = nullptr;
    const auto step = [limits = Limits(type, source, context)](const Value& value, Value& out) {
        if (const auto* real = std::get_if<double>(&value)) {
            out = -*real;
        } else if (const Int128 units = -std::get<Int128>(value); limits.allow(units)) {
            out = units;
        } else {
            out = schema::Null();
        }
    };
    return unary(std::move(operand), type, step);
}

void divisionByZero(Context& context) {
    if (context.variables.mode.errorForDivisionByZero) {
        context.diagnostics.complain(errorOf(Errno::DivisionByZero, "Division by 0"));
    }
}

Type quotientType(const Type& dividend, const Type& divisor, unsigned extraDecimals) {
    // The server divides in groups of nine digits. Beyond three groups, and one more than is shown,
    // they would leave too few of the 38 for the whole part.
    const auto inGroups = [](unsigned digits) { return (digits + 8) / 9 * 9; };
    const unsigned shown = std::min(dividend.shownScale + extraDecimals, schema::decimalDigitLimit);
    const unsigned held = std::max(inGroups(dividend.scale) + inGroups(divisor.scale),
                                   inGroups(dividend.scale + divisor.scale + extraDecimals));
    const unsigned kept = std::min({held, std::max(27U, shown + 9), schema::decimalDigitLimit});
    Type type = scaledType(Kind::Decimal, std::max<unsigned>(kept, dividend.scale));
    type.shownScale = static_cast<std::uint8_t>(shown);
    if (dividend.length != 0) {
        type.length = std::min(dividend.length + divisor.shownScale + extraDecimals,
                               schema::decimalDigitLimit);
    }
    return type;
}

std::optional<Int128> exactQuotient(Int128 dividend, unsigned dividendScale, Int128 divisor,
                                    unsigned divisorScale, unsigned scale) {
    if (const unsigned shift = scale - dividendScale + divisorScale; shift < powersOfTen.size()) {
        if (const auto widened = productOf(dividend, powersOfTen[shift])) {
            return quotientOf(*widened, divisor);
        }
    }
    const auto quotient = schema::Decimal{dividend, static_cast<int>(dividendScale)}.over(
        {divisor, static_cast<int>(divisorScale)}, static_cast<int>(scale));
    return quotient ? rescaled(quotient->units, quotient->scale, scale) : std::nullopt;
}

} // namespace fernbench::mysql
