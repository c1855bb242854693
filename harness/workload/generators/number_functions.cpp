// The functions that make numbers and dates.
#include "engine/base/text.h"
#include "engine/schema/value.h"
#include "harness/workload/generators/functions.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

namespace fernbench::workload {
namespace {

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
    const auto from = [&pick](const auto& first, const auto& last) {
        return WholeExpression([first, last, pick](Draw& draw) {
            const Int128 least = first(draw);
            const Int128 most = last(draw);
            if (most < least || UInt128(most) - UInt128(least) > UINT64_MAX) {
                draw.error = "a range ends before it starts, or holds more than 2^64 numbers";
                return least;
            }
            return least + pick(draw, UInt128(most - least) + 1);
        });
    };
    const auto* fixedLow = low.target<Constant<Int128>>();
    const auto* fixedHigh = high.target<Constant<Int128>>();
    return fixedLow != nullptr && fixedHigh != nullptr ? from(*fixedLow, *fixedHigh)
                                                       : from(low, high);
}

Result<Expression> uniform(const Arguments& arguments) {
    return between(arguments, [](Draw& draw, UInt128 count) { return draw.random.uniform(count); });
}

Result<Expression> special(const Arguments& arguments) {
    return between(arguments, [](Draw& draw, UInt128 count) { return draw.random.special(count); });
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

/// The bits of two uniform numbers together favour the places that have many of them set.
Result<Expression> nonUniform(const Arguments& arguments) {
    const WholeExpression bits =
        FB_TRY(uniformBetween(WholeExpression(Constant<Int128>{0}), arguments[0]));
    const WholeExpression low = FB_TRY(asWhole(arguments[1]));
    return between({arguments[1], arguments[2]}, [bits, low](Draw& draw, UInt128 count) {
        const Int128 least = low(draw);
        const Int128 plain = least + draw.random.uniform(count);
        return static_cast<std::uint64_t>(static_cast<UInt128>(bits(draw) | plain) % count);
    });
}

Result<Expression> byChance(const Arguments& arguments) {
    const RealExpression share = FB_TRY(asReal(arguments[0]));
    return WholeExpression([share](Draw& draw) {
        const double likelihood = share(draw);
        return draw.random.fraction() < likelihood ? 1 : 0;
    });
}

/// Its stream is that of no column, so it gives the same wherever it stands.
Result<Expression> ofRow(const Arguments& arguments) {
    const WholeExpression number = FB_TRY(asWhole(arguments[0]));
    return std::visit(
        [&number]<typename Kind>(const Kind& inner) -> Expression {
            return Kind([number, inner](Draw& draw, auto&... out) {
                const Int128 row = number(draw);
                draw.error = row < 0 ? "rows are numbered from 0" : draw.error;
                const Detour detour(draw, 0, static_cast<std::uint64_t>(row));
                return inner(draw, out...);
            });
        },
        arguments[1]);
}

Result<Expression> sequential(const Arguments& arguments) {
    const Expression first =
        arguments.empty() ? WholeExpression(Constant<Int128>{1}) : arguments[0];
    return applyOperator('+', WholeExpression([](Draw& draw) { return draw.row; }), first);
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

/// FNV-1a over the number's eight bytes, without its sign, as in YCSB.
Result<Expression> fnv(const Arguments& arguments) {
    const WholeExpression number = FB_TRY(asWhole(arguments[0]));
    return WholeExpression([number](Draw& draw) {
        auto bytes = static_cast<std::uint64_t>(number(draw));
        std::uint64_t sum = 0xcbf29ce484222325;
        for (int i = 0; i < 8; ++i, bytes >>= 8) {
            sum = (sum ^ (bytes & 0xff)) * 0x100000001b3;
        }
        return sum >> 63 != 0 ? 0 - sum : sum;
    });
}

template <bool greater>
Result<Expression> extreme(const Arguments& arguments) {
    const auto of = []<typename Kind>(const Kind& a, const Kind& b) -> Expression {
        return Kind([a, b](Draw& draw) {
            const auto first = a(draw);
            const auto second = b(draw);
            return (first > second) == greater ? first : second;
        });
    };
    if (asWhole(arguments[0]) && asWhole(arguments[1])) {
        return of(*asWhole(arguments[0]), *asWhole(arguments[1]));
    }
    const RealExpression first = FB_TRY(asReal(arguments[0]));
    return of(first, FB_TRY(asReal(arguments[1])));
}

Result<Expression> logarithm(const Arguments& arguments) {
    const RealExpression number = FB_TRY(asReal(arguments[0]));
    return RealExpression([number](Draw& draw) { return std::log(number(draw)); });
}

Result<Expression> dayAsDigits(const Arguments& arguments) {
    const WholeExpression days = FB_TRY(asWhole(arguments[0]));
    return WholeExpression([days](Draw& draw) {
        const std::chrono::year_month_day date{
            std::chrono::sys_days(std::chrono::days(static_cast<int>(days(draw))))};
        return static_cast<int>(date.year()) * 10000 +
               static_cast<int>(static_cast<unsigned>(date.month()) * 100 +
                                static_cast<unsigned>(date.day()));
    });
}

Result<Expression> digitsAsDay(const Arguments& arguments) {
    const WholeExpression digits = FB_TRY(asWhole(arguments[0]));
    return WholeExpression([digits](Draw& draw) {
        const auto number = static_cast<int>(digits(draw));
        const std::chrono::year_month_day date =
            std::chrono::year(number / 10000) / (number / 100 % 100) / (number % 100);
        draw.error = date.ok() ? draw.error : "the digits are no date";
        return std::chrono::sys_days(date).time_since_epoch().count();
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
    return WholeExpression(Constant<Int128>{number});
}

template <schema::TypeKind kind>
Result<Expression> momentAsText(const Arguments& arguments) {
    const WholeExpression number = FB_TRY(asWhole(arguments[0]));
    return TextExpression([number](Draw& draw, std::string& out) {
        if (schema::Value value = number(draw); schema::conform({kind}, value)) {
            out += schema::formatValue({kind}, value);
        } else {
            draw.error = "the number is outside the calendar";
        }
    });
}

} // namespace

Result<WholeExpression> asWhole(const Expression& expression) {
    if (const auto* whole = std::get_if<WholeExpression>(&expression)) {
        return *whole;
    }
    return invalid("it needs whole numbers");
}

Result<WholeExpression> uniformBetween(const Expression& least, const Expression& most) {
    return asWhole(FB_TRY(uniform({least, most})));
}

std::span<const Function> numberFunctions() {
    static constexpr auto all = std::to_array<Function>({
        {"sequential", "[first]", 0, 1, sequential},
        {"uniform", "least, most", 2, 2, uniform},
        {"zipfian", "least, most[, skew]", 2, 3, zipfian},
        {"pareto", "least, most[, power]", 2, 3, pareto},
        {"special", "least, most", 2, 2, special},
        {"nurand", "bits, least, most", 3, 3, nonUniform},
        {"chance", "share", 1, 1, byChance},
        {"of_row", "row, value", 2, 2, ofRow},
        {"real", "least, most", 2, 2, real},
        {"round", "number[, decimals]", 1, 2, rounded, true},
        {"floor", "number", 1, 1, floored, true},
        {"hash", "number", 1, 1, hash},
        {"fnv", "number", 1, 1, fnv},
        {"least", "a, b", 2, 2, extreme<false>, true},
        {"greatest", "a, b", 2, 2, extreme<true>, true},
        {"ln", "number", 1, 1, logarithm, true},
        {"nulls", "share, value", 2, 2, nulls},
        {"date", "'2026-01-31'", 1, 1, moment<schema::TypeKind::Date>},
        {"datetime", "'2026-01-31 12:00:00'", 1, 1, moment<schema::TypeKind::DateTime>},
        {"date_text", "days", 1, 1, momentAsText<schema::TypeKind::Date>},
        {"datetime_text", "seconds", 1, 1, momentAsText<schema::TypeKind::DateTime>},
        {"yyyymmdd", "date", 1, 1, dayAsDigits},
        {"from_yyyymmdd", "number", 1, 1, digitsAsDay},
    });
    return all;
}

} // namespace fernbench::workload
