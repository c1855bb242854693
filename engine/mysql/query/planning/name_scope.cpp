#include "engine/mysql/query/planning/name_scope.h"

#include "engine/base/text.h"
#include "engine/mysql/functions/functions.h"
#include "engine/mysql/query/planning/aggregate_calls.h"
#include "engine/mysql/query/stages/subquery.h"

#include <algorithm>
#include <array>
#include <utility>

namespace fernbench::mysql {
namespace {

using syntax::Form;

class ParameterValue final : public Expression {
public:
    ParameterValue(const Context& context, std::uint32_t position)
        : Expression(context.parameters[position].type, Varies::EachRun), context_(context),
          position_(position) {}
    const Value& evaluate() override { return context_.parameters[position_].value; }

private:
    const Context& context_;
    std::uint32_t position_;
};

class SharedValue final : public Expression {
public:
    explicit SharedValue(std::shared_ptr<Expression> inner)
        : Expression(inner->type(), inner->varies()), inner_(std::move(inner)) {}
    const Value& evaluate() override { return inner_->evaluate(); }

private:
    std::shared_ptr<Expression> inner_;
};

class OperandScope final : public Scope {
public:
    OperandScope(Context& context, ExpressionPtr left, ExpressionPtr right)
        : context_(context), operands_{std::move(left), std::move(right)} {}

