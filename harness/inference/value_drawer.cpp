#include "harness/inference/value_drawer.h"

#include "engine/base/text.h"
#include "harness/inference/distribution.h"
#include "harness/inference/text_shape.h"

#include <fmt/format.h>

#include <algorithm>

namespace fernbench::inference {
namespace {

/// A row that the log added is taken to be among the newest twentieth, or else `anywhere`.
double newestPlace(const Observed& value, std::uint64_t count, bool anywhere) {
    constexpr std::uint64_t fewest = 50;
    const std::uint64_t newest = anywhere ? count : std::min(std::max(count / 20, fewest), count);
    return static_cast<double>(count - 1 - value.identity % newest);
}

bool isMostlyPattern(const Observations& values) {
    const auto patterns = std::ranges::count(values, true, &Observed::hasWildcard);
    return 2 * static_cast<std::size_t>(patterns) > values.size();
}

Drawing drawingOf(const Domain& domain, const std::string& valueCode) {
    const bool isPlain = domain.kind == ValueKind::Number || domain.kind == ValueKind::Choice;
    return {domain.valueOf(valueCode), domain.kind, isPlain && wholeIn(valueCode)};
}

} // namespace

double ValueDrawer::noveltyOf(const Position& position) const {
    const Observations& values = *position.values;
    const auto [entry, isNew] = novelties_.try_emplace(&values);
    if (isNew && !values.empty()) {
        const SoughtValues& sought = model_.dump().of(*position.slot->column).sought;
        const auto novel = std::ranges::count_if(
            values, [&](const Observed* value) { return !rowWith(sought, *value); });
        entry->second = static_cast<double>(novel) / static_cast<double>(values.size());
    }
    return entry->second;
}

bool ValueDrawer::isRecent(ColumnRef column, const Observed& value) const {
    const double beyond = value.number - model_.dump().of(column).most;
    return value.wasWritten || (column.in(model_.dump().tables).autoIncrement && beyond > 0 &&
                                beyond <= 1.1 * addedRows_[column.table]);
}

bool ValueDrawer::standsForNoRow(const Position& position) const {
    const Slot& slot = *position.slot;
    if (!slot.column) {
        return true;
    }
    const ColumnModel& column = model_.of(*slot.column);
    const bool isReference = column.isInKey || column.isLinked;
    if (position.kind() == ValueKind::Text) {
        return slot.use == Use::Stored && !isReference && noveltyOf(position) > 0.5;
    }
    if (position.kind() != ValueKind::Number) {
        return false;
    }
    const ColumnFacts& facts = model_.dump().of(*slot.column);
    const double number = position.values->front()->number;
    const bool isOutside = position.isConstant && (number < facts.least || number > facts.most);
    return !column.domain.listed.empty() || (isOutside && slot.use != Use::Equal) ||
           (slot.use == Use::Stored && !isReference && !column.domain.extent.grows());
}

Drawing ValueDrawer::drawPlain(const Position& position) const {
    const Observations& values = *position.values;
    const ValueKind kind = position.kind();
    if (values.empty()) {
        return {"0", ValueKind::Number, true};
    }
    std::vector<double> numbers = numbersOf(values);
    if (kind == ValueKind::Number) {
        const unsigned decimals = std::ranges::max(values, {}, &Observed::decimals)->decimals;
        std::string formula = drawNumbersLike(std::move(numbers), decimals);
        const bool isLiteral = numberIn<double>(formula).has_value();
        return {std::move(formula), kind, isLiteral};
    }
    if (isMoment(kind)) {
        const double least = std::ranges::min(numbers);
        for (double& number : numbers) {
            number -= least;
        }
        return {momentAfter(kind, blurredMoment(kind, static_cast<Int128>(least)),
                            drawNumbersLike(std::move(numbers))),
                kind};
    }
    const Observed& first = *values.front();
    if (const std::optional<ColumnRef>& column = position.slot->column) {
        const schema::ColumnType& type = column->in(model_.dump().tables).type;
        const std::string text = drawTextLike(values, {type.length, false, type.isJson});
        return {position.isConstant ? "of_row(0, " + text + ")" : text, kind};
    }
    // A format, a path or JSON must be well formed, and a grouped expression must be written out.
    if (position.isConstant || (first.opening != 0 && first.opening != '%')) {
        return {schema::quotedText(standInFor(first)), kind, true};
    }
    return {drawTextLike(values, {}), kind};
}

/// It is made of the start of some row's value, so it has a match.
Drawing ValueDrawer::drawPattern(const Position& position) const {
    const Domain& domain = model_.of(*position.slot->column).domain;
    const bool isOpenInFront = position.values->front()->opening == '%';
    std::vector<double> lengths;
    lengths.reserve(position.values->size());
    for (const Observed* value : *position.values) {
        lengths.push_back(std::max(value->length - (isOpenInFront ? 2.0 : 1.0), 0.0));
    }
    return {fmt::format("concat({}left({}, {}), '%')", isOpenInFront ? "'%', " : "",
                        domain.valueOf(domain.codeAt(domain.extent.drawAny())),
                        drawNumbersLike(std::move(lengths))),
            ValueKind::Text};
}

ValueDrawer::Pick ValueDrawer::pickValue(const Position& position, const Wishes& wishes) const {
    const ColumnRef column = *position.slot->column;
    const Use use = position.slot->use;
    const ColumnFacts& facts = model_.dump().of(column);
    const Domain& domain = model_.of(column).domain;
    const Extent extent{domain.extent.count, wishes.staysSmall ? 1 : domain.extent.mostScale};
    const bool canMiss = domain.kind != ValueKind::Choice &&
                         (use == Use::Equal || use == Use::Like || wishes.newCode);
    std::vector<double> places;
    std::vector<double> turns;
    for (const Observed* value : *position.values) {
        const bool isInDump = rowWith(facts.sought, *value).has_value();
        const bool isLater = use == Use::Stored && !canMiss && value->kind == ValueKind::Number &&
                             value->number > facts.most;
        if (!isInDump && (isLater || (canMiss && isRecent(column, *value)))) {
            places.push_back(
                newestPlace(*value, extent.count, facts.filled == 0 || wishes.isDeleted));
        } else if (isInDump || !canMiss) {
            places.push_back(model_.placeOf(column, *value));
        } else {
            continue;
        }
        turns.push_back(static_cast<double>(value->turn));
    }
    const auto draw = [&](Int128 first) {
        const bool isUnknown = places.empty() || (places.size() < fewestTelling && extent.grows());
        return isUnknown ? extent.drawAny(first) : drawInTurn(places, turns, extent, first);
    };
    const auto all = static_cast<double>(position.values->size());
    return {domain.code(draw), all > 0 ? static_cast<double>(places.size()) / all : 1};
}

Drawing ValueDrawer::draw(const Position& position, const Wishes& wishes) {
    const Observations* values = position.values.get();
    const bool isPattern = position.slot->use == Use::Like && isMostlyPattern(*values);
    if (isPattern || (!wishes.newCode && standsForNoRow(position))) {
        if (!plain_.contains(values)) {
            plain_[values] = isPattern ? drawPattern(position) : drawPlain(position);
        }
        return plain_[values];
    }
    const std::tuple key(values, wishes.staysSmall, wishes.isDeleted, !wishes.newCode);
    if (!picks_.contains(key)) {
        picks_[key] = pickValue(position, wishes);
    }
    const Pick& pick = picks_[key];
    const ColumnRef column = *position.slot->column;
    const Domain& domain = model_.of(column).domain;
    if (pick.hitShare == 1) {
        return drawingOf(domain, pick.formula);
    }
    const std::string missing =
        wishes.newCode ? wishes.newCode() : domain.absentCode(addedRows_[column.table] > 0);
    return drawingOf(domain,
                     weightedChoice({{pick.hitShare, pick.formula}, {1 - pick.hitShare, missing}}));
}

const ValueDrawer::Pick& ValueDrawer::pickRow(const AskedRows& asked, ColumnRef firstColumn) {
    const auto [entry, isNew] = rowPicks_.try_emplace(asked.keys.get());
    if (!isNew) {
        return entry->second;
    }
    const std::size_t table = asked.match->table;
    const Extent& rows = model_.rowsOf(table);
    const SoughtValues& sought = model_.dump().ofTables[table].keys[asked.match->key].sought;
    std::vector<double> places;
    std::vector<double> turns;
    for (const Observed& key : *asked.keys) {
        if (const auto row = rowWith(sought, key); row || isRecent(firstColumn, key)) {
            places.push_back(row ? static_cast<double>(*row % rows.count)
                                 : newestPlace(key, rows.count, false));
            turns.push_back(static_cast<double>(key.turn));
        }
    }
    entry->second = {places.empty() ? rows.drawAny() : drawInTurn(places, turns, rows),
                     static_cast<double>(places.size()) / static_cast<double>(asked.keys->size())};
    return entry->second;
}

Drawing ValueDrawer::drawAbsent(ColumnRef column, bool isStored) const {
    const Domain& domain = model_.of(column).domain;
    return drawingOf(domain, domain.absentCode(isStored || addedRows_[column.table] > 0));
}

} // namespace fernbench::inference
