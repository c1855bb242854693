// Gives each column its domain, and decides what grows with the scale.

#include "harness/inference/data_model.h"

#include "engine/base/text.h"
#include "harness/inference/text_shape.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace fernbench::inference {

DataModel::DataModel(const DumpFacts& dump, const ColumnUses& uses) : dump_(dump), uses_(uses) {
    for (std::size_t table = 0; table < dump.tables.size(); ++table) {
        const TablePlan plan = planTable(dump.tables[table], dump.ofTables[table]);
        rows_.push_back({plan.rows, ampleScale});
        for (std::size_t column = 0; column < plan.columns.size(); ++column) {
            columns_.emplace(ColumnRef{table, column}, ColumnModel{plan.columns[column]});
            rankValues({table, column});
        }
    }
    for (const Linked& set : linkedSets()) {
        share(set);
    }
    settleScales();
}

/// Each has its root first.
std::vector<DataModel::Linked> DataModel::linkedSets() const {
    const Tables& tables = dump_.tables;
    std::map<ColumnRef, Linked> sets;
    std::map<ColumnRef, ColumnRef> setOf;
    for (const auto& [column, model] : columns_) {
        sets[column] = {column};
        setOf[column] = column;
    }
    const auto canShare = [&](ColumnRef a, ColumnRef b) {
        const schema::ColumnType& x = a.in(tables).type;
        const schema::ColumnType& y = b.in(tables).type;
        const bool areAlike = x.isString() ? y.isString() && !x.isJson && !y.isJson
                                           : x.kind == y.kind && x.scale == y.scale;
        return areAlike && valueKindOf(x) != ValueKind::Choice &&
               valuesThatFit(tables[a.table], a.column) >= of(b).count &&
               valuesThatFit(tables[b.table], b.column) >= of(a).count;
    };
    for (const auto& [a, b] : uses_.links) {
        const ColumnRef into = setOf[a];
        const ColumnRef from = setOf[b];
        const auto suitsAll = [&](ColumnRef one) {
            return std::ranges::all_of(sets[into],
                                       [&](ColumnRef other) { return canShare(one, other); });
        };
        if (into != from &&
            (isIndexed(tables[a.table], a.column) || isIndexed(tables[b.table], b.column)) &&
            std::ranges::all_of(sets[from], suitsAll)) {
            for (const ColumnRef column : sets[from]) {
                setOf[column] = into;
                sets[into].push_back(column);
            }
            sets.erase(from);
        }
    }
    std::vector<Linked> all;
    for (auto& [name, set] : sets) {
        std::ranges::sort(set, std::greater(), [&](ColumnRef column) {
            const ColumnModel& model = of(column);
            return std::tuple(dump_.of(column).filled > 0,
                              model.isInKey && model.role == ColumnPlan::Role::ByRow, model.count,
                              column);
        });
        all.push_back(std::move(set));
    }
    return all;
}

/// Whether it would have more values in a larger table, as a customer's number would and a price
/// would not.
bool DataModel::namesThings(ColumnRef column) const {
    constexpr std::uint64_t manyValues = 100;
    const ColumnModel& model = of(column);
    const schema::Column& definition = column.in(dump_.tables);
    if (model.growsWithRows() || model.isComplete) {
        return !model.isComplete;
    }
    if (definition.type.isString()) {
        return model.count > manyValues && 20 * model.count >= rows_[column.table].count;
    }
    const bool isId = lowered(definition.name).ends_with("_id") || definition.name.ends_with("Id");
    return definition.type.kind == schema::TypeKind::Integer && model.count > manyValues &&
           (isId || isIndexed(dump_.tables[column.table], column.column));
}

Domain DataModel::textDomainOf(const Linked& set) const {
    constexpr std::uint32_t shortText = 4;
    TextRoom room{.isJson = set.front().in(dump_.tables).type.isJson};
    for (const ColumnRef column : set) {
        room.length =
            std::min(room.length, lengthInKeys(dump_.tables[column.table], column.column));
        room.isKey = room.isKey || of(column).isInKey;
    }
    const std::uint64_t places = room.isKey ? room.keysThatFit() : endlessRoom;
    Observations texts;
    std::uint32_t longest = 0;
    for (const Observed& value : dump_.of(set.front()).sample) {
        if (value.kind == ValueKind::Text) {
            texts.push_back(&value);
            longest = std::max(longest, value.length);
        }
    }
    if (const auto logged = uses_.examples.find(set.front());
        texts.empty() && logged != uses_.examples.end()) {
        texts = *logged->second;
    }
    // Short random texts would often be the same.
    if (!room.isKey && longest > 0 && longest <= shortText) {
        room = {std::min(longest, room.length), true, room.isJson};
    }
    return {.kind = ValueKind::Text, .text = drawTextLike(texts, room), .room = places};
}

