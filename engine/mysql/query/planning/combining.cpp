#include "engine/mysql/query/planning/combining.h"

#include "engine/mysql/query/stages/finishing.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

/// Each of them puts a stage on top of all before it.
constexpr int comparingPartLimit = 64;

Failure unequalCounts() {
    return refuse(Errno::UnequalColumnCounts,
                  "The used SELECT statements have a different number of columns");
}

/// MySQL pads them all to the longest.
bool needsPadding(std::span<const Type> types) {
    const auto isPadded = [](const Type& type) {
        return type.column != nullptr && type.column->kind == schema::TypeKind::Binary;
    };
    return std::ranges::all_of(types, isPadded) &&
           std::ranges::any_of(types,
                               [&](const Type& type) { return type.length != types[0].length; });
}

} // namespace

Result<std::vector<ResultColumn>> commonColumns(std::span<const QueryPtr> parts) {
    const std::vector<ResultColumn>& first = parts[0]->columns;
    if (std::ranges::any_of(
            parts, [&](const QueryPtr& part) { return part->columns.size() != first.size(); })) {
        return unequalCounts();
    }
    std::vector<ResultColumn> columns;
    for (std::size_t i = 0; i < first.size(); ++i) {
        std::vector<Type> types;
        for (const QueryPtr& part : parts) {
            Type& type = types.emplace_back(part->columns[i].type);
            type.scale = type.kind == Kind::Decimal ? type.shownScale : type.scale;
        }
        if (needsPadding(types)) {
            return unsupported("combining BINARY columns of different lengths");
        }
        columns.push_back({first[i].name, FB_TRY(commonType(types))});
    }
    return columns;
}

Result<QueryPtr> combine(Environment& environment, std::vector<QueryPtr> parts,
                         std::span<const syntax::Query> written) {
    if (parts.size() == 1) {
        return std::move(parts[0]);
    }
    const std::vector<ResultColumn> columns = FB_TRY(commonColumns(parts));
    // Of the parts in a row that UNION joins, the first `distinctCount` lose their duplicates.
    std::vector<QueryPtr> united;
    std::size_t distinctCount = 0;
    const auto unite = [&] {
        if (distinctCount > 0) {
            const auto end = united.begin() + static_cast<std::ptrdiff_t>(distinctCount);
            united[0] = distinct(environment, concatenated({std::make_move_iterator(united.begin()),
                                                            std::make_move_iterator(end)}));
            united.erase(united.begin() + 1, end);
        }
        distinctCount = 0;
        return concatenated(std::exchange(united, {}));
    };
    int comparingParts = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        QueryPtr part = convertedTo(environment, std::move(parts[i]), columns);
        if (i > 0 && written[i].operation != syntax::SetOperation::Union) {
            if (++comparingParts > comparingPartLimit) {
                return unsupported("more than {} of INTERSECT and EXCEPT in a row",
                                   comparingPartLimit);
            }
            part = compared(environment, unite(), std::move(part), written[i].operation,
                            written[i].keepsDuplicates);
        } else if (i > 0 && !written[i].keepsDuplicates) {
            distinctCount = united.size() + 1;
        }
        united.push_back(std::move(part));
    }
    return unite();
}

Result<QueryPtr> recur(Environment& environment, QueryPtr start, std::vector<QueryPtr> steps,
                       std::span<const syntax::Query> written, LastRound round) {
    const std::vector<ResultColumn> columns = FB_TRY(commonColumns(std::span(&start, 1)));
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (written[i].operation != syntax::SetOperation::Union ||
            written[i].keepsDuplicates != written[0].keepsDuplicates) {
            return unsupported("a recursive query whose parts are not joined by one kind of UNION");
        }
        if (steps[i]->columns.size() != columns.size()) {
            return unequalCounts();
        }
        for (std::size_t column = 0; column < columns.size(); ++column) {
            const Type& wanted = columns[column].type;
            const Type& given = steps[i]->columns[column].type;
            const bool fits = given.kind == wanted.kind || given.kind == Kind::Null ||
                              (given.isExact() && wanted.isNumber());
            if (!fits) {
                return unsupported("a recursive query whose column '{}' changes its type",
                                   columns[column].name);
            }
        }
        steps[i] = convertedTo(environment, std::move(steps[i]), columns);
    }
    return repeated(environment, convertedTo(environment, std::move(start), columns),
                    concatenated(std::move(steps)), std::move(round), written[0].keepsDuplicates);
}

} // namespace fernbench::mysql
