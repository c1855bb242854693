#include "engine/mysql/change/assignments.h"
#include "engine/mysql/change/changes.h"
#include "engine/mysql/query/access/join.h"
#include "engine/mysql/query/planning/conditions.h"
#include "engine/mysql/query/planning/from_clause.h"
#include "engine/mysql/query/planning/select.h"
#include "engine/mysql/query/stages/aggregate.h"

namespace fernbench::mysql {
namespace {

/// A statement on the rows that a WHERE, an ORDER BY and a LIMIT pick.
class MatchingAction : public Action {
public:
    explicit MatchingAction(Environment& own) : environment(own) {}

    Status bindRows(const syntax::Matches& written, NameScope& scope) {
        target = FB_TRY(from_.bindTarget(written.table, scope));
        scope.clause = "where clause";
        if (written.where) {
            FB_TRY(addConditions(*written.where, scope, from_.nest));
        }
        Wishes wishes{.mayStopEarly = written.limit.count.has_value(),
                      .readsLatest = true,
                      .locking = syntax::Locking::Wait};
        FB_TRY(bindOrder(written.order, scope, wishes));
        limits_ = FB_TRY(bindLimits(written.limit, scope));
        rows_ = planJoin(environment, from_.nest, wishes, false).access;
        if (!wishes.order.empty() && rows_->isOrdered()) {
            order_.clear();
        }
        return {};
    }

    void explain(Explanation& explanation) const final { rows_->explain(explanation); }

protected:
    /// Each row is locked, and whole in the target.
    bool forEachRow(Visit<> act) {
        const auto limit = limits_.evaluate(environment);
        if (!limit || limit->given == 0) {
            return limit.has_value();
        }
        std::uint64_t left = limit->given;
        const auto take = [&] { return act() && --left > 0; };
        order_.empty() && !movesRows ? rows_->run(take) : inOrder(limit->given, take);
        return environment.isWell();
    }

    Environment& environment;
    Source* target = nullptr;
    /// Then all are picked before any is changed, or the search could meet one under its new key.
    bool movesRows = false;

private:
    Status bindOrder(const std::vector<syntax::OrderTerm>& terms, NameScope& scope,
                     Wishes& wishes) {
        scope.clause = "order clause";
        for (const auto& [expression, isDescending] : terms) {
            if (expression.form == syntax::Form::Literal &&
                expression.constant.type.kind == Kind::Integer) {
                return unknownColumn({.name = std::string(expression.source)}, scope.clause);
            }
            order_.push_back(
                {asShown(FB_TRY(bind(expression, scope)), scope.context()), isDescending});
            if (expression.form == syntax::Form::Column && isDescending == terms[0].isDescending) {
                wishes.order.push_back(*FB_TRY(scope.names.find(expression, scope.clause)));
                wishes.isDescending = isDescending;
            }
        }
        if (wishes.order.size() < order_.size()) {
            wishes.order.clear();
            wishes.mayStopEarly = false;
        }
        return {};
    }

    bool inOrder(std::uint64_t wanted, Visit<> act) {
        Sorter keys(environment, wanted);
        std::string key;
        std::uint64_t count = 0;
        const auto add = [&] {
            key.clear();
            appendSortKey(key, order_);
            return (!keys.wants(key) || keys.add(key, target->rowKey)) &&
                   (!order_.empty() || ++count < wanted);
        };
        rows_->run(add);
        for (Sorter::Reader reader = keys.read(); reader.next();) {
            target->rowKey = reader.payload();
            auto isThere = environment.transaction.writer().readAt(*target->table->table,
                                                                   target->rowKey, target->row);
            if (!environment.succeeded(isThere) || (*isThere && !act())) {
                return false;
            }
        }
        return environment.isWell();
    }

    FromClause from_;
    AccessPtr rows_;
    std::vector<SortTerm> order_;
    Limits limits_;
};

class UpdateAction final : public MatchingAction {
public:
    UpdateAction(Environment& own, bool ignores, bool countsFound)
        : MatchingAction(own), ignores_(ignores), countsFound_(countsFound) {}

    Status bindAssignments(std::span<const syntax::Assignment> written, NameScope& scope) {
        // A locked row is read whole, so the search need not fetch what only these read.
        schema::ColumnList searched = target->wanted;
        assignments_.emplace(FB_TRY(Assignments::bindAll(written, *target, scope)));
        target->wanted = std::move(searched);
        movesRows = assignments_->setsPrimaryKey();
        return {};
    }

    Result<Outcome> run(ResultSink& /*sink*/) override {
        std::uint64_t matched = 0;
        std::uint64_t changed = 0;
        forEachRow([&] {
            const auto effect = assignments_->apply(++matched, ignores_);
            changed += effect == Assignments::Effect::Changed ? 1 : 0;
            return effect != Assignments::Effect::Failed;
        });
        return Outcome{.affectedRows = countsFound_ ? matched : changed,
                       .info =
                           fmt::format("Rows matched: {}  Changed: {}  Warnings: {}", matched,
                                       changed, environment.context.diagnostics.warningCount())};
    }

private:
    bool ignores_;
    bool countsFound_;
    std::optional<Assignments> assignments_;
};

class DeleteAction final : public MatchingAction {
public:
    using MatchingAction::MatchingAction;

    Result<Outcome> run(ResultSink& /*sink*/) override {
        Outcome outcome;
        forEachRow([&] {
            ++outcome.affectedRows;
            environment.presence.count(Counter::RowsDeleted);
            return environment.succeeded(
                environment.transaction.writer().eraseAt(*target->table->table, target->rowKey));
        });
        return outcome;
    }
};

} // namespace

Result<ActionPtr> planUpdate(Planner& planner, const syntax::Update& statement, bool countsFound) {
    auto action =
        std::make_unique<UpdateAction>(planner.environment, statement.ignores, countsFound);
    NameScope scope(planner, nullptr);
    FB_TRY(action->bindRows(statement.rows, scope));
    FB_TRY(action->bindAssignments(statement.assignments, scope));
    return action;
}

Result<ActionPtr> planDelete(Planner& planner, const syntax::Delete& statement) {
    auto action = std::make_unique<DeleteAction>(planner.environment);
    NameScope scope(planner, nullptr);
    FB_TRY(action->bindRows(statement.rows, scope));
    return action;
}

} // namespace fernbench::mysql
