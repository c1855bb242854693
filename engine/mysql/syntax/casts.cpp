// The types of CAST and CONVERT.
#include "engine/mysql/syntax/grammar.h"

namespace fernbench::mysql::syntax {
namespace {

std::optional<std::uint64_t> readTypeLength(Cursor& in) {
    if (!in.accept("(")) {
        return std::nullopt;
    }
    const std::uint64_t length = in.wholeNumber();
    in.expect(")");
    return length;
}

Type readStringType(Cursor& in, Type type) {
    const auto length = readTypeLength(in);
    if (length == 0U || length > UINT32_MAX) {
        in.fail(unsupported("casting to a string of length {}", *length));
    }
    if (type.kind == Kind::Text) {
        if (in.accept("charset") || in.accept("character", "set") || in.accept("char", "set")) {
            type = readCharacterSet(in);
        }
        if (in.atAny({"ascii", "unicode", "byte", "collate"})) {
            in.fail(unsupported("{} in a cast", inCapitals(in.spelling())));
        }
        in.accept("binary");
    }
    type.length = static_cast<std::uint32_t>(length.value_or(0));
    return type;
}

Type readDecimalType(Cursor& in) {
    constexpr std::uint64_t mostDigitsOfMysql = 65;
    std::uint64_t digits = 0;
    std::uint64_t scale = 0;
    if (in.accept("(")) {
        digits = in.wholeNumber();
        scale = in.accept(",") ? in.wholeNumber() : 0;
        in.expect(")");
    }
    if (scale > digits) {
        in.fail(refuse(Errno::ScaleAbovePrecision, "For decimal(M,D), M must be >= D"));
    } else if (digits > mostDigitsOfMysql) {
        in.fail(refuse(Errno::PrecisionTooLarge, "Too big precision {} specified. Maximum is {}",
                       digits, mostDigitsOfMysql));
    } else if (scale > schema::decimalDigitLimit) {
        in.fail(refuse(Errno::ScaleTooLarge, "Too big scale {} specified. Maximum is {}", scale,
                       schema::decimalDigitLimit));
    }
    Type type = scaledType(Kind::Decimal, static_cast<unsigned>(scale));
    type.length = static_cast<std::uint32_t>(digits);
    return type;
}

Type readTimeType(Cursor& in, Kind kind) {
    constexpr std::uint64_t mostDecimals = 6;
    const std::uint64_t decimals = readTypeLength(in).value_or(0);
    if (decimals > mostDecimals) {
        in.fail(refuse(Errno::PrecisionTooLarge, "Too big precision {} specified. Maximum is {}",
                       decimals, mostDecimals));
    }
    return scaledType(kind, static_cast<unsigned>(decimals));
}

} // namespace

Expr castOf(Expr operand, const Type& type) {
    Expr cast = nodeOf(Form::Cast, std::move(operand));
    cast.constant.type = type;
    return cast;
}

Type readCastType(Cursor& in) {
    if (in.atAny({"signed", "unsigned", "int", "integer"})) {
        const Type type = in.at("unsigned") ? unsignedType : integerType;
        in.acceptAny({"signed", "unsigned"});
        in.acceptAny({"int", "integer"});
        return type;
    }
    if (in.acceptAny({"char", "character", "nchar", "varchar"})) {
        return readStringType(in, textType);
    }
    if (in.accept("binary")) {
        return readStringType(in, binaryType);
    }
    if (in.acceptAny({"decimal", "dec"})) {
        return readDecimalType(in);
    }
    if (in.accept("date")) {
        return dateType;
    }
    if (in.accept("datetime")) {
        return readTimeType(in, Kind::DateTime);
    }
    if (in.accept("time")) {
        return readTimeType(in, Kind::Time);
    }
    if (in.atAny({"double", "real", "float"})) {
        const Type type{.kind = Kind::Real, .isFloat = in.at("float")};
        in.advance();
        in.accept("precision");
        in.lackIfAt("(", "casting to a DOUBLE or a FLOAT with a precision");
        return type;
    }
    if (in.atAny({"json", "year", "interval", "uuid", "inet4", "inet6", "point", "linestring",
                  "polygon", "multipoint", "multilinestring", "multipolygon",
                  "geometrycollection"})) {
        in.fail(unsupported("casting to {}", inCapitals(in.spelling())));
    }
    in.reject();
    return {};
}

Type readCharacterSet(Cursor& in) {
    const std::string name = readCharacterName(in);
    if (name == "binary") {
        return binaryType;
    }
    if (name != "utf8mb4" && name != "utf8" && name != "utf8mb3") {
        in.fail(unsupported("text in the character set {}", name));
    }
    return textType;
}

} // namespace fernbench::mysql::syntax
