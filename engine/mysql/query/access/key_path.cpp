#include "engine/mysql/query/access/key_path.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

/// Lists on several columns are multiplied out up to so many keys.
constexpr std::size_t combinationLimit = 10'000;

/// The columns that its tree is ordered by.
const schema::ColumnList& orderingOf(const TableInfo& table, std::optional<std::size_t> index) {
    return index ? table.table->codec().indexColumns(*index) : table.schema().primaryKey;
}

/// How many of those are in each of its keys.
std::size_t searchedParts(const TableInfo& table, std::optional<std::size_t> index) {
    const bool isUnique = !index || table.schema().indexes[*index].unique;
    return (isUnique ? table.schema().keyColumns(index) : orderingOf(table, index)).size();
}

KeyPart keyPartOf(const TableInfo& table, std::optional<std::size_t> index, std::size_t part) {
    return {table, orderingOf(table, index)[part],
            index ? table.schema().indexes[*index].prefixOf(part) : 0};
}

bool givesOrder(const Source& source, std::optional<std::size_t> index,
                const Restrictions& restrictions, const Wishes& wishes) {
    const auto isFixed = [&](std::size_t column) {
        return restrictions.strengthOn(column) == Strength::OneValue;
    };
    const schema::ColumnList& ordering = orderingOf(*source.table, index);
    std::size_t part = 0;
    for (const SourceColumn& term : wishes.order) {
        if (term.source != &source) {
            return false;
        }
        if (isFixed(term.column)) {
            continue;
        }
        while (part < ordering.size() && isFixed(ordering[part])) {
            ++part;
        }
        if (part == ordering.size() || ordering[part] != term.column ||
            keyPartOf(*source.table, index, part).prefix > 0) {
            return false;
        }
        ++part;
    }
    return !wishes.order.empty();
}

KeyPath pathOf(const Source& source, std::optional<std::size_t> index,
               const Restrictions& restrictions, const Wishes& wishes) {
    const TableInfo& table = *source.table;
    const std::size_t parts = searchedParts(table, index);
    KeyPath path{.index = index, .isOrdered = givesOrder(source, index, restrictions, wishes)};
    for (; path.equalParts < parts; ++path.equalParts) {
        const Strength strength =
            restrictions.strengthOn(orderingOf(table, index)[path.equalParts]);
        if (strength < Strength::Values) {
            path.hasRange = strength == Strength::Range;
            break;
        }
        path.hasLists = path.hasLists || strength == Strength::Values;
    }
    path.isUnique = path.equalParts == parts && (!table.schema().primaryKey.empty() ||
                                                 (index && table.schema().indexes[*index].unique));
    if (index && !table.schema().indexes[*index].clustering) {
        const schema::ColumnList& held = table.table->codec().heldColumns(*index);
        path.needsLookUp = std::ranges::any_of(source.wanted, [&](std::size_t column) {
            return std::ranges::find(held, column) == held.end();
        });
    }
    return path;
}

/// About how many bytes an entry has.
std::size_t entryBytes(const TableInfo& table, const KeyPath& path) {
    const auto bytesOf = [&](std::size_t column) {
        const std::size_t width = table.table->codec().slot(column).width;
        return width > 0 ? width : 24;
    };
    const bool isWhole = !path.index || table.schema().indexes[*path.index].clustering;
    std::size_t bytes = path.index ? 1 : 0;
    const std::size_t count = isWhole ? table.columns.size() : orderingOf(table, path.index).size();
    for (std::size_t i = 0; i < count; ++i) {
        bytes += bytesOf(isWhole ? i : orderingOf(table, path.index)[i]);
    }
    return bytes;
}

} // namespace

Restrictions::Restrictions(Source& source, std::span<const Condition> conditions,
                           SourceSet available)
    : available_(available) {
    for (const Condition& condition : conditions) {
        for (const auto& [place, restriction] : condition.restrictions) {
            const Strength strength =
                place.source == &source ? strengthOf(restriction, available) : Strength::None;
            if (strength != Strength::None) {
                found_.push_back({place.column, &restriction, strength});
            }
        }
    }
}

Strength Restrictions::strengthOn(std::size_t column) const {
    Strength strength = Strength::None;
    for (const Found& found : found_) {
        strength = found.column == column ? std::max(strength, found.strength) : strength;
    }
    return strength;
}

