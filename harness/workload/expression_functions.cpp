// The functions that a generator can call.
#include "engine/base/text.h"
#include "engine/schema/value.h"
#include "harness/workload/expression.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace fernbench::workload {
namespace {

using Arguments = std::vector<Expression>;

constexpr std::string_view alphabet =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/";
constexpr Int128 textLimit = 16 * mebibyte;

Result<WholeExpression> asWhole(const Expression& expression) {
    if (const auto* whole = std::get_if<WholeExpression>(&expression)) {
        return *whole;
    }
    return invalid("it needs whole numbers");
}

Result<RealExpression> optionalReal(const Arguments& arguments, std::size_t index,
                                    double fallback) {
    if (index < arguments.size()) {
        return asReal(arguments[index]);
    }
    return RealExpression([fallback](Draw&) { return fallback; });
}

/// A whole number from the first argument to the second, placed by `pick`.
template <typename Pick>
Result<Expression> between(const Arguments& arguments, const Pick& pick) {
    const WholeExpression low = FB_TRY(asWhole(arguments[0]));
    const WholeExpression high = FB_TRY(asWhole(arguments[1]));
    return WholeExpression([low, high, pick](Draw& draw) {
        const Int128 least = low(draw);
        const Int128 most = high(draw);
        if (most < least || UInt128(most) - UInt128(least) > UINT64_MAX) {
            draw.error = "a range ends before it starts, or holds more than 2^64 numbers";
            return least;
        }
        return least + pick(draw, UInt128(most - least) + 1);
    });
}

Result<Expression> uniform(const Arguments& arguments) {
    return between(arguments, [](Draw& draw, UInt128 count) { return draw.random.uniform(count); });
}

Result<Expression> skewed(const Arguments& arguments, double usual,
                          std::uint64_t (Random::*distribution)(UInt128, double)) {
    const RealExpression shape = FB_TRY(optionalReal(arguments, 2, usual));
    return between(arguments, [shape, distribution](Draw& draw, UInt128 count) -> std::uint64_t {
        const double value = shape(draw);
        if (!(value > 0 && value <= 20)) {
            draw.error = "a skew or power must be above 0, and at most 20";
            return 0;
        }
        return (draw.random.*distribution)(count, value);
    });
}

Result<Expression> zipfian(const Arguments& arguments) {
    return skewed(arguments, Random::zipfianSkew, &Random::zipfian);
}

Result<Expression> pareto(const Arguments& arguments) {
    return skewed(arguments, Random::paretoPower, &Random::pareto);
}

Result<Expression> sequential(const Arguments& arguments) {
    const Expression first =
        arguments.empty() ? WholeExpression([](Draw&) { return 1; }) : arguments[0];
    return applyOperator('+', first, WholeExpression([](Draw& draw) { return draw.row; }));
}

Result<Expression> real(const Arguments& arguments) {
    const RealExpression low = FB_TRY(asReal(arguments[0]));
    const RealExpression high = FB_TRY(asReal(arguments[1]));
    return RealExpression([low, high](Draw& draw) {
        const double least = low(draw);
        const double width = high(draw) - least;
        return least + width * draw.random.fraction();
    });
}

Result<Expression> rounded(const Arguments& arguments) {
    const RealExpression number = FB_TRY(asReal(arguments[0]));
    if (arguments.size() == 1) {
        return WholeExpression([number](Draw& draw) { return nearestWhole(number(draw), draw); });
    }
    const RealExpression decimals = FB_TRY(asReal(arguments[1]));
    return RealExpression([number, decimals](Draw& draw) {
        const double unit = std::pow(10, decimals(draw));
        return std::round(number(draw) * unit) / unit;
    });
}

Result<Expression> floored(const Arguments& arguments) {
    const RealExpression number = FB_TRY(asReal(arguments[0]));
    return WholeExpression(
        [number](Draw& draw) { return nearestWhole(std::floor(number(draw)), draw); });
}

Result<Expression> hash(const Arguments& arguments) {
    const WholeExpression number = FB_TRY(asWhole(arguments[0]));
    return WholeExpression([number](Draw& draw) {
        return scramble(static_cast<std::uint64_t>(number(draw)) + 1) >> 1;
    });
}

Result<Expression> patternText(const Arguments& arguments) {
    return TextExpression([pattern = asText(arguments[0])](Draw& draw, std::string& out) {
        const std::size_t start = out.size();
        pattern(draw, out);
        for (std::size_t i = start; i < out.size(); ++i) {
            if (out[i] == '#' || out[i] == '*') {
                out[i] = alphabet[draw.random.uniform(out[i] == '#' ? 10 : alphabet.size())];
            } else if (out[i] == '?') {
                out[i] = alphabet[10 + draw.random.uniform(26)];
            }
        }
    });
}

Result<Expression> letters(const Arguments& arguments) {
    const auto length =
        std::get<WholeExpression>(FB_TRY(uniform({arguments[0], arguments.back()})));
    return TextExpression([length](Draw& draw, std::string& out) {
        Int128 left = length(draw);
        draw.error = left > textLimit ? "a text grows beyond 16 MiB" : draw.error;
        for (; left > 0 && left <= textLimit; --left) {
            out.push_back(alphabet[10 + draw.random.uniform(26)]);
        }
    });
}

std::vector<TextExpression> allAsText(const Arguments& arguments) {
    std::vector<TextExpression> texts(arguments.size());
    std::ranges::transform(arguments, texts.begin(), asText);
    return texts;
}

Result<Expression> concat(const Arguments& arguments) {
    return TextExpression([parts = allAsText(arguments)](Draw& draw, std::string& out) {
        for (const TextExpression& part : parts) {
            part(draw, out);
        }
    });
}

Result<Expression> choice(const Arguments& arguments) {
    if (std::ranges::all_of(arguments,
                            [](const Expression& one) { return asWhole(one).has_value(); })) {
        return WholeExpression([arguments](Draw& draw) {
            return std::get<WholeExpression>(arguments[draw.random.uniform(arguments.size())])(
                draw);
        });
    }
    return TextExpression([parts = allAsText(arguments)](Draw& draw, std::string& out) {
        parts[draw.random.uniform(parts.size())](draw, out);
    });
}

Result<Expression> nulls(const Arguments& arguments) {
    const RealExpression share = FB_TRY(asReal(arguments[0]));
    return std::visit(
        [&share]<typename Kind>(const Kind& inner) -> Expression {
            return Kind([share, inner](Draw& draw, auto&... out) {
                const double chance = share(draw);
                draw.isNull = draw.random.fraction() < chance || draw.isNull;
                return inner(draw, out...);
            });
        },
        arguments[1]);
}

template <schema::TypeKind kind>
Result<Expression> moment(const Arguments& arguments) {
    Draw draw;
    std::string text;
    asText(arguments[0])(draw, text);
    const Int128 number = std::get<Int128>(FB_TRY(schema::parseValue({kind}, text)));
    return WholeExpression([number](Draw&) { return number; });
}

struct Function {
    std::string_view name;
    std::string_view usage;
    std::size_t least;
    std::size_t most;
    Result<Expression> (*make)(const Arguments&);
};

constexpr auto functions = std::to_array<Function>({
    {"sequential", "[first]", 0, 1, sequential},
    {"uniform", "least, most", 2, 2, uniform},
    {"zipfian", "least, most[, skew]", 2, 3, zipfian},
    {"pareto", "least, most[, power]", 2, 3, pareto},
    {"real", "least, most", 2, 2, real},
    {"round", "number[, decimals]", 1, 2, rounded},
    {"floor", "number", 1, 1, floored},
    {"hash", "number", 1, 1, hash},
    {"text", "'pattern'", 1, 1, patternText},
    {"letters", "least[, most]", 1, 2, letters},
    {"concat", "part, ...", 1, SIZE_MAX, concat},
    {"choice", "value, ...", 1, SIZE_MAX, choice},
    {"nulls", "share, value", 2, 2, nulls},
    {"date", "'2026-01-31'", 1, 1, moment<schema::TypeKind::Date>},
    {"datetime", "'2026-01-31 12:00:00'", 1, 1, moment<schema::TypeKind::DateTime>},
});

} // namespace

Result<Expression> applyFunction(const std::string& name, const Arguments& arguments) {
    std::vector<std::string> names;
    for (const Function& function : functions) {
        if (function.name != name) {
            names.emplace_back(function.name);
        } else if (arguments.size() < function.least || arguments.size() > function.most) {
            return invalid("write {}({})", name, function.usage);
        } else {
            return within(name, function.make(arguments));
        }
    }
    return invalid("there is no function '{}'; {}", name, suggestion(name, names));
}

} // namespace fernbench::workload
