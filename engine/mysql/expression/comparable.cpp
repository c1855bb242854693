// Brings the two sides of a comparison to one type.
#include "engine/mysql/expression/comparison.h"
#include "engine/mysql/expression/unary.h"
#include "engine/mysql/values/conversion.h"
#include "engine/mysql/values/numbers.h"
#include "engine/schema/decimal.h"

#include <algorithm>
#include <array>

namespace fernbench::mysql {
namespace {

using syntax::Comparison;

/// That which holds with the sides swapped.
constexpr Comparison swapped(Comparison comparison) {
    using enum Comparison;
    constexpr std::array all{Equal, NotEqual,    Greater,      GreaterOrEqual,
                             Less,  LessOrEqual, NullSafeEqual};
    return all.at(static_cast<std::size_t>(comparison));
}

/// Whether MySQL compares `fixed`, which does not vary by row, by its place among the values of
/// `varying`.
bool hasPlaceAmong(const Expression& fixed, const Expression& varying, Comparison comparison,
                   bool isInList) {
    const Type& type = fixed.type();
    const Type& among = varying.type();
    if (fixed.varies() >= Varies::EachRow || varying.varies() < Varies::EachRow) {
        return false;
    }
    if (among.isTemporal()) {
        return !type.isTemporal() || (type.kind == Kind::Time) == (among.kind == Kind::Time);
    }
    if (among.kind == Kind::Enum) {
        return isEquality(comparison) && type.isString() && !type.ignoresCase;
    }
    if (type.kind == Kind::Real) {
        return among.kind == Kind::Integer && among.column != nullptr;
    }
    if (among.kind == Kind::Decimal && type.isString() && !type.isHexadecimal && isInList) {
        // They are compared as doubles, which tell short decimals apart.
        return among.length != 0 && among.length <= schema::realDigits;
    }
    if (type.isTemporal()) {
        return among.kind == Kind::Integer && among.column != nullptr &&
               among.column->length == 8 && type.scale == 0;
    }
    return among.isExact();
}

/// The value of `among` that gives the answers that `fixed` does, as the comparison's right side.
ExpressionPtr placedAmong(ExpressionPtr fixed, const Type& among, Comparison comparison,
                          Context& context) {
    const Type from = fixed->type();
    if (among.kind != Kind::Enum && !among.isYear() && holdsAlike(from, among)) {
        return fixed;
    }
    const auto step = [from, among, comparison, &context](const Value& value, Value& out) {
        const Place place = placeOf(from, value, among, context.diagnostics);
        if (place.isExact) {
            out = place.units;
        } else if (isEquality(comparison)) {
            out = decimalLimit;
        } else {
            const bool takesNext =
                comparison == Comparison::Less || comparison == Comparison::GreaterOrEqual;
            out = place.units + (takesNext ? 1 : 0);
        }
    };
    return once(unary(std::move(fixed), among, step), context);
}

/// A text is read as a decimal beside one that varies, with a digit to spare.
Result<Type> widerType(const Expression& left, const Expression& right, bool isInList) {
    for (const auto& [varying, fixed] : {std::pair(&left, &right), std::pair(&right, &left)}) {
        if (varying->type().kind == Kind::Decimal && fixed->type().isString() &&
            hasPlaceAmong(*fixed, *varying, Comparison::Less, isInList)) {
            Type type = scaledType(Kind::Decimal,
                                   std::min(varying->type().scale + 1U, schema::decimalDigitLimit));
            type.isComparand = true;
            return type;
        }
    }
    return comparedAs(left.type(), right.type());
}

Result<Type> convertSides(ExpressionPtr& left, ExpressionPtr& right, Context& context,
                          std::optional<Comparison> comparison, bool isInList) {
    readLiteralAsText(left, right, context);
    if (comparison && hasPlaceAmong(*right, *left, *comparison, isInList)) {
        right = placedAmong(std::move(right), left->type(), *comparison, context);
        return left->type();
    }
    if (comparison && !isInList && hasPlaceAmong(*left, *right, *comparison, isInList)) {
        left = placedAmong(std::move(left), right->type(), swapped(*comparison), context);
        return right->type();
    }
    const Type type = FB_TRY(widerType(*left, *right, isInList));
    left = converted(std::move(left), type, context);
    right = converted(std::move(right), type, context);
    return type;
}

} // namespace

void readLiteralAsText(ExpressionPtr& left, ExpressionPtr& right, Context& context) {
    const bool isLeft = left->type().isHexadecimal;
    ExpressionPtr& literal = isLeft ? left : right;
    const Type& other = (isLeft ? right : left)->type();
    if (!literal->type().isHexadecimal || other.column == nullptr ||
        (other.kind != Kind::Text && other.kind != Kind::Enum)) {
        return;
    }
    const auto step = [&context](const Value& value, Value& out) {
        Diagnostics strict;
        strict.begin(true);
        convert(binaryType, value, textType, out, strict);
        if (strict.hasFailed()) {
            context.diagnostics.fail(strict.status().error());
        }
    };
    literal = once(unary(std::move(literal), textType, step), context);
}

Result<Type> makeComparableInList(ExpressionPtr& left, ExpressionPtr& right, Context& context,
                                  Comparison comparison) {
    return convertSides(left, right, context, comparison, true);
}

Result<Type> makeComparable(ExpressionPtr& left, ExpressionPtr& right, Context& context,
                            std::optional<Comparison> comparison) {
    if (left->type().isExact() && right->type().isExact()) {
        for (ExpressionPtr* side : {&left, &right}) {
            if (const Type type = (*side)->type(); type.shownScale < type.scale) {
                *side =
                    converted(std::move(*side), scaledType(type.kind, type.shownScale), context);
            }
        }
    }
    return convertSides(left, right, context, comparison, false);
}

} // namespace fernbench::mysql
