#include "engine/mysql/query/planning/select.h"

#include "engine/mysql/query/access/join.h"
#include "engine/mysql/query/planning/conditions.h"
#include "engine/mysql/query/planning/from_clause.h"
#include "engine/mysql/query/planning/select_scope.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

using Part = SelectScope::Part;

/// Computes the items, and then what only the order needs, for each row of its stages.
class Projection final : public Query {
public:
    explicit Projection(Environment& environment) : environment_(environment) {}

    bool run(Visit<RowView> visit) override {
        view_.resize(values.size());
        const auto project = [&] {
            for (std::size_t i = 0; i < values.size(); ++i) {
                view_[i] = &values[i]->evaluate();
            }
            return environment_.isWell() && visit(view_);
        };
        return rows->run(project) && environment_.isWell();
    }
    void explain(Explanation& explanation) const override { rows->explain(explanation); }

    FromClause from;
    Computed computed;
    AccessPtr rows;
    Expressions values;

private:
    Environment& environment_;
    std::vector<const Value*> view_;
};

ResultColumn describe(const Output& output, const Type& type) {
    ResultColumn column;
    if (output.column) {
        const auto& [source, index] = *output.column;
        if (source->query) {
            column = source->query->columns[index];
        } else {
            const schema::TableSchema& table = source->table->schema();
            column = {.isNullable = table.columns[index].nullable,
                      .database = source->database,
                      .table = table.name,
                      .column = table.columns[index].name,
                      .isInPrimaryKey = table.isKeyColumn(index),
                      .isAutoIncrement = table.columns[index].autoIncrement};
        }
        column.tableAlias = source->alias.empty() ? column.tableAlias : source->alias;
        column.isNullable = column.isNullable || source->isOptional;
    }
    column.name = output.name;
    column.type = type;
    return column;
}

void addSlots(std::vector<Slot>& places, Row& row, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        places.push_back({&row, i});
    }
}

class SelectPlanner {
public:
    SelectPlanner(Planner& planner, SelectClauses& clauses, const Surroundings& surroundings)
        : planner_(planner), environment_(planner.environment), clauses_(clauses),
          select_(clauses.select), surroundings_(surroundings), hasInput_(clauses.input != nullptr),
          projection_(std::make_unique<Projection>(environment_)),
          scope_(planner, surroundings.outer, projection_->computed) {}

    Result<QueryPtr> plan() {
        FB_TRY(bindRows());
        FB_TRY(scope_.listOutputs(select_.items));
        scope_.enter(Part::Groups, "group statement");
        FB_TRY(scope_.bindGroups(select_));
        FB_TRY(bindItems());
        ExpressionPtr having;
        if (select_.having) {
            scope_.enter(Part::Having, "having clause");
            having = condition(FB_TRY(bind(*select_.having, scope_)), environment_.context);
        }
        FB_TRY(bindOrder());
        Limits limits = FB_TRY(bindLimits(clauses_.limit, scope_));
        FB_TRY(planStages(std::move(having)));
        settleColumns();

        QueryPtr query = std::move(projection_);
        if (select_.isDistinct) {
            query = distinct(environment_, std::move(query));
        }
        return sortedAndLimited(environment_, std::move(query), std::move(order_),
                                std::move(limits), select_.countsFoundRows);
    }

private:
    Status bindRows() {
        FromClause& from = projection_->from;
        if (hasInput_) {
            from.bindQuery(std::move(clauses_.input), scope_);
        } else if (select_.from) {
            FB_TRY(from.bindTo(*select_.from, scope_));
        }
        if (select_.locking != syntax::Locking::None) {
            for (const Source* source : scope_.names.sources) {
                if (!source->table) {
                    return unsupported("locking the rows of a query in FROM");
                }
                planner_.premises.tables.push_back({source->table, !select_.sharesLocks});
            }
        }
        scope_.enter(Part::Rows, "where clause");
        return select_.where ? addConditions(*select_.where, scope_, from.nest) : Status();
    }

    Status bindItems() {
        scope_.enter(Part::Items, "field list");
        projection_->values = FB_TRY(scope_.bindItems());
        if (surroundings_.extraColumns == nullptr) {
            return {};
        }
        for (const syntax::Expr* name : std::exchange(*surroundings_.extraColumns, {})) {
            const auto place = FB_TRY(scope_.names.find(*name, "field list"));
            if (place && !scope_.isGrouped()) {
                if (select_.isDistinct) {
                    return unsupported("naming the column '{}' of a SELECT DISTINCT in ON "
                                       "DUPLICATE KEY UPDATE",
                                       name->name);
                }
                surroundings_.extraColumns->push_back(name);
                scope_.outputs.push_back({.column = place});
                projection_->values.push_back(scope_.read(*place));
            }
        }
        return {};
    }

    Status bindOrder() {
        scope_.enter(Part::Order, "order clause");
        Expressions& values = projection_->values;
        for (const syntax::OrderTerm& term : clauses_.order) {
            std::optional<SourceColumn> place;
            std::size_t value = values.size();
            if (const Output* output = FB_TRY(scope_.outputMeantBy(term.expression))) {
                value = output - scope_.outputs.data();
                place = output->column;
            } else {
                values.push_back(FB_TRY(bind(term.expression, scope_)));
                if (term.expression.form == syntax::Form::Column) {
                    place = FB_TRY(scope_.names.find(term.expression, scope_.clause));
                }
            }
            if (values[value]->varies() > Varies::EachRun) {
                values[value] = asShown(std::move(values[value]), environment_.context);
                order_.push_back({value, values[value]->type(), term.isDescending});
                orderColumns_.push_back(place);
            }
        }
        return {};
    }

