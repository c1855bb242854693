#include "engine/base/text.h"
#include "engine/mysql/change/changes.h"
#include "engine/mysql/change/row_inserter.h"
#include "engine/mysql/query/planning/from_clause.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace fernbench::mysql {
namespace {

using syntax::Expr;
using syntax::Form;

void listColumns(const Expr& expression, std::vector<const Expr*>& columns) {
    if (expression.form == Form::Column) {
        columns.push_back(&expression);
    } else if (expression.form != Form::InsertedValue && expression.form != Form::Default) {
        for (const Expr& operand : expression.operands) {
            listColumns(operand, columns);
        }
    }
}

/// Beside the row that is there, ON DUPLICATE KEY UPDATE sees the new one and its query's.
class InsertScope final : public NameScope {
public:
    InsertScope(Planner& ownPlanner, std::string_view rowAlias, Row& inserted)
        : NameScope(ownPlanner, nullptr), rowAlias_(rowAlias), inserted_(inserted) {}

    Result<ExpressionPtr> resolve(const Expr& expression) override {
        if (expression.form == Form::InsertedValue && isInUpdate) {
            return newValue(expression.operands[0]);
        }
        return NameScope::resolve(expression);
    }

    bool isInUpdate = false;
    bool hasQuery = false;
    std::map<const Expr*, std::pair<Type, Slot>> ofQuery;

private:
    Result<ExpressionPtr> column(const Expr& name) override {
        if (isInUpdate && !rowAlias_.empty() && equalIgnoringCase(name.table, rowAlias_)) {
            return newValue({.form = Form::Column, .name = name.name});
        }
        ExpressionPtr own = FB_TRY(NameScope::column(name));
        if (own && !isInUpdate) {
            return unsupported("naming the column '{}' in VALUES", name.name);
        }
        if (!own && isInSubquery && hasQuery) {
            return unsupported(
                "naming '{}', which is not the table's, in a subquery of ON DUPLICATE KEY UPDATE",
                name.name);
        }
        const auto found = ofQuery.find(&name);
        if (found == ofQuery.end()) {
            return own;
        }
        if (own) {
            return refuse(Errno::AmbiguousColumn, "Column '{}' in field list is ambiguous",
                          name.name);
        }
        return std::make_unique<SlotValue>(found->second.first, found->second.second);
    }

    Result<ExpressionPtr> newValue(const Expr& name) {
        const auto place = FB_TRY(names.find(name, clause));
        if (!place) {
            return unknownColumn(name, clause);
        }
        return std::make_unique<SlotValue>(place->source->typeOf(place->column),
                                           Slot{&inserted_, place->column});
    }

    std::string_view rowAlias_;
    Row& inserted_;
};

class InsertAction final : public Action {
public:
    InsertAction(Environment& environment, const syntax::Insert& statement)
        : environment_(environment), statement_(statement) {}

    Status plan(Planner& planner, bool countsFound) {
        InsertScope scope(planner, statement_.rowAlias, row_);
        Source& target = *FB_TRY(from_.bindTarget({.table = statement_.table}, scope));
        row_.resize(target.width());
        writer_.emplace(*target.table, environment_.context);
        inserter_.emplace(environment_, statement_, target, countsFound);
        const std::size_t width =
            statement_.query ? FB_TRY(planQuery(scope)) : FB_TRY(bindCells(scope));
        FB_TRY(findColumns(width, scope));
        if (statement_.onDuplicate.empty()) {
            return {};
        }
        scope.isInUpdate = true;
        inserter_->onDuplicate.emplace(
            FB_TRY(Assignments::bindAll(statement_.onDuplicate, target, scope)));
        if (environment_.context.variables.blindUpserts && scope.ofQuery.empty()) {
            inserter_->blindly =
                FB_TRY(BlindUpsert::recognise(statement_, *target.table, row_, scope));
        }
        return {};
    }

    Result<Outcome> run(ResultSink& /*sink*/) override {
        writer_->rowNumber = 1;
        for (auto& [column, value] : omitted_) {
            writer_->putDefault(column, value);
        }
        FB_TRY(environment_.context.diagnostics.status());
        inserter_->begin();
        if (query_) {
            query_->run([this](RowView values) { return insertSelected(values); });
        } else {
            insertCells();
        }
        return inserter_->finish();
    }

private:
    /// These two give the number of values in a row.
    Result<std::size_t> planQuery(InsertScope& scope) {
        std::vector<const Expr*> extras;
        for (const syntax::Assignment& assignment : statement_.onDuplicate) {
            listColumns(assignment.value, extras);
        }
        query_ = FB_TRY(scope.planner.plan(*statement_.query, {.extraColumns = &extras}));
        const std::size_t width = query_->columns.size() - extras.size();
        scope.hasQuery = true;
        extras_.resize(extras.size());
        for (std::size_t i = 0; i < extras.size(); ++i) {
            scope.ofQuery[extras[i]] = {query_->columns[width + i].type, {&extras_, i}};
        }
        return width;
    }

