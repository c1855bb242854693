// Places values in their columns' domains, and writes the columns' generators.

#include "harness/inference/data_model.h"
#include "harness/inference/distribution.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fernbench::inference {
namespace {

/// From 0 for the lowest rung to 1 for the highest, of two at least.
double heightOn(const std::vector<double>& ladder, double number) {
    const auto above = std::lower_bound(ladder.begin() + 1, ladder.end() - 1, number);
    const double gap = *above - *std::prev(above);
    const double rung = static_cast<double>(above - ladder.begin());
    return std::clamp((rung - (gap > 0 ? (*above - number) / gap : 0)) /
                          static_cast<double>(ladder.size() - 1),
                      0.0, 1.0);
}

bool liesEvenly(const std::vector<double>& ladder) {
    for (std::size_t rung = 0; rung < ladder.size(); ++rung) {
        const double byValue = (ladder[rung] - ladder.front()) / (ladder.back() - ladder.front());
        const double byRank = static_cast<double>(rung) / static_cast<double>(ladder.size());
        if (std::abs(byValue - byRank) > 1.5 * chanceDeviation(ladder.size())) {
            return false;
        }
    }
    return true;
}

} // namespace

void DataModel::rankValues(ColumnRef column) {
    ColumnModel& model = columns_.at(column);
    const ColumnFacts& facts = dump_.of(column);
    const bool isText = column.in(dump_.tables).type.isString();
    std::vector<std::pair<std::uint64_t, std::uint64_t>> byRows;
    for (const auto& [identity, kept] : facts.distinct.kept()) {
        if (!isText) {
            model.ladder.push_back(kept.number);
        } else if (facts.distinct.keepsAll()) {
            byRows.emplace_back(kept.rows, identity);
        }
    }
    std::ranges::sort(byRows, std::greater());
    for (std::size_t rank = 0; rank < byRows.size(); ++rank) {
        model.ranks[byRows[rank].second] = rank;
    }
    std::ranges::sort(model.ladder);
    if (!isText && !facts.distinct.keepsAll()) {
        model.ladder.front() = facts.least;
        model.ladder.back() = facts.most;
        if (liesEvenly(model.ladder)) {
            model.ladder.clear();
        }
    }
}

double DataModel::placeOf(ColumnRef column, const Observed& value) const {
    const ColumnModel& model = of(column);
    const ColumnFacts& facts = dump_.of(column);
    if (value.kind == ValueKind::Choice) {
        return std::min(value.number, static_cast<double>(model.count - 1));
    }
    if (value.kind == ValueKind::Text) {
        const auto row = rowWith(facts.sought, value);
        if (row && model.role == ColumnPlan::Role::ByRow) {
            const Int128 place = Int128{*row} * model.count / dump_.ofTables[column.table].rows;
            return static_cast<double>(place);
        }
        const auto rank = model.ranks.find(value.identity);
        return static_cast<double>((rank != model.ranks.end() ? rank->second : value.identity) %
                                   model.count);
    }
    if (facts.least == facts.most) {
        return 0;
    }
    const double height = model.ladder.empty() ? heightOn({facts.least, facts.most}, value.number)
                                               : heightOn(model.ladder, value.number);
    return std::round(height * static_cast<double>(model.count - 1));
}

/// For a column that no key decides. Each of its values is in some row, so each can be asked for.
std::string DataModel::drawPlaces(ColumnRef column, Int128 first) const {
    constexpr std::size_t fewPlaces = 12;
    const ColumnFacts& facts = dump_.of(column);
    const Domain& domain = of(column).domain;
    const Extent& extent = domain.extent;
    const Extent& rows = rows_[column.table];
    std::vector<double> places;
    std::vector<double> turns;
    for (const Observed& value : facts.sample) {
        if (value.kind != ValueKind::Unknown) {
            places.push_back(placeOf(column, value));
            turns.push_back(static_cast<double>(value.turn));
        }
    }
    if (facts.distinct.kept().size() <= fewPlaces && facts.filled > 0 && !extent.grows()) {
        std::map<double, double> weights;
        for (const auto& [identity, kept] : facts.distinct.kept()) {
            const Observed value{.kind = domain.kind, .identity = identity, .number = kept.number};
            weights[placeOf(column, value)] += static_cast<double>(kept.rows);
        }
        std::vector<Alternative> all;
        all.reserve(weights.size());
        for (const auto& [place, weight] : weights) {
            all.push_back({weight, fmt::format("{}", first + static_cast<Int128>(place))});
        }
        return weightedChoice(all);
    }
    if (isMeasure(domain.kind) && slopeOf(places, turns)) {
        return plus(
            extent.mostScale == rows.mostScale
                ? timesRatio("row", extent.count, rows.count)
                : fmt::format("row * {} div {}", bracketed(extent.text()), bracketed(rows.text())),
            first);
    }
    std::string each = plus(scattered("row", extent.text(), column.column), first);
    if (places.empty() || 10 * extent.count >= 9 * rows.count) {
        return each;
    }
    std::string drawn = drawLike(places, extent, first);
    // An ENUM's unused choices stay so, and even draws miss no value if there are enough of them.
    if (domain.kind == ValueKind::Choice ||
        (facts.filled >= 10 * extent.count && drawn == extent.drawAny(first))) {
        return drawn;
    }
    return fmt::format("nth(least(row div {}, 1), {}, {})", bracketed(extent.text()), each, drawn);
}

std::string DataModel::generatorOf(ColumnRef column) const {
    using Role = ColumnPlan::Role;
    const ColumnModel& model = of(column);
    const Domain& domain = model.domain;
    const auto places = [&](Int128 first) {
        switch (model.role) {
        case Role::ByRow:
            return plus("row", first);
        case Role::Lead:
            return plus(model.prefixNumber, first);
        case Role::Inner:
            return plus(bracketed(model.prefixNumber) + " % " + bracketed(domain.extent.text()),
                        first);
        default:
            return drawPlaces(column, first);
        }
    };
    const bool isOnItsOwn = model.role == Role::ByRow && domain.kind == ValueKind::Text &&
                            !model.isInKey && !model.isLinked && !uses_.compared.contains(column);
    std::string value = isOnItsOwn ? domain.text : domain.valueOf(domain.code(places));

    const auto filled = static_cast<double>(dump_.of(column).filled);
    const auto rows = static_cast<double>(dump_.ofTables[column.table].rows);
    if (!column.in(dump_.tables).nullable || filled == rows) {
        return value;
    }
    // Where rows are numbered, the last ones are NULL, so that each place has its row.
    if (model.role == Role::ByRow && filled > 0) {
        return fmt::format("nulls(row div {}, {})",
                           bracketed(Extent{model.count, rows_[column.table].mostScale}.text()),
                           value);
    }
    return fmt::format("nulls({:.3g}, {})", 1 - filled / rows, value);
}

} // namespace fernbench::inference
