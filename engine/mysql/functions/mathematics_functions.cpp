// Signs, powers, logarithms, trigonometry and random numbers.
#include "engine/mysql/expression/arithmetic.h"
#include "engine/mysql/functions/function_tables.h"

#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <random>

namespace fernbench::mysql::functions {
namespace {

Status prepareAbsolute(Call& call) {
    call.type = call.typeAt(0);
    call.type.isFloat = false;
    call.type.column = nullptr;
    return {};
}

const Value& absolute(Call& call) {
    if (call.type.kind == Kind::Real) {
        return call.giveReal(std::abs(call.real(0)));
    }
    const Int128 number = call.exact(0);
    if (call.type.kind == Kind::Integer && number == INT64_MIN) {
        return call.overflow();
    }
    return call.giveExact(number < 0 ? -number : number);
}

const Value& signOf(Call& call) {
    return call.giveExact(int{call.real(0) > 0} - int{call.real(0) < 0});
}

/// The operator becomes the only argument.
Status prepareModulo(Call& call) {
    ExpressionPtr bound =
        FB_TRY(bindArithmetic(syntax::Form::Modulo, std::move(call.arguments[0].expression),
                              std::move(call.arguments[1].expression), call.source, call.context));
    call.type = bound->type();
    call.arguments.clear();
    call.arguments.push_back({.expression = std::move(bound)});
    return {};
}

template <double (*Apply)(double)>
const Value& realFunction(Call& call) {
    return call.giveReal(Apply(call.real(0)));
}

/// It is null outside its domain.
template <double (*Apply)(double)>
const Value& partialFunction(Call& call) {
    const double result = Apply(call.real(0));
    return std::isnan(result) ? nullValue : call.giveReal(result);
}

const Value& noLogarithm(Call& call) {
    divisionByZero(call.context);
    return nullValue;
}

template <double (*Apply)(double)>
const Value& logarithm(Call& call) {
    return call.real(0) > 0 ? call.giveReal(Apply(call.real(0))) : noLogarithm(call);
}

const Value& logarithmToBase(Call& call) {
    if (call.size() == 1) {
        return logarithm<std::log>(call);
    }
    const double base = call.real(0);
    return base > 0 && base != 1 && call.real(1) > 0
               ? call.giveReal(std::log(call.real(1)) / std::log(base))
               : noLogarithm(call);
}

double binaryLogarithm(double number) {
    return std::log(number) / std::numbers::ln2;
}

double cotangent(double angle) {
    return 1 / std::tan(angle);
}

double inDegrees(double angle) {
    return angle * (180 / std::numbers::pi);
}

double inRadians(double angle) {
    return angle * (std::numbers::pi / 180);
}

const Value& arcTangent(Call& call) {
    return call.giveReal(call.size() == 1 ? std::atan(call.real(0))
                                          : std::atan2(call.real(0), call.real(1)));
}

Status preparePi(Call& call) {
    call.type = fixedRealType(6);
    return {};
}

/// MySQL's generator, so that a seed gives its numbers.
class SeededRandom {
public:
    void seed(std::uint32_t number) {
        first_ = (number * 0x10001 + 55555555) % modulus;
        second_ = number * 0x10000001 % modulus;
    }
    double next() {
        first_ = (first_ * 3 + second_) % modulus;
        second_ = (first_ + second_ + 33) % modulus;
        return static_cast<double>(first_) / modulus;
    }

    std::optional<std::uint64_t> seededRun;

private:
    static constexpr std::uint64_t modulus = 0x3FFFFFFF;

    std::uint64_t first_ = 0;
    std::uint64_t second_ = 0;
};

/// A constant seed starts a sequence in each run, and any other seed starts one for each row.
const Value& randomNumber(Call& call) {
    if (call.size() == 0) {
        thread_local std::mt19937_64 generator(std::random_device{}());
        return call.giveReal(std::ldexp(static_cast<double>(generator() >> 11), -53));
    }
    auto& random = call.kept<SeededRandom>();
    if (call.arguments[0].expression->varies() > Varies::EachRun ||
        random.seededRun != call.context.runNumber) {
        random.seed(call.evaluate(0) ? static_cast<std::uint32_t>(call.exact(0)) : 0);
        random.seededRun = call.context.runNumber;
    }
    return call.giveReal(random.next());
}

/// It takes its argument as the operators on bits do.
Status prepareBitCount(Call& call) {
    ExpressionPtr& number = call.arguments[0].expression;
    number = FB_TRY(bindArithmetic(syntax::Form::BitOr, std::move(number),
                                   constant({integerType, falseValue}), call.source, call.context));
    return {};
}

const Value& bitCount(Call& call) {
    return call.giveExact(std::popcount(static_cast<std::uint64_t>(call.exact(0))));
}

} // namespace

Functions mathematicsFunctions() {
    static constexpr auto table = std::to_array<Function>({
        {"abs", "n", {}, absolute, prepareAbsolute},
        {"sign", "r", integerType, signOf},
        {"mod", "aa", {}, [](Call& call) -> auto& { return call.value(0); }, prepareModulo},
        {"pow power", "rr", realType,
         [](Call& call) -> auto& { return call.giveReal(std::pow(call.real(0), call.real(1))); }},
        {"sqrt", "r", realType, partialFunction<std::sqrt>},
        {"exp", "r", realType, realFunction<std::exp>},
        {"ln", "r", realType, logarithm<std::log>},
        {"log", "r|r", realType, logarithmToBase},
        {"log2", "r", realType, logarithm<binaryLogarithm>},
        {"log10", "r", realType, logarithm<std::log10>},
        {"sin", "r", realType, realFunction<std::sin>},
        {"cos", "r", realType, realFunction<std::cos>},
        {"tan", "r", realType, realFunction<std::tan>},
        {"cot", "r", realType, realFunction<cotangent>},
        {"asin", "r", realType, partialFunction<std::asin>},
        {"acos", "r", realType, partialFunction<std::acos>},
        {"atan atan2", "r|r", realType, arcTangent},
        {"degrees", "r", realType, realFunction<inDegrees>},
        {"radians", "r", realType, realFunction<inRadians>},
        {"pi",
         "",
         {},
         [](Call& call) -> auto& { return call.giveReal(std::numbers::pi); },
         preparePi},
        {"rand", "|I", realType, randomNumber, nullptr, Varies::EachTime},
        {"bit_count", "a", integerType, bitCount, prepareBitCount},
    });
    return table;
}

} // namespace fernbench::mysql::functions
