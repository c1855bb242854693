#include "engine/mysql/query/access/table_access.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

/// So many rows are scanned in the time of one point read.
constexpr std::uint64_t lookUpCost = 16;
constexpr std::uint64_t raceStride = 16 * lookUpCost;

/// Counts the entries of one path, a few at a time.
struct Racer {
    const KeyPath* path = nullptr;
    ft::TreeId tree{};
    Spans spans;
    std::size_t started = 0;
    std::optional<ft::Cursor> cursor;

    /// True at the end.
    Result<bool> advance(const ft::Snapshot& view) {
        for (std::uint64_t cost = 0; cost < raceStride;
             cost += path->needsLookUp ? lookUpCost : 1) {
            while (!cursor || !FB_TRY(cursor->next())) {
                if (started == spans.size()) {
                    return true;
                }
                cursor = FB_TRY(view.scan(tree, spans[started++]));
            }
        }
        return false;
    }
};

std::string keyName(const TableInfo& table, const KeyPath& path) {
    if (path.index) {
        return table.schema().indexes[*path.index].name;
    }
    return path.isRestricted() || path.isOrdered ? "PRIMARY" : "";
}

} // namespace

TableAccess::TableAccess(Environment& environment, Source& source,
                         std::span<const Condition> conditions, SourceSet available, Filter filter,
                         Wishes wishes)
    : environment_(environment), source_(source), table_(*source.table->table),
      restrictions_(source, conditions, available), filter_(std::move(filter)),
      wishes_(std::move(wishes)), isInner_((available & ~enclosingSources) != 0),
      paths_(choosePaths(source, restrictions_, wishes_)) {
    scan_.columns = source.wanted;
    if (isOrdered() && wishes_.isDescending) {
        scan_.direction = ft::Direction::Backward;
    }
}

bool TableAccess::run(Visit<> next) {
    Choice choice{paths_.data(), {}};
    // An index that holds much of the table is slower than a scan, and only the keys tell.
    const bool races = paths_.size() > 1 && !isInner_;
    if (!races) {
        choice.spans = spansOf(paths_[0], source_, restrictions_, wishes_);
        if (!environment_.goesOn()) {
            return false;
        }
        if (locks() && choice.spans.size() == 1 && choice.spans[0].isPoint) {
            return offerLocked(choice.spans[0].from, false, next);
        }
    }
    const ft::Snapshot* view =
        environment_.view(wishes_.readsLatest || wishes_.locking != syntax::Locking::None);
    if (view == nullptr) {
        return false;
    }
    for (const KeyPath& path : paths_) {
        if (!table_.isWholeIn(*view, path.index)) {
            return environment_.fail(definitionChanged());
        }
    }
    if (races) {
        auto winner = race(*view);
        if (!environment_.succeeded(winner)) {
            return false;
        }
        choice = std::move(*winner);
    }
    if (scan_.direction == ft::Direction::Backward) {
        std::ranges::reverse(choice.spans);
    }
    return std::ranges::all_of(choice.spans,
                               [&](Span& span) {
                                   return environment_.goesOn() &&
                                          (span.isPoint
                                               ? fetch(*view, span.from, next)
                                               : scan(*view, *choice.path, std::move(span), next));
                               }) &&
           environment_.isWell();
}

Result<TableAccess::Choice> TableAccess::race(const ft::Snapshot& view) {
    std::vector<Racer> racers;
    const KeyPath* whole = nullptr;
    for (const KeyPath& path : paths_) {
        if (path.isRestricted()) {
            racers.push_back({&path,
                              path.index ? table_.indexTrees()[*path.index].id : table_.rowTree(),
                              spansOf(path, source_, restrictions_, wishes_)});
        } else {
            whole = &path;
        }
    }
    std::uint64_t limit = UINT64_MAX;
    for (std::uint64_t cost = 0; cost <= limit; cost += raceStride) {
        FB_TRY(environment_.context.mayGoOn());
        for (Racer& racer : racers) {
            if (FB_TRY(racer.advance(view))) {
                return Choice{racer.path, std::move(racer.spans)};
            }
        }
        if (cost == 0 && whole != nullptr) {
            limit = FB_TRY(view.estimateEntries(table_.rowTree()));
        }
    }
    return Choice{whole, Spans(1)};
}

