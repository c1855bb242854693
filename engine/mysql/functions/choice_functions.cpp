// Functions that choose among their arguments.
#include "engine/mysql/functions/function_tables.h"
#include "engine/mysql/functions/moments.h"
#include "engine/mysql/values/conversion.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace fernbench::mysql::functions {
namespace {

std::vector<Type> typesFrom(const Call& call, std::size_t first) {
    std::vector<Type> types;
    for (std::size_t at = first; at < call.size(); ++at) {
        types.push_back(call.typeAt(at));
    }
    return types;
}

void convertFrom(Call& call, std::size_t first, const Type& to) {
    for (std::size_t at = first; at < call.size(); ++at) {
        call.convertArgument(at, to);
    }
}

/// The result is one of the arguments from `First` on.
template <std::size_t First>
Status prepareChoice(Call& call) {
    call.type = FB_TRY(commonType(typesFrom(call, First)));
    if (call.type.kind == Kind::Binary) {
        std::vector<std::size_t> places(call.size() - First);
        std::iota(places.begin(), places.end(), First);
        call.type = FB_TRY(call.settleStrings(places));
    }
    convertFrom(call, First, call.type);
    return {};
}

Status prepareIf(Call& call) {
    ExpressionPtr& test = call.arguments[0].expression;
    test = condition(std::move(test), call.context);
    return prepareChoice<1>(call);
}

const Value& chooseIfTrue(Call& call) {
    const bool holds = call.evaluate(0) && call.exact(0) != 0;
    return call.arguments[holds ? 1 : 2].expression->evaluate();
}

const Value& chooseIfNotNull(Call& call) {
    return call.arguments[call.evaluate(0) ? 1 : 2].expression->evaluate();
}

const Value& firstNotNull(Call& call) {
    for (std::size_t at = 0; at < call.size(); ++at) {
        if (call.evaluate(at)) {
            return call.value(at);
        }
    }
    return nullValue;
}

/// The first argument of NULLIF is both compared and given, and each may need a conversion.
struct NullIfState {
    Type compared;
    Value subject;
};

Status prepareNullIf(Call& call) {
    const Type compared = FB_TRY(comparedAs(call.typeAt(0), call.typeAt(1)));
    call.kept<NullIfState>().compared = compared;
    call.convertArgument(1, compared);
    call.type = FB_TRY(commonType(std::array{call.typeAt(0)}));
    return {};
}

const Value& nullIfEqual(Call& call) {
    Diagnostics& diagnostics = call.context.diagnostics;
    auto& [compared, subject] = call.kept<NullIfState>();
    convert(call.typeAt(0), call.value(0), compared, subject, diagnostics);
    if (!isNull(subject) && call.evaluate(1) && compare(compared, subject, call.value(1)) == 0) {
        return nullValue;
    }
    convert(call.typeAt(0), call.value(0), call.type, call.result, diagnostics);
    return call.result;
}

template <int Sign>
const Value& extreme(Call& call) {
    const Value* best = &call.value(0);
    for (std::size_t at = 1; at < call.size(); ++at) {
        if (Sign * compare(call.type, call.value(at), *best) > 0) {
            best = &call.value(at);
        }
    }
    return *best;
}

template <int Sign>
const Value& exactExtreme(Call& call) {
    std::size_t best = 0;
    for (std::size_t at = 1; at < call.size(); ++at) {
        if (Sign > 0 ? call.exact(at) > call.exact(best) : call.exact(at) < call.exact(best)) {
            best = at;
        }
    }
    return call.value(best);
}

/// Some arguments are dates or times and some are not. MariaDB makes a zero date of one that cannot
/// be read.
template <int Sign>
const Value& mixedExtreme(Call& call) {
    auto& candidate = call.kept<Value>();
    for (std::size_t at = 0; at < call.size(); ++at) {
        convert(call.typeAt(at), call.value(at), call.type, candidate, call.context.diagnostics);
        if (isNull(candidate)) {
            return call.fail(
                unsupported("what is no date or time beside one, in '{}'", call.source));
        }
        if (at == 0 || Sign * compare(call.type, candidate, call.result) > 0) {
            call.result = candidate;
        }
    }
    return call.result;
}

/// Unlike in a CASE, a date wins over a text, and a text beside a number is a number.
template <int Sign>
Status prepareExtreme(Call& call) {
    std::vector<Type> types = typesFrom(call, 0);
    std::erase_if(types, [](const Type& type) { return type.kind == Kind::Null; });
    const auto numbers = std::ranges::count_if(types, &Type::isNumber);
    const auto temporals = std::ranges::count_if(types, &Type::isTemporal);
    if (temporals > 0 && temporals < std::ssize(types)) {
        std::erase_if(types, [](const Type& type) { return !type.isTemporal(); });
        call.type = FB_TRY(commonType(types));
        for (std::size_t at = 0; at < call.size() && call.type.kind != Kind::Date; ++at) {
            const unsigned decimals = decimalsOf(call, at, call.type.kind);
            call.type = scaledType(call.type.kind, std::max<unsigned>(call.type.scale, decimals));
        }
        call.compute = mixedExtreme<Sign>;
        return {};
    }
    if (numbers == 0 || numbers == std::ssize(types)) {
        FB_TRY(prepareChoice<0>(call));
    } else if (std::ranges::any_of(types, &Type::isHexadecimal)) {
        return unsupported("a hexadecimal literal beside a number, in '{}'", call.source);
    } else {
        call.type = realType;
        convertFrom(call, 0, realType);
    }
    call.compute = call.type.isExact() ? exactExtreme<Sign> : extreme<Sign>;
    return {};
}

/// Exact numbers are compared as they are, and all else as reals.
Status compareAsNumbers(Call& call) {
    const std::vector<Type> types = typesFrom(call, 0);
    const bool areExact = std::ranges::all_of(
        types, [](const Type& type) { return type.isExact() || type.kind == Kind::Null; });
    convertFrom(call, 0, areExact ? FB_TRY(commonType(types)) : realType);
    return {};
}

const Value& intervalOf(Call& call) {
    if (!call.evaluate(0)) {
        return call.giveExact(-1);
    }
    std::size_t at = 1;
    while (at < call.size() &&
           (!call.evaluate(at) || compare(call.typeAt(0), call.value(at), call.value(0)) <= 0)) {
        ++at;
    }
    return call.giveExact(at - 1);
}

Status prepareField(Call& call) {
    if (std::ranges::any_of(typesFrom(call, 0), &Type::isNumber)) {
        return compareAsNumbers(call);
    }
    for (std::size_t at = 0; at < call.size(); ++at) {
        call.convertArgument(at, 'b');
    }
    return {};
}

const Value& placeAmongOthers(Call& call) {
    if (call.evaluate(0)) {
        for (std::size_t at = 1; at < call.size(); ++at) {
            if (call.evaluate(at) && compare(call.typeAt(0), call.value(0), call.value(at)) == 0) {
                return call.giveExact(at);
            }
        }
    }
    return call.giveExact(0);
}

const Value& elementAt(Call& call) {
    const std::int64_t place = static_cast<std::uint32_t>(call.exact(0));
    return place > 0 && place < std::ssize(call.arguments)
               ? call.arguments[place].expression->evaluate()
               : nullValue;
}

} // namespace

Functions choiceFunctions() {
    static constexpr auto table = std::to_array<Function>({
        {"if", "AAA", {}, chooseIfTrue, prepareIf},
        {"ifnull nvl", "AA", {}, firstNotNull, prepareChoice<0>},
        {"nvl2", "AAA", {}, chooseIfNotNull, prepareChoice<1>},
        {"coalesce", "A*", {}, firstNotNull, prepareChoice<0>},
        {"nullif", "aA", {}, nullIfEqual, prepareNullIf},
        {"isnull", "A", integerType,
         [](Call& call) -> auto& { return call.giveExact(call.evaluate(0) ? 0 : 1); }},
        {"least", "aa*", {}, nullptr, prepareExtreme<-1>},
        {"greatest", "aa*", {}, nullptr, prepareExtreme<1>},
        {"interval", "AA*", integerType, intervalOf, compareAsNumbers},
        {"field", "AA*", integerType, placeAmongOthers, prepareField},
        {"elt", "iS*", textType, elementAt},
    });
    return table;
}

} // namespace fernbench::mysql::functions
