#include "harness/workload/generators/expression.h"

#include "engine/base/text.h"
#include "engine/schema/tokens.h"
#include "engine/schema/value.h"
#include "harness/workload/generators/functions.h"

#include <fmt/format.h>

#include <cmath>

namespace fernbench::workload {
namespace {

using schema::Token;

constexpr int nestingLimit = 32;
constexpr std::size_t lengthLimit = 4096;

Expression wholeConstant(Int128 number) {
    return WholeExpression(Constant<Int128>{number});
}

bool isConstant(const Expression& expression) {
    return std::visit(
        [](const auto& inner) {
            return inner.template target<Constant<Int128>>() != nullptr ||
                   inner.template target<Constant<double>>() != nullptr;
        },
        expression);
}

/// Works a pure expression out now, if its operands are constant. One that fails is left to do so
/// in a row.
Expression folded(Expression expression, const Arguments& operands) {
    if (!std::ranges::all_of(operands, isConstant)) {
        return expression;
    }
    Draw draw;
    const auto* whole = std::get_if<WholeExpression>(&expression);
    Expression constant =
        whole != nullptr
            ? wholeConstant((*whole)(draw))
            : RealExpression(Constant<double>{std::get<RealExpression>(expression)(draw)});
    return draw.error == nullptr ? std::move(constant) : std::move(expression);
}

Result<Expression> numberConstant(const std::string& text) {
    if (text.find('.') == std::string::npos) {
        const auto whole =
            schema::parseValue({schema::TypeKind::Decimal, schema::decimalDigitLimit}, text);
        if (whole) {
            return wholeConstant(std::get<Int128>(*whole));
        }
    }
    const double real =
        std::get<double>(FB_TRY(schema::parseValue({schema::TypeKind::Double}, text)));
    return RealExpression(Constant<double>{real});
}

class Parser {
public:
    Parser(schema::Tokens tokens, const NameResolver& resolve)
        : in_(std::move(tokens)), resolve_(resolve) {}

    Result<Expression> parse() {
        Expression whole = FB_TRY(sum());
        if (!in_.atEnd()) {
            return in_.unexpected("an operator");
        }
        return whole;
    }

private:
    Result<Expression> sum() {
        Expression left = FB_TRY(product());
        while (in_.at("+") || in_.at("-")) {
            const char operation = in_.take().text[0];
            left = FB_TRY(applyOperator(operation, left, FB_TRY(product())));
        }
        return left;
    }

    Result<Expression> product() {
        Expression left = FB_TRY(factor());
        while (in_.at("*") || in_.at("/") || in_.at("%") || in_.at("div")) {
            const char operation = lowered(in_.take().text)[0];
            left = FB_TRY(applyOperator(operation, left, FB_TRY(factor())));
        }
        return left;
    }

    Result<Expression> factor() {
        if (++depth_ > nestingLimit) {
            return invalid("it nests more than {} deep", nestingLimit);
        }
        Result<Expression> result = primary();
        --depth_;
        return result;
    }

    Result<Expression> primary() {
        if (in_.accept("-")) {
            return applyOperator('-', wholeConstant(0), FB_TRY(factor()));
        }
        if (in_.accept("(")) {
            Expression inner = FB_TRY(sum());
            FB_TRY(in_.expect(")"));
            return inner;
        }
        if (in_.peek().kind == Token::Kind::Number) {
            return numberConstant(in_.take().text);
        }
        if (in_.peek().kind == Token::Kind::String) {
            return TextExpression(
                [text = in_.take().text](Draw&, std::string& out) { out += text; });
        }
        if (in_.accept("row")) {
            return WholeExpression([](Draw& draw) { return draw.row; });
        }
        std::string name = FB_TRY(in_.name("a number, a 'text', a name or a function"));
        if (in_.accept("(")) {
            return call(lowered(name));
        }
        if (in_.accept(".")) {
            name += "." + FB_TRY(in_.name("a column name"));
        }
        return resolve_(name);
    }

    Result<Expression> call(const std::string& name) {
        std::vector<Expression> arguments;
        while (!in_.accept(")")) {
            if (!arguments.empty() && !in_.accept(",")) {
                return in_.unexpected("',' or ')'");
            }
            arguments.push_back(FB_TRY(sum()));
        }
        return applyFunction(name, arguments);
    }

