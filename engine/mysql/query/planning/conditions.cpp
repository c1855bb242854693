#include "engine/mysql/query/planning/conditions.h"

#include "engine/mysql/values/conversion.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

using syntax::Comparison;
using syntax::Expr;
using syntax::Form;
using Shape = Restriction::Shape;
using Restricted = std::map<SourceColumn, Restriction>;

bool isIndexed(const SourceColumn& place) {
    if (!place.source->table) {
        return false;
    }
    const schema::TableSchema& table = place.source->table->schema();
    return table.isKeyColumn(place.column) ||
           std::ranges::any_of(table.indexes, [&](const schema::Index& index) {
               return std::ranges::find(index.columns, place.column) != index.columns.end();
           });
}

/// Under Any, a column is restricted only if each part restricts it.
Restricted combined(Shape shape, std::vector<Restricted> parts) {
    Restricted all;
    for (Restricted& part : parts) {
        for (auto& [place, restriction] : part) {
            Restriction& joined = all[place];
            joined.shape = shape;
            joined.parts.push_back(std::move(restriction));
        }
    }
    for (auto each = all.begin(); each != all.end();) {
        std::vector<Restriction>& own = each->second.parts;
        if (shape == Shape::Any && own.size() < parts.size()) {
            each = all.erase(each);
            continue;
        }
        if (own.size() == 1) {
            each->second = Restriction(std::move(own[0]));
        }
        ++each;
    }
    return all;
}

/// BETWEEN and IN may compare all their values in the way that one of them needs.
Restricted combinedAlike(Shape shape, std::vector<Restricted> parts) {
    return std::ranges::any_of(parts, &Restricted::empty) ? Restricted()
                                                          : combined(shape, std::move(parts));
}

Comparison comparisonOf(Shape shape, bool isInclusive) {
    if (shape == Shape::Above) {
        return isInclusive ? Comparison::GreaterOrEqual : Comparison::Greater;
    }
    if (shape == Shape::Below) {
        return isInclusive ? Comparison::LessOrEqual : Comparison::Less;
    }
    return Comparison::Equal;
}

/// Whether it is compared by all that it holds, and exactly.
bool isSharp(const Type& type) {
    return type.scale == type.shownScale && !type.hasFixedDecimals;
}

class RestrictionFinder {
public:
    explicit RestrictionFinder(NameScope& scope) : scope_(scope) {}

    Result<Restricted> in(const Expr& expression) {
        static const Expr null;
        const std::vector<Expr>& operands = expression.operands;
        std::vector<Restricted> parts;
        switch (expression.form) {
        case Form::And:
        case Form::Or:
            for (const Expr& operand : operands) {
                parts.push_back(FB_TRY(in(operand)));
            }
            return combined(expression.form == Form::And ? Shape::All : Shape::Any,
                            std::move(parts));
        case Form::Compare:
            return inComparison(operands[0], expression.comparison, operands[1]);
        case Form::Between:
            parts.push_back(FB_TRY(ofColumn(operands[0], Shape::Above, true, operands[1])));
            parts.push_back(FB_TRY(ofColumn(operands[0], Shape::Below, true, operands[2])));
            return combinedAlike(Shape::All, std::move(parts));
        case Form::In:
            return inList(operands[0], std::span(operands).subspan(1));
        case Form::CompareAny:
            return inSubquery(expression);
        case Form::Like:
            return operands.size() == 2 ? ofColumn(operands[0], Shape::Like, true, operands[1])
                                        : Restricted();
        case Form::IsNull:
            return ofColumn(operands[0], Shape::NullSafeEqual, true, null);
        default:
            return Restricted();
        }
    }

private:
    Result<std::optional<SourceColumn>> indexedColumn(const Expr& column) const {
        const auto place = column.form == Form::Column
                               ? FB_TRY(scope_.names.find(column, scope_.clause))
                               : std::nullopt;
        return place && isIndexed(*place) ? place : std::nullopt;
    }

    Result<Restricted> inSubquery(const Expr& expression) {
        Restricted found;
        const auto place = FB_TRY(indexedColumn(expression.operands[0]));
        ListedValues* listed = scope_.listedBy(expression);
        if (place && listed != nullptr && !listed->listedType().ignoresCase &&
            holdsAlike(place->source->typeOf(place->column), listed->listedType())) {
            found[*place] = {.shape = Shape::Any, .listed = listed};
        }
        return found;
    }

