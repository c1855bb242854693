#include "engine/mysql/query/access/join.h"

#include "engine/mysql/query/access/table_access.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

class Loops final : public Access {
public:
    Loops(Environment& environment, Filter before, std::vector<AccessPtr> steps)
        : environment_(environment), before_(std::move(before)), steps_(std::move(steps)) {}

    bool run(Visit<> next) override {
        if (!before_.passes()) {
            return environment_.isWell();
        }
        return steps_.empty() ? next() : runFrom(0, next);
    }

    void explain(Explanation& explanation) const override {
        for (const AccessPtr& step : steps_) {
            step->explain(explanation);
        }
    }

    bool isOrdered() const override { return steps_.empty() || steps_[0]->isOrdered(); }

private:
    bool runFrom(std::size_t step, Visit<> next) {
        if (step + 1 == steps_.size()) {
            return steps_[step]->run(next);
        }
        return steps_[step]->run([&] { return runFrom(step + 1, next); });
    }

    Environment& environment_;
    Filter before_;
    std::vector<AccessPtr> steps_;
};

class OuterJoin final : public Access {
public:
    OuterJoin(const Nest& nest, AccessPtr inner, Filter after)
        : nest_(nest), inner_(std::move(inner)), after_(std::move(after)) {}

    bool run(Visit<> next) override {
        bool hasMatched = false;
        const auto offer = [&] {
            hasMatched = true;
            return !after_.passes() || next();
        };
        if (!inner_->run(offer)) {
            return false;
        }
        if (hasMatched) {
            return true;
        }
        setNulls(nest_);
        return offer();
    }

    void explain(Explanation& explanation) const override { inner_->explain(explanation); }

private:
    static void setNulls(const Nest& nest) {
        for (const Nest::Member& member : nest.members) {
            if (member.optional) {
                setNulls(*member.optional);
                continue;
            }
            for (const std::size_t column : member.source->wanted) {
                member.source->row[column] = schema::Null();
            }
        }
    }

    const Nest& nest_;
    AccessPtr inner_;
    Filter after_;
};

/// The conditions that can be tested with the `available` sources, but not with those of `before`.
Filter filterBetween(const Nest& nest, SourceSet available, std::optional<SourceSet> before) {
    Filter filter;
    for (const Condition& condition : nest.conditions) {
        if ((condition.needs & ~available) == 0 && (!before || (condition.needs & ~*before) != 0)) {
            filter.tests.push_back(condition.test.get());
        }
    }
    return filter;
}

class JoinPlanner {
public:
    explicit JoinPlanner(Environment& environment) : environment_(environment) {}

    AccessPtr plan(const Nest& nest, SourceSet available, Wishes wishes, bool isRepeated) {
        Filter before = filterBetween(nest, available, {});
        std::vector<AccessPtr> steps;
        for (const Nest::Member* member : joinOrder(environment_, nest, available, wishes)) {
            Filter filter = filterBetween(nest, available | member->sources, available);
            if (member->optional) {
                wishes.order.clear();
                steps.push_back(std::make_unique<OuterJoin>(
                    *member->optional, plan(*member->optional, available, wishes, true),
                    std::move(filter)));
            } else {
                steps.push_back(stepFor(*member->source, nest, available, std::move(filter), wishes,
                                        isRepeated));
            }
            available |= member->sources;
            wishes.order.clear();
            isRepeated = true;
        }
        return std::make_unique<Loops>(environment_, std::move(before), std::move(steps));
    }

    bool storesRows = false;

private:
    AccessPtr directly(Source& source, const Nest& nest, SourceSet available, Filter filter,
                       const Wishes& wishes) {
        if (source.query) {
            return queryAccess(environment_, source, std::move(filter));
        }
        return std::make_unique<TableAccess>(environment_, source, nest.conditions, available,
                                             std::move(filter), wishes);
    }

    AccessPtr stepFor(Source& source, const Nest& nest, SourceSet available, Filter filter,
                      const Wishes& wishes, bool isRepeated) {
        std::vector<Match> matches =
            isRepeated ? matchesOf(source, nest, available) : std::vector<Match>();
        const bool stores = source.query
                                ? isRepeated && !source.isRecursive
                                : !matches.empty() && wishes.locking == syntax::Locking::None &&
                                      !isSearchedByKey(source, nest, available);
        if (!stores) {
            return directly(source, nest, available, std::move(filter), wishes);
        }
        storesRows = true;
        const Wishes plain{.readsLatest = wishes.readsLatest};
        // A query runs only once, since it may give other rows a second time.
        AccessPtr direct =
            source.table ? directly(source, nest, available, filter, plain) : nullptr;
        Filter own = filterBetween(nest, source.bit, 0);
        std::erase_if(own.tests,
                      [](Expression* test) { return test->varies() == Varies::EachTime; });
        std::erase_if(filter.tests, [&](Expression* test) {
            return std::ranges::find(own.tests, test) != own.tests.end();
        });
        return storedAccess(environment_, source, directly(source, nest, 0, std::move(own), plain),
                            std::move(matches), std::move(filter), std::move(direct));
    }

    Environment& environment_;
};

} // namespace

JoinPlan planJoin(Environment& environment, const Nest& nest, const Wishes& wishes,
                  bool isRepeated) {
    JoinPlanner planner(environment);
    AccessPtr access = planner.plan(nest, enclosingSources, wishes, isRepeated);
    return {std::move(access), planner.storesRows};
}

} // namespace fernbench::mysql