    Result<std::size_t> bindCells(InsertScope& scope) {
        for (const syntax::Cell& cell : statement_.cells) {
            if (const auto* tree = std::get_if<std::shared_ptr<const Expr>>(&cell)) {
                const bool isDefault = (*tree)->form == Form::Default && (*tree)->operands.empty();
                computed_.push_back(isDefault ? nullptr : FB_TRY(bind(**tree, scope)));
            }
        }
        return statement_.cells.size() / statement_.rowCount;
    }

    Status findColumns(std::size_t width, NameScope& scope) {
        std::vector<bool> isGiven(row_.size(), statement_.columns.empty() && width > 0);
        given_.resize(isGiven[0] ? row_.size() : 0);
        std::iota(given_.begin(), given_.end(), 0);
        for (const std::string& name : statement_.columns) {
            const Expr column{.form = Form::Column, .name = name};
            const auto place = FB_TRY(scope.names.find(column, scope.clause));
            if (!place) {
                return unknownColumn(column, scope.clause);
            }
            if (isGiven[place->column]) {
                return refuse(Errno::ColumnGivenTwice, "Column '{}' specified twice", name);
            }
            isGiven[place->column] = true;
            given_.push_back(place->column);
        }
        if (given_.size() != width) {
            return refuse(Errno::WrongValueCount,
                          "Column count doesn't match value count at row 1");
        }
        for (std::size_t column = 0; column < row_.size(); ++column) {
            if (!isGiven[column]) {
                omitted_.emplace_back().first = column;
            }
        }
        return {};
    }

    void put(std::size_t column, const Type& type, const Value& value) {
        Value& out = row_[column];
        writer_->put(column, type, value, out);
        if (column != inserter_->autoIncrement()) {
            writer_->refuseNull(column, out, statement_.rowCount == 1 && !statement_.ignores);
        } else if (const auto* number = std::get_if<Int128>(&out);
                   number != nullptr && *number == 0 &&
                   !environment_.context.variables.mode.noAutoValueOnZero) {
            out = schema::Null();
        }
    }

    bool finishRow() {
        for (const auto& [column, value] : omitted_) {
            row_[column] = value;
        }
        return environment_.goesOn() && inserter_->insert(row_);
    }

    bool insertSelected(RowView values) {
        writer_->rowNumber = inserter_->rowCount() + 1;
        for (std::size_t i = 0; i < given_.size(); ++i) {
            put(given_[i], query_->columns[i].type, *values[i]);
        }
        for (std::size_t i = 0; i < extras_.size(); ++i) {
            extras_[i] = *values[given_.size() + i];
        }
        return finishRow();
    }

    void insertCells() {
        const std::span<const Typed> parameters = environment_.context.parameters;
        const syntax::Cell* cell = statement_.cells.data();
        const ExpressionPtr* computed = computed_.data();
        for (; writer_->rowNumber <= statement_.rowCount; ++writer_->rowNumber) {
            for (const std::size_t column : given_) {
                const auto* parameter = std::get_if<syntax::ParameterCell>(cell);
                const Typed* typed = parameter != nullptr ? &parameters[parameter->position]
                                                          : std::get_if<Typed>(cell);
                ++cell;
                if (typed != nullptr) {
                    put(column, typed->type, typed->value);
                } else if (const ExpressionPtr& value = *computed++) {
                    put(column, value->type(), value->evaluate());
                } else {
                    writer_->putDefault(column, row_[column]);
                }
            }
            if (!finishRow()) {
                return;
            }
        }
    }

    Environment& environment_;
    const syntax::Insert& statement_;
    FromClause from_;
    schema::ColumnList given_;
    std::vector<std::pair<std::size_t, Value>> omitted_; ///< With their defaults in this run.
    Expressions computed_; ///< For the cells that are expressions, in order. Null for DEFAULT.
    QueryPtr query_;
    Row row_;
    Row extras_;
    std::optional<ColumnWriter> writer_;
    std::optional<RowInserter> inserter_;
};

} // namespace

Result<ActionPtr> planInsert(Planner& planner, const syntax::Insert& statement, bool countsFound) {
    auto action = std::make_unique<InsertAction>(planner.environment, statement);
    FB_TRY(action->plan(planner, countsFound));
    return action;
}

} // namespace fernbench::mysql