    Result<Restricted> inList(const Expr& subject, std::span<const Expr> list) {
        std::vector<Restricted> parts;
        for (const Expr& value : list) {
            parts.push_back(FB_TRY(subject.form == Form::Row
                                       ? inComparison(subject, Comparison::Equal, value)
                                       : ofColumn(subject, Shape::Equal, true, value)));
            if (parts.back().empty()) {
                break;
            }
        }
        return combinedAlike(Shape::Any, std::move(parts));
    }

    Result<Restricted> inComparison(const Expr& left, Comparison comparison, const Expr& right) {
        using enum Comparison;
        const bool isEquality = comparison == Equal || comparison == NullSafeEqual;
        const bool isLess = comparison == Less || comparison == LessOrEqual;
        std::vector<Restricted> parts;
        if (comparison == NotEqual) {
            return Restricted();
        }
        if (left.form == Form::Row && right.form == Form::Row) {
            if (!isEquality) { // Only the first column is bounded.
                return inComparison(left.operands[0], isLess ? LessOrEqual : GreaterOrEqual,
                                    right.operands[0]);
            }
            for (std::size_t i = 0; i < left.operands.size(); ++i) {
                parts.push_back(
                    FB_TRY(inComparison(left.operands[i], comparison, right.operands[i])));
            }
            return combined(Shape::All, std::move(parts));
        }
        const auto shapeOf = [&](bool isBelow) {
            if (isEquality) {
                return comparison == Equal ? Shape::Equal : Shape::NullSafeEqual;
            }
            return isBelow ? Shape::Below : Shape::Above;
        };
        const bool isInclusive = comparison != Less && comparison != Greater;
        Restricted found = FB_TRY(ofColumn(left, shapeOf(isLess), isInclusive, right));
        found.merge(FB_TRY(ofColumn(right, shapeOf(!isLess), isInclusive, left)));
        return found;
    }

    Result<Restricted> ofColumn(const Expr& column, Shape shape, bool isInclusive,
                                const Expr& other) {
        Restricted found;
        const auto place = FB_TRY(indexedColumn(column));
        if (!place) {
            return found;
        }
        auto [value, needs] = FB_TRY(scope_.bindTracked(other));
        ExpressionPtr own = scope_.read(*place);
        const Type type = own->type();
        const bool isPlain = value->varies() != Varies::EachTime && isSharp(value->type());
        if (!isPlain || (shape == Shape::Like && !(type.isString() && value->type().isString()))) {
            return found;
        }
        const auto compared =
            makeComparable(own, value, scope_.context(), comparisonOf(shape, isInclusive));
        if (compared && !compared->ignoresCase &&
            (compared->kind == Kind::Null || holdsAlike(type, *compared))) {
            found[*place] = {shape, isInclusive, std::move(value), needs};
        }
        return found;
    }

    NameScope& scope_;
};

/// Only for an equality between what different sources give.
Result<std::vector<Condition::Side>> sidesOf(const Expr& expression, NameScope& scope) {
    std::vector<Condition::Side> sides;
    if (expression.form != Form::Compare || expression.comparison != Comparison::Equal ||
        expression.operands[0].form == Form::Row) {
        return sides;
    }
    for (const Expr& operand : expression.operands) {
        auto [value, needs] = FB_TRY(scope.bindTracked(operand));
        if (!isSharp(value->type())) {
            return std::vector<Condition::Side>();
        }
        sides.push_back({std::move(value), needs});
    }
    FB_TRY(makeComparable(sides[0].value, sides[1].value, scope.context()));
    return sides;
}

} // namespace

Status addConditions(const Expr& expression, NameScope& scope, Nest& nest) {
    if (expression.form == Form::And) {
        for (const Expr& term : expression.operands) {
            FB_TRY(addConditions(term, scope, nest));
        }
        return {};
    }
    auto [value, needs] = FB_TRY(scope.bindTracked(expression));
    Condition term{condition(std::move(value), scope.context()), needs};
    if (term.test->varies() == Varies::EachTime) { // It is tested once for each joined row.
        for (const Source* source : scope.names.sources) {
            term.needs |= source->bit;
        }
    } else {
        term.restrictions = FB_TRY(RestrictionFinder(scope).in(expression));
        if (std::popcount(needs) > 1) {
            term.sides = FB_TRY(sidesOf(expression, scope));
        }
    }
    nest.conditions.push_back(std::move(term));
    return {};
}

} // namespace fernbench::mysql