    schema::Tokens in_;
    const NameResolver& resolve_;
    int depth_ = 0;
};

[[gnu::always_inline]] inline Int128 calculate(char operation, Int128 a, Int128 b, Draw& draw) {
    constexpr Int128 limit = Int128{1} << 126;
    Int128 result = 0;
    if (operation == 'd' || operation == '%') {
        if (b == 0) {
            draw.error = "it divides by zero";
            return 0;
        }
        if (UInt128(a | b) >> 64 == 0) [[likely]] { // The processor can divide these itself.
            return operation == 'd' ? std::uint64_t(a) / std::uint64_t(b)
                                    : std::uint64_t(a) % std::uint64_t(b);
        }
        const Int128 quotient = a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
        return operation == 'd' ? quotient : a - quotient * b;
    }
    const bool overflows = operation == '*'
                               ? __builtin_mul_overflow(a, b, &result)
                               : __builtin_add_overflow(a, operation == '+' ? b : -b, &result);
    if (overflows || result > limit || result < -limit) {
        draw.error = "a number grows too large";
        return 0;
    }
    return result;
}

// Operands are drawn in separate statements, since C++ leaves the order of arguments open.
Result<Expression> combine(char operation, const Expression& left, const Expression& right) {
    const auto* wholeLeft = std::get_if<WholeExpression>(&left);
    const auto* wholeRight = std::get_if<WholeExpression>(&right);
    if (wholeLeft != nullptr && wholeRight != nullptr && operation != '/') {
        if (const auto* constant = wholeRight->target<Constant<Int128>>()) {
            return WholeExpression([operation, a = *wholeLeft, b = constant->value](Draw& draw) {
                return calculate(operation, a(draw), b, draw);
            });
        }
        return WholeExpression([operation, a = *wholeLeft, b = *wholeRight](Draw& draw) {
            const Int128 first = a(draw);
            return calculate(operation, first, b(draw), draw);
        });
    }
    if (operation == 'd' || operation == '%') {
        return invalid("'div' and '%' need whole numbers");
    }
    RealExpression a = FB_TRY(asReal(left));
    RealExpression b = FB_TRY(asReal(right));
    return RealExpression([operation, a = std::move(a), b = std::move(b)](Draw& draw) {
        const double x = a(draw);
        const double y = b(draw);
        if (operation == '/') {
            draw.error = y == 0 ? "it divides by zero" : draw.error;
            return x / y;
        }
        return operation == '*' ? x * y : x + (operation == '+' ? y : -y);
    });
}

} // namespace

Result<Expression> compileExpression(std::string_view text, const NameResolver& resolve) {
    if (text.size() > lengthLimit) {
        return invalid("it is longer than {} characters", lengthLimit);
    }
    auto tokens = schema::Tokens::read(text);
    if (!tokens) {
        return invalid("a quotation or comment in it is never closed");
    }
    return Parser(*std::move(tokens), resolve).parse();
}

TextExpression asText(const Expression& expression) {
    return std::visit(
        []<typename Kind>(const Kind& inner) -> TextExpression {
            if constexpr (std::is_same_v<Kind, TextExpression>) {
                return inner;
            } else {
                return
                    [inner](Draw& draw, std::string& out) { out += fmt::to_string(inner(draw)); };
            }
        },
        expression);
}

Result<RealExpression> asReal(const Expression& expression) {
    if (const auto* whole = std::get_if<WholeExpression>(&expression)) {
        return RealExpression(
            [inner = *whole](Draw& draw) { return static_cast<double>(inner(draw)); });
    }
    if (const auto* real = std::get_if<RealExpression>(&expression)) {
        return *real;
    }
    return invalid("a number is needed where it has a text");
}

Int128 nearestWhole(double value, Draw& draw) {
    if (!(std::abs(value) < 1e37)) {
        draw.error = "a number grows too large";
        return 0;
    }
    return static_cast<Int128>(std::round(value));
}

Result<Expression> applyOperator(char operation, const Expression& left, const Expression& right) {
    return folded(FB_TRY(combine(operation, left, right)), {left, right});
}

Result<Expression> applyFunction(const std::string& name, const Arguments& arguments) {
    std::vector<std::string> names;
    for (const auto family : {numberFunctions(), textFunctions(), groupFunctions()}) {
        for (const Function& function : family) {
            if (function.name != name) {
                names.emplace_back(function.name);
            } else if (arguments.size() < function.least || arguments.size() > function.most) {
                return invalid("write {}({})", name, function.usage);
            } else {
                Expression made = FB_TRY(within(name, function.make(arguments)));
                return function.isPure ? folded(std::move(made), arguments) : std::move(made);
            }
        }
    }
    return invalid("there is no function '{}'; {}", name, suggestion(name, names));
}

} // namespace fernbench::workload
