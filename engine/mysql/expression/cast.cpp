#include "engine/mysql/expression/cast.h"

#include "engine/base/text.h"
#include "engine/mysql/expression/unary.h"
#include "engine/mysql/values/characters.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/values/numbers.h"

#include <algorithm>
#include <cfloat>

namespace fernbench::mysql {
namespace {

Error castOutOfRange(std::string_view source) {
    return errorOf(Errno::OutOfRange, "Out of range value for column '{}' at row 1", source);
}

/// An integer of the other sign keeps its 64 bits.
ExpressionPtr castToInteger(ExpressionPtr operand, const Type& to, Context& context) {
    const auto step = [isUnsigned = to.isUnsigned](const Value& value, Value& out) {
        const auto bits = static_cast<std::uint64_t>(std::get<Int128>(value));
        out = isUnsigned ? Int128{bits} : Int128{static_cast<std::int64_t>(bits)};
    };
    return unary(converted(std::move(operand), to, context), to, step);
}

ExpressionPtr castToDecimal(ExpressionPtr operand, const Type& to, std::string_view source,
                            Context& context) {
    const auto step = [from = operand->type(), to, cited = excerpt(source),
                       &context](const Value& value, Value& out) {
        const Int128 units = roundedUnitsOf(from, value, to.scale, context.diagnostics);
        const Int128 most = powersOfTen[std::min(to.length, schema::decimalDigitLimit)] - 1;
        const Int128 kept = std::clamp(units, -most, most);
        if (kept != units && to.length > schema::decimalDigitLimit) {
            context.diagnostics.fail(longDecimalRefusal());
        } else if (kept != units) {
            context.diagnostics.complain(castOutOfRange(cited));
        }
        out = kept;
    };
    return unary(std::move(operand), to, step);
}

ExpressionPtr castToFloat(ExpressionPtr operand, const Type& to, std::string_view source,
                          Context& context) {
    const auto step = [cited = excerpt(source), &context](const Value& value, Value& out) {
        const double real = std::get<double>(value);
        const double kept = std::clamp<double>(real, -FLT_MAX, FLT_MAX);
        if (kept != real) {
            context.diagnostics.warn(castOutOfRange(cited), Warning::Level::Note);
        }
        out = double{static_cast<float>(kept)};
    };
    return unary(converted(std::move(operand), to, context), to, step);
}

ExpressionPtr castToLength(ExpressionPtr operand, const Type& to, Context& context) {
    const auto step = [to, &context](const Value& value, Value& out) {
        const std::string_view text = std::get<std::string>(value);
        const bool isBinary = to.kind == Kind::Binary;
        if (to.length > packetLimitBytes) {
            context.diagnostics.complain(errorOf(
                Errno::ResultTooLarge, "Result of cast() was larger than max_allowed_packet ({})",
                packetLimitBytes));
            out = schema::Null();
            return;
        }
        const std::string_view kept =
            isBinary ? text.substr(0, to.length) : firstCharacters(text, to.length);
        if (kept.size() < text.size()) {
            context.diagnostics.complain(
                errorOf(Errno::BadValue, "Truncated incorrect {}({}) value: '{}'",
                        isBinary ? "BINARY" : "CHAR", to.length, excerpt(text)));
        }
        emptyTextIn(out).append(kept).resize(isBinary ? to.length : kept.size(), '\0');
    };
    return unary(converted(std::move(operand), to, context), to, step);
}

} // namespace

Result<ExpressionPtr> bindCast(ExpressionPtr operand, Type to, std::string_view source,
                               Context& context) {
    if (to.kind == Kind::Integer) {
        return castToInteger(std::move(operand), to, context);
    }
    if (to.kind == Kind::Decimal) {
        if (to.scale > schema::decimalDigitLimit) {
            return longDecimalRefusal();
        }
        to.length = to.length == 0 ? 10 : to.length;
        return castToDecimal(std::move(operand), to, source, context);
    }
    if (to.isFloat) {
        return castToFloat(std::move(operand), to, source, context);
    }
    if (to.isString() && to.length != 0) {
        return castToLength(std::move(operand), to, context);
    }
    return retyped(converted(std::move(operand), to, context), to);
}

Result<ExpressionPtr> bindCollate(ExpressionPtr operand, std::string_view collation,
                                  Context& context) {
    const bool isBinary = collation == "binary";
    if (!isBinary && collation != "utf8mb4_nopad_bin" && collation != "utf8mb4_0900_bin") {
        return unsupported("the collation {}", excerpt(collation));
    }
    const Kind kind = operand->type().kind;
    if (isBinary != (kind == Kind::Binary) && kind != Kind::Null) {
        return refuse(Errno::CollationMismatch,
                      "COLLATION '{}' is not valid for CHARACTER SET '{}'", collation,
                      isBinary ? "utf8mb4" : "binary");
    }
    const Type& type = isBinary ? binaryType : textType;
    return retyped(converted(std::move(operand), type, context), type);
}

} // namespace fernbench::mysql
