// CEILING, FLOOR, ROUND and TRUNCATE, whose types depend on their arguments'.
#include "engine/mysql/functions/function_tables.h"
#include "engine/mysql/functions/rounding.h"
#include "engine/mysql/values/numbers.h"

#include <algorithm>
#include <array>

namespace fernbench::mysql::functions {
namespace {

/// Beyond it, every number is kept whole or becomes zero.
constexpr std::int64_t farthestPlace = 400;
/// A Real with more has as many as it needs.
constexpr std::int64_t mostFixedDecimals = 30;
/// So many always fit a BIGINT.
constexpr unsigned bigintDigits = 18;

template <Rounding Way>
const Value& rounded(Call& call) {
    const std::int64_t place =
        call.size() == 1 ? 0 : std::clamp(call.integer(1), -farthestPlace, farthestPlace);
    const Type& from = call.typeAt(0);
    if (from.kind == Kind::Real) {
        return call.giveReal(roundedReal(call.real(0), place, Way));
    }
    const std::int64_t kept = std::min<std::int64_t>({place, from.scale, call.type.scale});
    const Int128 digits = withoutDigits(call.exact(0), from.scale - kept, Way);
    const auto units = productOf(
        digits,
        powersOfTen[std::min<std::size_t>(call.type.scale - kept, schema::decimalDigitLimit)]);
    return units ? call.giveExact(*units) : call.overflow();
}

/// The digits before the point that an exact type may have.
unsigned wholeDigitsOf(const Type& type) {
    return type.length == 0 ? schema::decimalDigitLimit
                            : type.length - std::min<unsigned>(type.length, type.shownScale);
}

/// For a result without decimals that may have one digit more than its argument.
Type wholeType(const Type& from) {
    const unsigned digits = wholeDigitsOf(from) + 1;
    Type type = digits <= bigintDigits ? integerType : scaledType(Kind::Decimal, 0);
    type.isUnsigned = from.isUnsigned && type.kind == Kind::Integer;
    type.length = digits <= schema::decimalDigitLimit ? digits : 0;
    return type;
}

Status takeNumber(Call& call) {
    if (const Kind kind = call.typeAt(0).kind; kind == Kind::Time || kind == Kind::DateTime) {
        return unsupported("the rounding of a time, in '{}'", call.source);
    }
    if (ExpressionPtr& number = call.arguments[0].expression; number->type().kind == Kind::Enum) {
        number =
            retyped(std::move(number), {.kind = Kind::Integer, .isUnsigned = true, .length = 5});
    }
    call.convertArgument(0, 'n');
    call.type = call.typeAt(0);
    call.type.column = nullptr;
    return {};
}

Status prepareWhole(Call& call) {
    FB_TRY(takeNumber(call));
    if (call.type.kind == Kind::Real) {
        call.type = fixedRealType(0);
    } else if (call.type.kind == Kind::Decimal) {
        call.type = wholeType(call.type);
    }
    return {};
}

/// Empty if it varies. A null counts as zero, since the result is null anyway.
std::optional<std::int64_t> constantPlace(Call& call) {
    if (call.size() == 1) {
        return 0;
    }
    const Value* place = call.constantAt(1);
    if (place == nullptr) {
        return std::nullopt;
    }
    return isNull(*place) ? 0 : std::clamp<Int128>(std::get<Int128>(*place), -1, farthestPlace);
}

template <Rounding Way>
Status preparePlaced(Call& call) {
    FB_TRY(takeNumber(call));
    const Type from = call.type;
    const auto place = constantPlace(call);
    const std::int64_t decimals = std::max<std::int64_t>(place.value_or(from.shownScale), 0);
    if (from.kind == Kind::Real) {
        const bool isFixed = (place || from.hasFixedDecimals) && decimals <= mostFixedDecimals;
        call.type = isFixed ? fixedRealType(decimals) : realType;
    } else if (from.kind == Kind::Decimal) {
        call.type =
            scaledType(Kind::Decimal, std::min<unsigned>(decimals, schema::decimalDigitLimit));
        const unsigned digits = wholeDigitsOf(from) + 1 + call.type.scale;
        call.type.length = digits <= schema::decimalDigitLimit ? digits : 0;
    } else if (Way == Rounding::Nearest && place.value_or(-1) < 0) {
        call.type = wholeType(from);
    }
    return {};
}

} // namespace

Functions roundingFunctions() {
    using enum Rounding;
    static constexpr auto table = std::to_array<Function>({
        {"ceiling ceil", "a", {}, rounded<Up>, prepareWhole},
        {"floor", "a", {}, rounded<Down>, prepareWhole},
        {"round", "a|i", {}, rounded<Nearest>, preparePlaced<Nearest>},
        {"truncate", "ai", {}, rounded<TowardsZero>, preparePlaced<TowardsZero>},
    });
    return table;
}

} // namespace fernbench::mysql::functions