Domain DataModel::measureDomainOf(const Linked& set) const {
    constexpr Int128 startOf2020 = 18262;
    constexpr Int128 headroom = 100;
    const ColumnFacts& facts = dump_.of(set.front());
    const schema::ColumnType& type = set.front().in(dump_.tables).type;
    UnitRange range = unitRangeOf(type);
    Int128 needed = 1;
    for (const ColumnRef column : set) {
        const UnitRange own = unitRangeOf(column.in(dump_.tables).type);
        range.least = std::max(range.least, column.in(dump_.tables).autoIncrement ? 1 : own.least);
        range.most = std::min(range.most, own.most);
        needed = std::max<Int128>(needed, of(column).count);
    }
    const auto unitsOf = [&](double number) {
        return static_cast<Int128>(std::round(number * std::pow(10, range.decimals)));
    };
    Domain domain{.kind = valueKindOf(type), .decimals = range.decimals};
    if (isMoment(domain.kind)) {
        const Int128 usual =
            startOf2020 * (domain.kind == ValueKind::Day ? 1 : schema::secondsPerDay);
        domain.first = facts.filled > 0 ? blurredMoment(domain.kind, unitsOf(facts.least)) : usual;
    } else if (facts.filled > 0) {
        domain.first = blurred(unitsOf(facts.least));
    }
    domain.first = std::max(std::min(domain.first, range.most - needed + 1), range.least);

    const Int128 reach = 10 * (range.most - domain.first);
    const Int128 steps = std::max<Int128>(Int128{of(set.front()).count} - 1, 1);
    const Int128 step = std::min(
        10 * unitsOf(facts.most - facts.least) / steps,
        reach / (namesThings(set.front()) ? needed * headroom : std::max(needed - 1, steps)));
    domain.stepTenths = step >= 100 ? blurred(step / 10) * 10 : std::max<Int128>(step, 10);
    domain.room =
        static_cast<std::uint64_t>(std::min<Int128>(reach / domain.stepTenths + 1, endlessRoom));
    return domain;
}

void DataModel::share(const Linked& set) {
    constexpr std::size_t fewNumbers = 12;
    const ColumnRef root = set.front();
    const ColumnModel& model = of(root);
    const ColumnFacts& facts = dump_.of(root);
    const schema::ColumnType& type = root.in(dump_.tables).type;
    const auto isSmall = [](double number) { return std::abs(number) < 10'000; };
    Domain domain;
    if (type.isString()) {
        domain = textDomainOf(set);
    } else if (type.kind == schema::TypeKind::Enum) {
        domain = {.kind = ValueKind::Choice, .room = type.choices.size()};
        std::ranges::transform(type.choices, std::back_inserter(domain.listed), schema::quotedText);
    } else if (type.kind == schema::TypeKind::Integer && set.size() == 1 && !model.isInKey &&
               facts.filled > 0 && model.count <= fewNumbers && isSmall(facts.least) &&
               isSmall(facts.most) &&
               facts.most - facts.least >= static_cast<double>(model.count)) {
        for (const double number : model.ladder) {
            domain.listed.push_back(fmt::format("{:.0f}", number));
        }
    } else {
        domain = measureDomainOf(set);
    }
    std::uint64_t most = 1;
    for (const ColumnRef column : set) {
        most = std::max(most, of(column).count);
    }
    const std::uint64_t mostScale =
        namesThings(root) ? std::clamp<std::uint64_t>(domain.room / most, 1, ampleScale) : 1;
    for (const ColumnRef column : set) {
        ColumnModel& member = columns_.at(column);
        member.domain = domain;
        member.domain.spreadTenths = std::max<std::uint64_t>(10 * model.count / member.count, 10);
        member.domain.extent = {member.count, mostScale};
        member.root = root;
        member.isLinked = set.size() > 1;
    }
}

/// A table grows as far as its keys have room, and no column grows more than its table or its
/// root's.
void DataModel::settleScales() {
    for (const auto& [column, model] : columns_) {
        const auto reach =
            static_cast<std::uint64_t>((Int128{model.count} * model.domain.spreadTenths + 9) / 10);
        std::uint64_t& mostScale = rows_[column.table].mostScale;
        if (model.growsWithRows()) {
            mostScale = std::clamp<std::uint64_t>(model.domain.room / reach, 1, mostScale);
        }
    }
    for (auto& [column, model] : columns_) {
        const Extent& rows = rows_[column.table];
        std::uint64_t& mostScale = model.domain.extent.mostScale;
        if (rows.count == 0 || model.isComplete || model.domain.kind == ValueKind::Choice) {
            mostScale = 1;
        } else {
            mostScale =
                model.growsWithRows()
                    ? rows.mostScale
                    : std::min({mostScale, rows.mostScale, rows_[model.root.table].mostScale});
        }
    }
}

} // namespace fernbench::inference