    Context& context() override { return context_; }
    Result<ExpressionPtr> resolve(const syntax::Expr& expression) override {
        if (expression.form != Form::Parameter) {
            return nullptr;
        }
        return std::make_unique<SharedValue>(operands_[expression.position]);
    }

private:
    Context& context_;
    std::array<std::shared_ptr<Expression>, 2> operands_;
};

} // namespace

bool isNamedBy(const Source& source, const syntax::Expr& expression) {
    return equalIgnoringCase(source.alias, expression.table) &&
           (expression.database.empty() || equalIgnoringCase(source.database, expression.database));
}

Failure unknownColumn(const syntax::Expr& column, std::string_view clause) {
    std::string name;
    for (const std::string* part : {&column.database, &column.table}) {
        name += part->empty() ? "" : *part + ".";
    }
    return refuse(Errno::UnknownColumn, "Unknown column '{}{}' in '{}'", name, column.name, clause);
}

void Names::add(Source& source) {
    sources.push_back(&source);
    for (std::size_t i = 0; i < source.width(); ++i) {
        columns.push_back({&source, i});
    }
}

Result<std::optional<SourceColumn>> Names::find(const syntax::Expr& column,
                                                std::string_view clause) const {
    std::optional<SourceColumn> found;
    bool isAmbiguous = false;
    const auto consider = [&](SourceColumn each) {
        if (equalIgnoringCase(each.source->nameOf(each.column), column.name)) {
            isAmbiguous = found.has_value();
            found = each;
        }
    };
    if (column.table.empty()) {
        std::ranges::for_each(columns, consider);
    } else {
        for (Source* source : sources) {
            for (std::size_t i = isNamedBy(*source, column) ? source->width() : 0; i-- > 0;) {
                consider({source, i});
            }
        }
    }
    if (isAmbiguous) {
        return refuse(Errno::AmbiguousColumn, "Column '{}' in {} is ambiguous", column.name,
                      clause);
    }
    return found;
}

Result<ExpressionPtr> NameScope::resolve(const syntax::Expr& expression) {
    FB_TRY(planner.countStep());
    switch (expression.form) {
    case Form::Parameter:
        return parameter(expression.position);
    case Form::Column:
        return columnHereOrAround(expression);
    case Form::UserVariable:
    case Form::SystemVariable:
        return variable(expression);
    case Form::Default:
        return defaultOf(expression);
    case Form::InsertedValue:
        return unsupported("VALUES() outside ON DUPLICATE KEY UPDATE");
    case Form::Star:
        return refuse(Errno::Syntax, "You have an error in your SQL syntax: '*' cannot stand here");
    case Form::Call:
        return call(expression);
    case Form::Subquery:
    case Form::Exists:
        return subquery(expression);
    case Form::CompareAny:
    case Form::CompareAll:
        FB_TRY(refuseRowsOfSubqueries(expression));
        return subquery(expression);
    case Form::Compare:
    case Form::In:
        FB_TRY(refuseRowsOfSubqueries(expression));
        return nullptr;
    default:
        return nullptr;
    }
}

Result<NameScope::Tracked> NameScope::bindTracked(const syntax::Expr& expression) {
    const std::size_t first = uses.size();
    Tracked tracked{FB_TRY(bind(expression, *this))};
    for (const SourceColumn& use : std::span(uses).subspan(first)) {
        tracked.needs |= use.source != nullptr ? use.source->bit : enclosingSources;
    }
    return tracked;
}

ExpressionPtr NameScope::read(SourceColumn place) {
    schema::ColumnList& wanted = place.source->wanted;
    if (const auto at = std::ranges::lower_bound(wanted, place.column);
        at == wanted.end() || *at != place.column) {
        wanted.insert(at, place.column);
    }
    uses.push_back(place);
    return std::make_unique<SlotValue>(place.source->typeOf(place.column),
                                       Slot{&place.source->row, place.column});
}

Result<ExpressionPtr> NameScope::column(const syntax::Expr& name) {
    const auto found = FB_TRY(names.find(name, clause));
    return found ? read(*found) : nullptr;
}

Result<ExpressionPtr> NameScope::columnHereOrAround(const syntax::Expr& name) {
    for (NameScope* scope = this; scope != nullptr; scope = scope->outer_) {
        if (ExpressionPtr value = FB_TRY(scope->column(name))) {
            for (NameScope* inner = this; inner != scope; inner = inner->outer_) {
                inner->uses.emplace_back();
                inner->isCorrelated_ = true;
                ++inner->dependences;
            }
            ++scope->dependences;
            return value;
        }
    }
    return unknownColumn(name, clause);
}

Result<ExpressionPtr> NameScope::parameter(std::uint32_t position) {
    if (position >= context().parameters.size()) {
        return refuse(Errno::Syntax, "You have an error in your SQL syntax: '?' can stand only in "
                                     "a prepared statement");
    }
    planner.premises.parameters.emplace_back(position, context().parameters[position].type);
    return std::make_unique<ParameterValue>(context(), position);
}

Result<ExpressionPtr> NameScope::variable(const syntax::Expr& name) {
    planner.premises.isReusable = false;
    if (name.form == Form::SystemVariable) {
        return constant(FB_TRY(readVariable(name, planner.environment.asker())));
    }
    const auto found = context().userVariables.find(name.name);
    return constant(found == context().userVariables.end() ? Typed() : found->second);
}

Result<ExpressionPtr> NameScope::defaultOf(const syntax::Expr& expression) {
    if (expression.operands.empty()) {
        return refuse(Errno::Syntax,
                      "You have an error in your SQL syntax: DEFAULT cannot stand here");
    }
    const auto found = FB_TRY(names.find(expression.operands[0], clause));
    if (!found) {
        return unknownColumn(expression.operands[0], clause);
    }
    const TableInfo* table = found->source->table.get();
    if (table == nullptr || table->columns[found->column].defaultsToNow ||
        table->schema().columns[found->column].autoIncrement || found->source->isOptional) {
        return unsupported("DEFAULT() of the column '{}'", expression.operands[0].name);
    }
    const schema::Column& definition = table->schema().columns[found->column];
    if (isNull(definition.defaultValue) && !definition.nullable) {
        return refuse(Errno::NoDefault, "Field '{}' doesn't have a default value", definition.name);
    }
    return constant({detached(table->columns[found->column].type), definition.defaultValue});
}

Result<ExpressionPtr> NameScope::call(const syntax::Expr& expression) {
    if (expression.clauses && expression.clauses->window) {
        return window(expression);
    }
    if (isAggregate(expression.name)) {
        return aggregate(expression);
    }
    ExpressionPtr value = FB_TRY(bindFunction(expression, *this));
    planner.volatileCalls += value->varies() == Varies::EachTime ? 1 : 0;
    return value;
}

Result<ExpressionPtr> NameScope::aggregate(const syntax::Expr& call) {
    if (outer_ != nullptr) {
        return unsupported("{}() in this part of a subquery", call.name);
    }
    return refuse(Errno::MisplacedAggregate, "Invalid use of group function");
}

Result<ExpressionPtr> NameScope::window(const syntax::Expr& call) {
    return refuse(Errno::MisplacedWindowFunction,
                  "You cannot use the window function '{}' in this context", call.name);
}

Result<ExpressionPtr> NameScope::subquery(const syntax::Expr& expression) {
    if (const auto known = subqueries_.find(expression.query.get()); known != subqueries_.end()) {
        uses.insert(uses.end(), known->second.uses.begin(), known->second.uses.end());
        dependences += known->second.value->varies() > Varies::EachRun ? 1 : 0;
        return std::make_unique<SharedValue>(known->second.value);
    }
    const std::size_t firstUse = uses.size();
    SubqueryPlan plan{.form = expression.form, .comparison = expression.comparison};
    for (const syntax::Expr& subject : expression.operands) {
        const bool isRow = subject.form == Form::Row;
        for (const syntax::Expr& part :
             isRow ? std::span(subject.operands) : std::span(&subject, 1)) {
            plan.subject.push_back(FB_TRY(bind(part, *this)));
        }
    }
    const std::size_t dependencesBefore = dependences;
    const std::size_t callsBefore = planner.volatileCalls;
    const bool wasInSubquery = std::exchange(isInSubquery, true);
    plan.query = FB_TRY(
        planner.plan(*expression.query, {.outer = this, .needsOneRow = plan.form == Form::Exists}));
    isInSubquery = wasInSubquery;
    if (planner.volatileCalls != callsBefore) {
        plan.varies = Varies::EachTime;
    } else if (dependences != dependencesBefore) {
        plan.varies = Varies::EachRow;
    } else {
        planner.premises.isReusable = false;
    }
    std::shared_ptr<Expression> value = FB_TRY(subqueryValue(planner.environment, std::move(plan)));
    subqueries_[expression.query.get()] = {
        value, {uses.begin() + static_cast<std::ptrdiff_t>(firstUse), uses.end()}};
    return std::make_unique<SharedValue>(std::move(value));
}

// Among rows and subqueries, MySQL lets a subquery have several columns.
Status NameScope::refuseRowsOfSubqueries(const syntax::Expr& comparison) {
    if (!std::ranges::all_of(comparison.operands, [](const syntax::Expr& operand) {
            return operand.form == Form::Row || operand.form == Form::Subquery;
        })) {
        return {};
    }
    for (const syntax::Expr& operand : comparison.operands) {
        auto value = operand.form == Form::Subquery ? subquery(operand) : nullptr;
        if (!value && numberOf(value.error()) == Errno::OperandColumns) {
            return unsupported("comparing a row with a subquery, other than by IN");
        }
        FB_TRY(std::move(value));
    }
    return {};
}

ListedValues* NameScope::listedBy(const syntax::Expr& subquery) const {
    const auto known = subqueries_.find(subquery.query.get());
    return known == subqueries_.end() ? nullptr : listedValuesOf(*known->second.value);
}

Result<ExpressionPtr> operate(Form form, ExpressionPtr left, ExpressionPtr right,
                              NameScope& scope) {
    OperandScope operands(scope.context(), std::move(left), std::move(right));
    const auto& tree = scope.planner.keep(syntax::Expr{
        .form = form,
        .operands = {{.form = Form::Parameter}, {.form = Form::Parameter, .position = 1}}});
    return bind(tree, operands);
}

ExpressionPtr asShown(ExpressionPtr expression, Context& context) {
    Type type = expression->type();
    if (type.kind != Kind::Decimal || type.scale <= type.shownScale) {
        return expression;
    }
    type.scale = type.shownScale;
    return converted(std::move(expression), type, context);
}

} // namespace fernbench::mysql
