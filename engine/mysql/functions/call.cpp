#include "engine/mysql/functions/call.h"

#include "engine/base/text.h"
#include "engine/mysql/functions/moments.h"

#include <algorithm>
#include <cmath>

namespace fernbench::mysql::functions {

void Call::convertArgument(std::size_t at, const Type& to) {
    arguments[at].expression = converted(std::move(arguments[at].expression), to, context);
}

void Call::convertArgument(std::size_t at, char letter) {
    const Type from = typeAt(at);
    const auto convertUnless = [&](bool isRight, const Type& to) {
        if (!isRight) {
            convertArgument(at, to);
        }
    };
    switch (letter) {
    case 's':
    case 'b':
        return convertUnless(from.isString(), textType);
    case 'i':
        return convertUnless(from.kind == Kind::Integer,
                             from.isHexadecimal ? unsignedType : integerType);
    case 'r':
        return convertUnless(from.kind == Kind::Real, realType);
    case 'n':
        return convertUnless(from.isNumber(), numberTypeOf(from));
    case 'd':
        return convertUnless(from.kind == Kind::Date || from.kind == Kind::DateTime,
                             scaledType(Kind::DateTime, secondDecimals));
    case 't':
        return convertUnless(from.kind == Kind::Time, scaledType(Kind::Time, secondDecimals));
    case 'c':
        return convertUnless(from.isNumber(), fineSecondsType);
    default:
        return;
    }
}

void Call::convertWithDecimals(std::size_t at, char letter) {
    const Kind kind = letter == 'd' ? Kind::DateTime : (letter == 't' ? Kind::Time : Kind::Decimal);
    arguments[at].decimals = decimalsOf(*this, at, kind);
    convertArgument(at, letter);
}

Result<Type> Call::settleStrings(std::span<const std::size_t> places) {
    const auto holdsBytes = [&](std::size_t at) { return typeAt(at).kind == Kind::Binary; };
    const auto isFirm = [&](std::size_t at) { return arguments[at].isFirm; };
    const bool hasFirm = std::ranges::any_of(places, isFirm);
    if (std::ranges::any_of(places,
                            [&](auto at) { return holdsBytes(at) && isFirm(at) == hasFirm; })) {
        return binaryType;
    }
    Type text = textType;
    for (const std::size_t at : places) {
        text.ignoresCase = text.ignoresCase || typeAt(at).ignoresCase;
        const auto* bytes = holdsBytes(at) ? std::get_if<std::string>(constantAt(at)) : nullptr;
        if (bytes != nullptr && !utf8Length(*bytes)) {
            return unsupported("bytes that are no UTF-8 beside a text, in '{}'", source);
        }
        convertArgument(at, textType);
    }
    return text;
}

const Value* Call::constantAt(std::size_t at) {
    Expression& expression = *arguments[at].expression;
    context.wasParameterAssumed = context.wasParameterAssumed || arguments[at].isParameter;
    const bool isKnown = expression.varies() == Varies::Never || arguments[at].isParameter;
    return isKnown ? &expression.evaluate() : nullptr;
}

const Value& Call::giveReal(double number) {
    if (!std::isfinite(number)) {
        return overflow();
    }
    return result = number;
}

const Value& Call::giveString(std::string_view text) {
    newString().append(text);
    return result;
}

const Value& Call::warn(Error error) {
    context.diagnostics.warn(std::move(error));
    return nullValue;
}

const Value& Call::complain(Error error) {
    context.diagnostics.complain(std::move(error));
    return nullValue;
}

const Value& Call::fail(Failure failure) {
    context.diagnostics.fail(std::move(failure));
    return nullValue;
}

const Value& Call::overflow() {
    if (type.kind == Kind::Decimal) {
        return fail(longDecimalRefusal());
    }
    const char* integerName = type.isUnsigned ? "BIGINT UNSIGNED" : "BIGINT";
    return fail(refuse(Errno::NumberOverflow, "{} value is out of range in '{}'",
                       type.kind == Kind::Real ? "DOUBLE" : integerName, source));
}

bool Call::fits(Int128 bytes) {
    if (bytes <= Int128{packetLimitBytes}) {
        return true;
    }
    complain(errorOf(Errno::ResultTooLarge,
                     "Result of {}() was larger than max_allowed_packet ({}) - truncated", name,
                     packetLimitBytes));
    return false;
}

Type fixedRealType(unsigned decimals) {
    return {.kind = Kind::Real,
            .hasFixedDecimals = true,
            .shownScale = static_cast<std::uint8_t>(decimals)};
}

} // namespace fernbench::mysql::functions