bool TableAccess::fetch(const ft::Snapshot& view, Bytes key, Visit<> next) {
    auto value = view.get(table_.rowTree(), key);
    if (!environment_.succeeded(value) || !*value) {
        return environment_.isWell();
    }
    environment_.presence.count(Counter::RowsRead);
    if (!environment_.succeeded(table_.codec().readRow(key, **value, source_.row))) {
        return false;
    }
    return !filter_.passes() || (locks() ? offerLocked(key, true, next) : next());
}

bool TableAccess::scan(const ft::Snapshot& view, const KeyPath& path, Span span, Visit<> next) {
    scan_.index = path.index;
    scan_.keys = std::move(span);
    auto cursor = table::RowCursor::open(view, table_, scan_);
    if (!environment_.succeeded(cursor)) {
        return false;
    }
    Row& row = source_.row;
    while (environment_.goesOn()) {
        auto hasRow = cursor->nextInto(row);
        if (!environment_.succeeded(hasRow) || !*hasRow) {
            return hasRow.has_value();
        }
        environment_.presence.count(Counter::RowsRead);
        if (path.needsLookUp && !environment_.succeeded(cursor->completeInto(row))) {
            return false;
        }
        if (filter_.passes() &&
            !(locks() ? offerLocked(cursor->rowKeyOf(row), true, next) : next())) {
            return false;
        }
    }
    return false;
}

bool TableAccess::offerLocked(Bytes key, bool isRead, Visit<> next) {
    table::Transaction& writer = environment_.transaction.writer();
    if (wishes_.locking != syntax::Locking::Wait) {
        auto isHeld = writer.tryLockAt(table_, key);
        if (!environment_.succeeded(isHeld)) {
            return false;
        }
        if (!*isHeld) {
            return wishes_.locking == syntax::Locking::SkipLocked ||
                   environment_.fail(refuse(Errno::LockNotFree,
                                            "Statement aborted because lock(s) could not be "
                                            "acquired immediately and NOWAIT is set."));
        }
    }
    source_.rowKey = key;
    latest_.resize(source_.row.size());
    auto isThere = writer.readAt(table_, key, latest_);
    if (!environment_.succeeded(isThere) || !*isThere) {
        return isThere.has_value();
    }
    environment_.presence.count(Counter::RowsRead, isRead ? 0 : 1);
    const bool hasPassed = isRead && std::ranges::all_of(source_.wanted, [&](std::size_t column) {
                               return latest_[column] == source_.row[column];
                           });
    source_.row.swap(latest_);
    const bool passes = hasPassed || filter_.passes();
    return environment_.isWell() && (!passes || next());
}

void TableAccess::explain(Explanation& explanation) const {
    const KeyPath& path = paths_[0];
    ExplainedStep step{.table = source_.alias, .key = keyName(*source_.table, path)};
    if (path.hasRange || path.hasLists) {
        step.type = "range";
    } else if (path.isRestricted()) {
        step.type = path.isUnique ? (isInner_ ? "eq_ref" : "const") : "ref";
    } else {
        step.type = step.key.empty() ? "ALL" : "index";
    }
    for (const KeyPath& possible : paths_) {
        if (possible.isRestricted()) {
            step.possibleKeys.push_back(keyName(*source_.table, possible));
        }
    }
    if (!filter_.tests.empty()) {
        step.extras.emplace_back("Using where");
    }
    if (path.index && !path.needsLookUp) {
        step.extras.emplace_back("Using index");
    }
    if (paths_.size() > 1 && !isInner_) {
        step.extras.emplace_back("Key chosen when it runs");
    }
    explanation.push_back(std::move(step));
}

} // namespace fernbench::mysql