Spans Restrictions::spansOn(const KeyPart& part) const {
    // Beside one value, a long list would cost much in each search and narrow nothing.
    const bool isFixed = strengthOn(part.column) == Strength::OneValue;
    std::optional<Spans> spans;
    for (const Found& found : found_) {
        if (found.column == part.column && !(isFixed && found.strength == Strength::Values)) {
            Spans own = spansOf(*found.restriction, part, available_);
            spans = spans ? intersection(*spans, own) : std::move(own);
        }
    }
    return spans ? std::move(*spans) : Spans(1);
}

std::vector<KeyPath> choosePaths(const Source& source, const Restrictions& restrictions,
                                 const Wishes& wishes) {
    const TableInfo& table = *source.table;
    const bool isHinted = !source.allowedKeys.empty();
    std::vector<KeyPath> paths;
    for (std::size_t key = 0; key <= table.schema().indexes.size(); ++key) {
        const auto index = key == 0 ? std::nullopt : std::optional(key - 1);
        if ((isHinted && !source.allowedKeys[key]) ||
            (index && !table.table->indexTrees()[*index].since)) {
            continue;
        }
        const KeyPath path = pathOf(source, index, restrictions, wishes);
        if (path.isRestricted() || !path.needsLookUp ||
            (path.isOrdered && (wishes.mayStopEarly || isHinted))) {
            paths.push_back(path);
        }
    }
    if (paths.empty()) {
        return {KeyPath()};
    }
    const auto merit = [&](const KeyPath& path) {
        return std::tuple(path.rank(), path.isOrdered, path.isUnique && !path.index,
                          !path.needsLookUp);
    };
    std::ranges::sort(paths, [&](const KeyPath& left, const KeyPath& right) {
        return merit(left) != merit(right) ? merit(left) > merit(right)
                                           : std::pair(entryBytes(table, left), left.index) <
                                                 std::pair(entryBytes(table, right), right.index);
    });
    KeyPath& best = paths[0];
    // A range may hold so many rows that their look-ups cost more than a scan and a sort.
    best.isOrdered = best.isOrdered && (!best.needsLookUp || wishes.mayStopEarly ||
                                        best.equalParts > 0 || !best.hasRange || paths.size() == 1);
    // Counting all of an index's matches is too dear where the first few will do.
    const bool needsFew = wishes.mayStopEarly && wishes.order.empty() &&
                          std::ranges::count_if(paths, &KeyPath::isRestricted) == 1;
    if (best.isOrdered || best.isUnique || !best.needsLookUp || needsFew) {
        return {best};
    }
    // Of the paths through all rows, only the cheapest is a rival.
    bool hasWholePath = false;
    std::erase_if(paths, [&](const KeyPath& path) {
        return !path.isRestricted() && (path.needsLookUp || std::exchange(hasWholePath, true));
    });
    return paths;
}

Spans spansOf(const KeyPath& path, const Source& source, const Restrictions& restrictions,
              const Wishes& wishes) {
    const TableInfo& table = *source.table;
    const std::size_t parts = searchedParts(table, path.index);
    const std::size_t restricted = path.equalParts + (path.hasRange ? 1 : 0);
    Spans keys(1);
    for (std::size_t i = 0; i < parts; ++i) {
        const KeyPart part = keyPartOf(table, path.index, i);
        const bool skipsNulls = wishes.skipsNulls && part.column == wishes.order[0].column;
        if (i >= restricted && !skipsNulls) {
            break;
        }
        Spans spans = restrictions.spansOn(part);
        if (skipsNulls) {
            spans = intersection(spans, spansOfNonNulls(part));
        }
        if (keys.size() > 1 && spans.size() > 1 && keys.size() * spans.size() > combinationLimit) {
            break;
        }
        const bool arePoints = std::ranges::all_of(spans, &Span::isPoint);
        if (i > 0) {
            Spans longer;
            for (const Span& key : keys) {
                for (const Span& span : spans) {
                    longer.push_back(
                        {{key.from + span.from, span.to.empty() ? key.to : key.from + span.to},
                         span.isPoint});
                }
            }
            spans = std::move(longer);
        }
        keys = std::move(spans);
        if (i + 1 == parts && !path.index) {
            return keys;
        }
        if (!arePoints) {
            break;
        }
    }
    for (Span& key : keys) {
        key.isPoint = false;
    }
    return keys;
}

} // namespace fernbench::mysql
