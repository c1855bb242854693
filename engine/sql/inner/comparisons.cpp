#include "engine/sql/inner/comparisons.h"

#include "engine/base/text.h"
#include "engine/sql/inner/functions.h"
#include "engine/sql/inner/moment.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <ranges>

namespace fernbench::sql {
namespace {

bool isSmallLiteral(const Node& node) {
    return node.literal && std::abs(numberIn<double>(*node.literal).value_or(HUGE_VAL)) < 1e15;
}

template <typename Test>
bool anyIs(const Operands& operands, Test test) {
    return std::ranges::any_of(operands, [&](const Node* one) { return std::invoke(test, *one); });
}

bool anyOfSort(const Operands& operands, Sort sort) {
    return anyIs(operands, [&](const Node& one) { return one.type.sort == sort; });
}

Operands withoutNulls(Operands operands) {
    std::erase_if(operands, [](const Node* one) { return one->type.sort == Sort::Null; });
    return operands;
}

/// One side of each comparison must have exactly that length. A column is left as it is if it can
/// be, so that its index serves.
int comparedLength(const Operands& operands) {
    const Type& subject = operands.front()->type;
    const Type& last = operands.back()->type;
    const bool areOthersAlike = last.sort == Sort::Moment &&
                                std::all_of(operands.begin() + 1, operands.end(),
                                            [&](const Node* one) { return one->type == last; });
    if (subject.sort == Sort::Moment && (operands.front()->isColumn || !areOthersAlike)) {
        return subject.size;
    }
    return areOthersAlike ? last.size : longestMoment;
}

/// Whether the Wide ones can take the others' form, which keeps the others' indexes in use.
bool canBeNear(const Operands& operands, Asked asked) {
    const auto isWide = [](const Node* one) { return one->type.sort == Sort::Wide; };
    if (isWide(operands.front()) && std::ranges::count_if(operands, isWide) > 1) {
        return false;
    }
    return std::ranges::all_of(operands, [&](const Node* one) {
        return !isWide(one) || (asked == Asked::Equality && !one->isColumn) ||
               (one->isConstant && (!one->literal || hasNear(*Decimal::read(*one->literal))));
    });
}

Status compareAsNumbers(const Operands& operands, Asked asked) {
    const bool isExact = anyIs(operands, [](const Node& one) { return one.type.isSpelled(); });
    for (Node* one : operands) {
        FB_TRY(readAsNumber(*one, isExact));
    }
    const bool hasWide = anyOfSort(operands, Sort::Wide);
    if (anyIs(operands, [&](const Node& one) {
            return (one.type.sort == Sort::Real && (hasWide || !isSmallLiteral(one))) ||
                   one.type.sort == Sort::Unknown;
        })) {
        for (Node* one : operands) {
            if (one->type.isSpelled()) {
                toReal(*one);
            }
        }
    } else if (hasWide) {
        const bool isNear = canBeNear(operands, asked);
        for (Node* one : operands) {
            if (!isNear) {
                toWide(*one);
            } else if (one->type.sort == Sort::Wide) {
                applyFunction(*one, asked == Asked::Order ? "near" : "match", {Sort::Unsigned});
            }
        }
    }
    return {};
}

Status compareAsTimes(const Operands& operands) {
    for (Node* one : operands) {
        if (one->literal) {
            setQuoted(*one, FB_TRY(spellTime(*one->literal)), {Sort::Time});
        } else if (one->type.sort != Sort::Time) {
            applyFunction(*one, "time", {Sort::Time});
        }
    }
    return {};
}

/// SQLite puts every blob after every text. The bytes compare alike as either.
void compareAsBytes(const Operands& operands) {
    const bool asText = !anyIs(
        operands, [](const Node& one) { return one.type.sort == Sort::Binary && !one.isConstant; });
    for (Node* one : operands) {
        if (!asText) {
            toBinary(*one);
        } else if (one->type.sort == Sort::Binary || one->type.sort == Sort::Unknown) {
            surround(*one, "CAST(", " AS TEXT)", {Sort::Text});
        }
    }
}

Type commonNumber(const Operands& operands) {
    Type common{Sort::Integer};
    bool hasLargeInteger = false;
    for (const Node* one : operands) {
        Node number;
        const Type& type = isTextLiteral(*one) && setNumberLiteral(number, trimmed(*one->literal))
                               ? number.type
                               : one->type;
        common = {std::max(common.sort, type.sort), std::max(common.size, type.size),
                  common.hasPoint || type.hasPoint, common.isLong || type.isLong,
                  common.isQuotient || type.isQuotient};
        hasLargeInteger = hasLargeInteger || (type.sort <= Sort::Unsigned && !isSmallLiteral(*one));
    }
    if (common.sort == Sort::Narrow && hasLargeInteger) {
        common.sort = Sort::Wide;
    }
    return common.sort == Sort::Real ? Type{Sort::Real} : common;
}

Status unifyNumber(Node& node, const Type& type) {
    FB_TRY(readAsNumber(node, false));
    if (type.sort == Sort::Wide) {
        toWide(node);
    } else if (type.sort == Sort::Unsigned && node.type.sort == Sort::Integer && !node.literal) {
        surround(node, "+(", ")", type); // An integer column's affinity would round the others.
    } else if (type.sort >= Sort::Narrow) {
        toReal(node);
    }
    return {};
}

} // namespace

Status makeComparable(const Operands& operands, Asked asked) {
    const Operands known = withoutNulls(operands);
    if (known.size() < 2 || known.front() != operands.front()) {
        return {};
    }
    if (anyIs(known, [](const Node& one) { return one.type.isString(); })) {
        std::ranges::for_each(known, [](Node* one) { hexadecimalToBytes(*one); });
    }
    if (anyOfSort(known, Sort::Moment)) {
        const int length = comparedLength(known);
        for (Node* one : known) {
            FB_TRY(toMoment(*one, length));
        }
    } else if (anyOfSort(known, Sort::Time)) {
        FB_TRY(compareAsTimes(known));
    } else if (anyIs(known, [](const Node& one) { return one.type.isNumber(); })) {
        FB_TRY(compareAsNumbers(known, asked));
    } else if (anyOfSort(known, Sort::Binary) &&
               anyIs(known, [](const Node& one) { return one.type.sort != Sort::Binary; })) {
        compareAsBytes(known);
    }
    std::ranges::for_each(known, [](Node* one) { collate(*one); });
    return {};
}

Result<std::string> compareColumns(const Node& left, std::string_view operation,
                                   const Node& right) {
    const Asked asked = operation.starts_with('=') ? Asked::Equality : Asked::Order;
    const auto compared = [&](std::array<Node, 2>& pair) -> Result<std::string> {
        FB_TRY(makeComparable({&pair.front(), &pair.back()}, asked));
        return fmt::format("{} {} {}", pair[0].print(), operation, pair[1].print());
    };
    std::array first{left, right};
    const std::string test = FB_TRY(compared(first));
    if (first[0].isColumn && first[1].isColumn) {
        return std::string();
    }
    // The same test again, with the other side converted if that can be done.
    const std::size_t converted = first[0].isColumn ? 1 : 0;
    std::array second{left, right};
    second[1 - converted].isColumn = false;
    const std::string again = FB_TRY(compared(second));
    return "(" + (second[converted].isColumn ? test + " AND " + again : test) + ")";
}

Result<bool> translateMixedList(Node& in) {
    const Node& subject = in.parts[0];
    if (!subject.isColumn || !subject.type.isString()) {
        return false;
    }
    std::array<Operands, 2> lists;
    for (Node& item : in.parts | std::views::drop(1)) {
        hexadecimalToBytes(item);
        lists[item.type.isNumber() ? 0 : 1].push_back(&item);
    }
    if (lists[0].empty() || withoutNulls(lists[1]).empty()) {
        return false;
    }
    std::vector<std::string> tests;
    for (Operands& list : lists) {
        Node column = subject;
        list.insert(list.begin(), &column);
        FB_TRY(makeComparable(list));
        std::vector<std::string> items(list.size() - 1);
        std::transform(list.begin() + 1, list.end(), items.begin(), std::mem_fn(&Node::print));
        tests.push_back(fmt::format("{} IN ({})", column.print(), join(items, ", ")));
    }
    in.replacement = fmt::format("({}({}))", in.isMarked ? "NOT " : "", join(tests, " OR "));
    return true;
}

Type commonType(const Operands& operands) {
    const Operands known = withoutNulls(operands);
    const auto all = [&](auto test) { return !anyIs(known, std::not_fn(test)); };
    if (known.empty()) {
        return {Sort::Null};
    }
    // A long number may stand in quotes.
    const bool hasSpelled = anyIs(known, [](const Node& one) { return one.type.isSpelled(); });
    if (all([&](const Node& one) {
            return one.type.isNumber() || (hasSpelled && spellsNumber(one));
        })) {
        return commonNumber(known);
    }
    if (all([](const Node& one) { return one.type.sort == Sort::Moment; })) {
        return std::ranges::max(known, {}, [](const Node* one) { return one->type.size; })->type;
    }
    if (all([](const Node& one) { return one.type.sort == Sort::Time; })) {
        return {Sort::Time};
    }
    if (anyIs(known, [](const Node& one) {
            return one.type.isNumber() || one.type.sort == Sort::Unknown;
        })) {
        return {Sort::Unknown};
    }
    return {anyOfSort(known, Sort::Binary) ? Sort::Binary : Sort::Text};
}

Status unify(const Operands& operands, const Type& type) {
    for (Node* one : operands) {
        if (one->type.sort == Sort::Null) {
            one->isCollated = false;
        } else if (type.isNumber()) {
            FB_TRY(unifyNumber(*one, type));
        } else if (type.sort == Sort::Moment) {
            FB_TRY(toMoment(*one, type.size));
        } else if (type.sort == Sort::Binary) {
            toBinary(*one);
        } else {
            toPlain(*one);
        }
        one->isCollated = one->isCollated && (one->type.isSpelled() || !type.isSpelled());
        one->type = type;
    }
    return {};
}

} // namespace fernbench::sql
