#include "engine/mysql/values/type.h"

#include "engine/mysql/values/errors.h"

#include <algorithm>
#include <array>

namespace fernbench::mysql {
namespace {

constexpr std::uint32_t bigintDigits = 19;

std::uint32_t digitsOf(const schema::ColumnType& integer) {
    constexpr std::array<std::uint32_t, 4> digits{3, 5, 7, 10};
    if (integer.length == 8) {
        return bigintDigits + (integer.isUnsigned ? 1 : 0);
    }
    return digits.at(integer.length - 1) + (integer.isUnsigned && integer.length == 3 ? 1 : 0);
}

Kind kindOf(const schema::ColumnType& column) {
    switch (column.kind) {
    case schema::TypeKind::Integer:
        return Kind::Integer;
    case schema::TypeKind::Decimal:
        return Kind::Decimal;
    case schema::TypeKind::Date:
        return Kind::Date;
    case schema::TypeKind::DateTime:
        return Kind::DateTime;
    case schema::TypeKind::Enum:
        return Kind::Enum;
    default:
        return column.isReal() ? Kind::Real : (column.isBinary() ? Kind::Binary : Kind::Text);
    }
}

Type finerOf(Kind kind, const Type& a, const Type& b) {
    return {.kind = kind,
            .scale = std::max(a.scale, b.scale),
            .shownScale = std::max(a.shownScale, b.shownScale)};
}

Type commonExact(const Type& a, const Type& b) {
    const auto fitsSigned = [](const Type& type) {
        return !type.isUnsigned || (type.length != 0 && type.length < bigintDigits);
    };
    const bool isUnsigned = a.isUnsigned && b.isUnsigned;
    const bool isInteger = a.kind == Kind::Integer && b.kind == Kind::Integer &&
                           (isUnsigned || (fitsSigned(a) && fitsSigned(b)));
    Type type = finerOf(isInteger ? Kind::Integer : Kind::Decimal, a, b);
    type.isUnsigned = isUnsigned;
    if (a.length > a.shownScale && b.length > b.shownScale) {
        type.length =
            std::min(std::max(a.length - a.shownScale, b.length - b.shownScale) + type.shownScale,
                     schema::decimalDigitLimit);
    }
    return type;
}

Type commonReal(const Type& a, const Type& b) {
    const auto fitsFloat = [](const Type& type) {
        return type.isFloat ||
               (type.kind == Kind::Integer && type.column != nullptr && type.column->length <= 3);
    };
    Type type = realType;
    type.isFloat = fitsFloat(a) && fitsFloat(b);
    if ((a.isExact() || a.hasFixedDecimals) && (b.isExact() || b.hasFixedDecimals)) {
        type.hasFixedDecimals = true;
        type.shownScale = std::max(a.shownScale, b.shownScale);
    }
    return type;
}

Type commonOfTwo(const Type& a, const Type& b) {
    if (a.isExact() && b.isExact()) {
        return commonExact(a, b);
    }
    if (a.isNumber() && b.isNumber()) {
        return commonReal(a, b);
    }
    if (a.isTemporal() && b.isTemporal()) {
        return finerOf(a.kind == b.kind ? a.kind : Kind::DateTime, a, b);
    }
    Type type = a.kind == Kind::Binary || b.kind == Kind::Binary ? binaryType : textType;
    type.ignoresCase = type.kind == Kind::Text && (a.ignoresCase || b.ignoresCase);
    if (a.kind == b.kind && a.length != 0 && b.length != 0) {
        type.length = std::max(a.length, b.length);
    }
    return type;
}

/// One that has a digit to spare, for values that lie between those of the other side.
Type comparand(Kind kind, unsigned scale) {
    Type type = scaledType(kind, std::min(scale, schema::decimalDigitLimit));
    type.isComparand = true;
    return type;
}

Type comparedAsTemporal(const Type& left, const Type& right) {
    if (left.isTemporal() && right.isTemporal()) {
        return commonOfTwo(left, right);
    }
    const Type& temporal = left.isTemporal() ? left : right;
    return comparand(temporal.kind == Kind::Time ? Kind::Time : Kind::DateTime, 7);
}

Type comparedAsNumber(const Type& left, const Type& right) {
    const auto isExact = [](const Type& type) { return type.isExact() || type.isHexadecimal; };
    if (isExact(left) && isExact(right)) {
        return left.kind != Kind::Decimal && right.kind != Kind::Decimal
                   ? integerType
                   : comparand(Kind::Decimal, std::max(left.scale, right.scale));
    }
    const bool hasInteger = left.kind == Kind::Integer || right.kind == Kind::Integer;
    const bool hasReal = left.kind == Kind::Real || right.kind == Kind::Real;
    return hasInteger && !hasReal ? comparand(Kind::Decimal, 1) : realType;
}

} // namespace

const schema::ColumnType yearColumn{schema::TypeKind::Integer, 2, 0, true};

Type typeOf(const schema::ColumnType& column) {
    Type type{.kind = kindOf(column), .column = &column};
    type.isUnsigned = column.isUnsigned && type.isExact();
    type.isFloat = column.kind == schema::TypeKind::Float;
    if (type.kind == Kind::Decimal || type.kind == Kind::DateTime) {
        type.scale = type.shownScale = static_cast<std::uint8_t>(column.scale);
    }
    if (type.kind == Kind::Integer) {
        type.length = digitsOf(column);
    } else if (type.kind == Kind::Decimal || type.isString()) {
        type.length = column.length;
    }
    for (const std::string& choice : column.choices) {
        type.length = std::max(type.length, static_cast<std::uint32_t>(choice.size()));
    }
    return type;
}

Type numberTypeOf(const Type& type) {
    if (type.isNumber()) {
        return type;
    }
    if (type.isTemporal()) {
        return type.scale == 0 ? integerType : scaledType(Kind::Decimal, type.scale);
    }
    return type.isHexadecimal ? unsignedType : realType;
}

Result<Type> commonType(std::span<const Type> types) {
    Type common;
    for (const Type& type : types) {
        if (type.kind != Kind::Null) {
            common = common.kind == Kind::Null ? type : commonOfTwo(common, type);
        }
    }
    // A lone type loses what is particular to a column or a literal.
    return common.kind == Kind::Null ? common : commonOfTwo(common, common);
}

Result<Type> comparedAs(const Type& left, const Type& right) {
    if (left.kind == Kind::Null || right.kind == Kind::Null) {
        return commonType(std::array{left, right});
    }
    if (left.isTemporal() || right.isTemporal()) {
        if (left.isYear() || right.isYear()) {
            return unsupported("comparing a YEAR with a date or a time");
        }
        return comparedAsTemporal(left, right);
    }
    return left.isNumber() || right.isNumber() ? comparedAsNumber(left, right)
                                               : commonOfTwo(left, right);
}

} // namespace fernbench::mysql
