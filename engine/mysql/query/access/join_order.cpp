#include "engine/mysql/query/access/join_order.h"

#include "engine/mysql/query/access/key_path.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

namespace fernbench::mysql {
namespace {

// There are no statistics of values, so these are guesses. Costs are in rows scanned.
constexpr double searchCost = 16;
constexpr double storedRowCost = 4;
constexpr double rowsOfAQuery = 1000;
constexpr double shareThatPasses = 0.1;
/// More members than these are not each tried as the first.
constexpr std::size_t startLimit = 10;

KeyPath bestPath(Source& source, const Nest& nest, SourceSet available) {
    return choosePaths(source, Restrictions(source, nest.conditions, available), {})[0];
}

struct Estimate {
    double rows = 1; ///< For each row before it.
    double cost = 0; ///< Likewise.
    double oneOffCost = 0;
    /// It may have several rows, and no condition ties them to the rows before.
    bool multiplies = false;
};

class Estimator {
public:
    Estimator(Environment& environment, const Nest& nest)
        : nest_(nest), view_(environment.instance.catalog().database().store().snapshot()) {
        for (const Condition& condition : nest.conditions) {
            for (SourceSet rest = condition.needs; rest != 0; rest &= rest - 1) {
                related_[std::countr_zero(rest)] |= condition.needs;
            }
        }
    }

    Estimate estimate(const Nest::Member& member, SourceSet available) {
        if (member.optional) {
            return {1, searchCost, 0};
        }
        available &= related_[std::countr_zero(member.sources)];
        const auto [known, isNew] = estimates_.try_emplace({member.sources, available});
        if (isNew) {
            known->second = guess(*member.source, available);
        }
        return known->second;
    }

private:
    /// `available` has only related sources.
    Estimate guess(Source& source, SourceSet available) {
        const double size = sizeOf(source);
        const KeyPath path = source.table ? bestPath(source, nest_, available) : KeyPath();
        double read = size * (path.hasRange ? shareThatPasses : 1);
        if (path.equalParts > 0) {
            read = path.isUnique ? 1 : std::pow(size, 0.2 / static_cast<double>(path.equalParts));
        }
        read = path.isUnique ? read : std::max(read, 2.0); // No guess beats a unique key.
        const bool isFiltered = !path.isRestricted() &&
                                std::ranges::any_of(nest_.conditions, [&](const Condition& term) {
                                    return term.needs == source.bit;
                                });
        const double rows = std::max(1.0, read * (isFiltered ? shareThatPasses : 1));
        const double cost = searchCost + read * (path.needsLookUp ? searchCost : 1);
        if (!isSearchedByKey(source, nest_, available) &&
            !matchesOf(source, nest_, available).empty()) {
            return {std::pow(rows, 0.2), storedRowCost, cost + rows * storedRowCost};
        }
        const bool isTied = (available & ~enclosingSources) != 0;
        return {rows, cost, 0, !isTied && (!path.isUnique || path.hasLists)};
    }

    double sizeOf(const Source& source) {
        if (!source.table) {
            return source.isRecursive ? 1 : rowsOfAQuery;
        }
        const auto [known, isNew] = sizes_.try_emplace(&source);
        if (isNew) {
            known->second = view_.estimateEntries(source.table->table->rowTree()).value_or(0);
        }
        return static_cast<double>(known->second + 1);
    }

    const Nest& nest_;
    ft::Snapshot view_;
    std::map<const Source*, std::uint64_t> sizes_;
    /// For each source, those that it shares a condition with. No other changes its estimate.
    std::array<SourceSet, 64> related_{};
    std::map<std::pair<SourceSet, SourceSet>, Estimate> estimates_;
};

/// From the first, it takes the cheapest next member each time. It gives the cost of all.
double extend(std::vector<const Nest::Member*>& order, const Nest::Member& first, const Nest& nest,
              SourceSet available, Estimator& estimator) {
    double rows = 1;
    double total = 0;
    const auto costOf = [&rows](const Estimate& step) {
        return step.oneOffCost + rows * (step.cost + step.rows);
    };
    for (const Nest::Member* next = &first; next != nullptr;) {
        const Estimate step = estimator.estimate(*next, available);
        total += costOf(step);
        rows = std::min(rows * step.rows, 1e30);
        available |= next->sources;
        order.push_back(std::exchange(next, nullptr));
        std::tuple<bool, bool, double> least;
        for (const Nest::Member& member : nest.members) {
            if ((member.sources & available) != 0 || (member.needs & ~available) != 0) {
                continue;
            }
            // Inner joins may drop rows, so they come first. Of those, products come last, since
            // guesses that are a little low make a row of them far too cheap.
            const Estimate own = estimator.estimate(member, available);
            const std::tuple burden(member.optional != nullptr, own.multiplies, costOf(own));
            if (next == nullptr || burden < least) {
                least = burden;
                next = &member;
            }
        }
    }
    return total;
}

} // namespace

std::vector<Match> matchesOf(const Source& source, const Nest& nest, SourceSet available) {
    std::vector<Match> matches;
    for (const Condition& condition : nest.conditions) {
        for (std::size_t i = 0; i < condition.sides.size(); ++i) {
            const Condition::Side& known = condition.sides[1 - i];
            if (condition.sides[i].needs == source.bit && known.needs != 0 &&
                (known.needs & ~available) == 0) {
                matches.push_back({condition.sides[i].value.get(), known.value.get()});
            }
        }
    }
    return matches;
}

bool isSearchedByKey(Source& source, const Nest& nest, SourceSet available) {
    if (!source.table) {
        return false;
    }
    const KeyPath path = bestPath(source, nest, available);
    return (path.isUnique && !path.hasLists) ||
           path.equalParts > bestPath(source, nest, 0).equalParts;
}

std::vector<const Nest::Member*> joinOrder(Environment& environment, const Nest& nest,
                                           SourceSet available, const Wishes& wishes) {
    std::vector<const Nest::Member*> best;
    best.reserve(nest.members.size());
    for (const Nest::Member& member : nest.members) {
        best.push_back(&member);
    }
    if (best.size() < 2 || wishes.isStraight) {
        return best;
    }
    Estimator estimator(environment, nest);
    double least = HUGE_VAL;
    std::size_t starts = 0;
    for (const Nest::Member& first : nest.members) {
        if (first.optional || ++starts > startLimit) {
            continue;
        }
        std::vector<const Nest::Member*> order;
        double cost = extend(order, first, nest, available, estimator);
        if (wishes.mayStopEarly && first.source->table &&
            choosePaths(*first.source, Restrictions(*first.source, nest.conditions, available),
                        wishes)[0]
                .isOrdered) {
            cost = std::sqrt(cost);
        }
        if (cost < least) {
            least = cost;
            best = std::move(order);
        }
    }
    return best;
}

} // namespace fernbench::mysql