    Wishes wishesOfRows() const {
        Wishes wishes{.readsLatest = planner_.readsLatest,
                      .locking = select_.locking,
                      .sharesLocks = select_.sharesLocks,
                      .isStraight = select_.isStraight || projection_->from.isStraight};
        if (scope_.isGrouped() || !scope_.windows.empty() || select_.isDistinct) {
            return wishes;
        }
        wishes.mayStopEarly = clauses_.limit.count || surroundings_.needsOneRow;
        for (std::size_t i = 0; i < order_.size(); ++i) {
            if (!orderColumns_[i] || order_[i].isDescending != order_[0].isDescending) {
                wishes.order.clear();
                wishes.mayStopEarly = false;
                break;
            }
            wishes.order.push_back(*orderColumns_[i]);
            wishes.isDescending = order_[0].isDescending;
        }
        return wishes;
    }

    AccessPtr join(const Wishes& wishes) {
        // An input may name outer columns too, so its rows cannot be stored for later runs.
        const bool isRepeated =
            !hasInput_ && (scope_.isCorrelated() || projection_->from.isRecursive);
        JoinPlan plan = planJoin(environment_, projection_->from.nest, wishes, isRepeated);
        planner_.premises.isReusable = planner_.premises.isReusable && !plan.storesRows;
        return std::move(plan.access);
    }

    /// Null unless each aggregate is at one end of an index.
    AccessPtr readEnds(Wishes wishes) {
        GroupingPlan& plan = projection_->computed.grouping;
        if (!plan.keys.empty() || !plan.carried.empty() || scope_.names.sources.size() != 1 ||
            wishes.locking != syntax::Locking::None) {
            return nullptr;
        }
        std::vector<AccessPtr> inputs;
        for (std::size_t i = 0; i < plan.aggregates.size(); ++i) {
            const auto& place = scope_.extremeColumns[i];
            if (!place || place->source->typeOf(place->column).kind == Kind::Enum) {
                return nullptr;
            }
            wishes.order = {*place};
            wishes.isDescending = plan.aggregates[i].function == Aggregate::Function::Max;
            wishes.mayStopEarly = wishes.skipsNulls = true;
            if (!inputs.emplace_back(join(wishes))->isOrdered()) {
                return nullptr;
            }
        }
        return firstOfEach(environment_, std::move(inputs), plan);
    }

    Status planStages(ExpressionPtr having) {
        Computed& computed = projection_->computed;
        AccessPtr& rows = projection_->rows;
        const Wishes wishes = wishesOfRows();
        std::vector<Slot> carried;
        if (scope_.isGrouped() || !scope_.windows.empty()) {
            if (projection_->from.isRecursive) {
                return unsupported("aggregates in the recursive part of a query");
            }
            if (hasInput_) {
                return unsupported("aggregates in the ORDER BY of a UNION");
            }
            computed.grouping.carried = carried = FB_TRY(scope_.carriedColumns());
        }
        if (scope_.isGrouped()) {
            rows = readEnds(wishes);
            rows = rows ? std::move(rows) : grouped(environment_, join(wishes), computed.grouping);
        } else {
            rows = join(wishes);
            if (!wishes.order.empty() && rows->isOrdered()) {
                order_.clear();
            }
        }
        if (having) {
            rows = filtered(std::move(rows), std::move(having));
        }
        addSlots(carried, computed.aggregates, computed.aggregates.size());
        addSlots(carried, computed.grouping.keyValues, computed.grouping.keyValues.size());
        for (WindowPlan& window : scope_.windows) {
            std::vector<Slot> own = carried;
            addSlots(own, computed.windows, window.aggregate.result.index);
            rows = windowed(environment_, std::move(rows), std::move(window), std::move(own));
        }
        return {};
    }

    void settleColumns() {
        // MySQL merges a plain query in FROM into the outer one, and stores any other.
        const bool isStored = scope_.isGrouped() || !scope_.windows.empty() || !select_.from ||
                              select_.having || clauses_.limit.count;
        const GroupingPlan& grouping = projection_->computed.grouping;
        const bool mayMakeNulls =
            grouping.withRollup || (scope_.isGrouped() && grouping.keys.empty());
        for (std::size_t i = 0; i < scope_.outputs.size(); ++i) {
            ExpressionPtr& value = projection_->values[i];
            if (select_.isDistinct || (surroundings_.isTable && isStored)) {
                value = asShown(std::move(value), environment_.context);
            }
            ResultColumn& column =
                projection_->columns.emplace_back(describe(scope_.outputs[i], value->type()));
            column.isNullable = column.isNullable || mayMakeNulls;
        }
    }

    Planner& planner_;
    Environment& environment_;
    SelectClauses& clauses_;
    const syntax::Select& select_;
    const Surroundings& surroundings_;
    bool hasInput_;
    std::unique_ptr<Projection> projection_;
    SelectScope scope_;
    std::vector<SortColumn> order_;
    std::vector<std::optional<SourceColumn>> orderColumns_;
};

} // namespace

Result<QueryPtr> planSelect(Planner& planner, SelectClauses clauses,
                            const Surroundings& surroundings) {
    return SelectPlanner(planner, clauses, surroundings).plan();
}

Result<Limits> bindLimits(const syntax::Limit& limit, NameScope& scope) {
    const auto bindCount = [&scope](const syntax::Expr& count) -> Result<ExpressionPtr> {
        ExpressionPtr value = FB_TRY(bind(count, scope));
        const bool isWhole = value->type().kind == Kind::Integer;
        return isWhole ? std::move(value)
                       : converted(std::move(value), integerType, scope.context());
    };
    return Limits{limit.count ? FB_TRY(bindCount(*limit.count)) : nullptr,
                  limit.offset ? FB_TRY(bindCount(*limit.offset)) : nullptr};
}

} // namespace fernbench::mysql
