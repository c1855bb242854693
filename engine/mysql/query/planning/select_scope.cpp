#include "engine/mysql/query/planning/select_scope.h"

#include "engine/base/text.h"
#include "engine/mysql/query/planning/aggregate_calls.h"

#include <algorithm>
#include <set>
#include <utility>

namespace fernbench::mysql {
namespace {

using syntax::Expr;
using syntax::Form;

constexpr std::size_t outputLimit = 4096;
constexpr std::size_t windowLimit = 64;
constexpr std::size_t outputNameBytes = 255;

std::string nameOfItem(const Expr& expression) {
    std::string_view name = expression.source;
    if (expression.form == Form::Column) {
        name = expression.name;
    } else if (expression.form == Form::Literal && expression.constant.type.kind == Kind::Text) {
        name = std::get<std::string>(expression.constant.value);
    } else if (expression.form == Form::Literal && expression.constant.type.kind == Kind::Null) {
        name = "NULL";
    }
    std::size_t end = std::min(name.size(), outputNameBytes);
    while (end > 0 && end < name.size() && continuesCharacter(name[end])) {
        --end;
    }
    return std::string(name.substr(0, end));
}

bool hasWindow(const Expr& expression) {
    return (expression.clauses && expression.clauses->window) ||
           std::ranges::any_of(expression.operands, hasWindow);
}

/// Two places: for the result and for the count.
Slot newResultIn(Row& row) {
    row.resize(row.size() + 2);
    return {&row, row.size() - 2};
}

} // namespace

void SelectScope::enter(Part part, std::string_view clauseName) {
    part_ = part;
    clause = clauseName;
    firstCarriedUse_ = part <= Part::Items ? uses.size() : firstCarriedUse_;
}

Output SelectScope::outputOf(const Expr& expression) const {
    return {.expression = &expression,
            .column = expression.form == Form::Column
                          ? names.find(expression, clause).value_or(std::nullopt)
                          : std::nullopt};
}

Status SelectScope::listOutputs(const std::vector<syntax::Item>& items) {
    const auto addColumn = [this](const SourceColumn& place) {
        outputs.push_back({place.source->nameOf(place.column), nullptr, place});
    };
    for (const auto& [expression, alias] : items) {
        const std::size_t before = outputs.size();
        if (expression.form != Form::Star) {
            outputs.push_back(outputOf(expression));
            outputs.back().name = alias ? *alias : nameOfItem(expression);
        } else if (expression.table.empty()) {
            std::ranges::for_each(names.columns, addColumn);
        } else {
            for (Source* source : names.sources) {
                for (std::size_t i = 0; isNamedBy(*source, expression) && i < source->width();
                     ++i) {
                    addColumn({source, i});
                }
            }
        }
        if (outputs.size() == before) {
            return expression.table.empty()
                       ? refuse(Errno::NoTablesUsed, "No tables used")
                       : refuse(Errno::UnknownTable, "Unknown table '{}'", expression.table);
        }
        if (outputs.size() > outputLimit) {
            return refuse(Errno::TooManyColumns, "A result can have only {} columns", outputLimit);
        }
    }
    return {};
}

Status SelectScope::bindGroups(const syntax::Select& select) {
    GroupingPlan& plan = computed_.grouping;
    if (select.groupBy.size() > outputLimit) {
        return refuse(Errno::TooManyColumns, "GROUP BY can have only {} terms", outputLimit);
    }
    for (const syntax::OrderTerm& term : select.groupBy) {
        Output group = outputOf(term.expression);
        const Output* item = group.column ? nullptr : FB_TRY(outputMeantBy(term.expression));
        auto key = item != nullptr ? bindAlias(*item) : bindOutput(group);
        if (!key && item != nullptr && numberOf(key.error()) == Errno::MisplacedAggregate) {
            return refuse(Errno::CannotGroupOn, "Can't group on '{}'", item->name);
        }
        plan.keys.push_back({asShown(FB_TRY(std::move(key)), context()), term.isDescending});
        groups_.push_back(item != nullptr ? *item : group);
    }
    plan.withRollup = select.withRollup;
    const bool hasVolatileKey = std::ranges::any_of(
        plan.keys, [](const SortTerm& key) { return key.value->varies() == Varies::EachTime; });
    if (plan.withRollup || context().variables.mode.onlyFullGroupBy || hasVolatileKey) {
        plan.keyValues.resize(plan.keys.size());
    }
    return {};
}

Result<Expressions> SelectScope::bindItems() {
    Expressions values;
    for (const Output& output : outputs) {
        currentItem_ = &output;
        values.push_back(FB_TRY(bindOutput(output)));
    }
    return values;
}

Result<ExpressionPtr> SelectScope::bindOutput(const Output& output) {
    return output.column ? readGrouped(*output.column) : bind(*output.expression, *this);
}

Result<ExpressionPtr> SelectScope::bindAlias(const Output& output) {
    const bool wasInAlias = std::exchange(isInAlias_, true);
    ExpressionPtr value = FB_TRY(bindOutput(output));
    isInAlias_ = wasInAlias;
    if (value->varies() == Varies::EachTime && part_ != Part::Groups) {
        return unsupported("naming '{}' again, as it has another value each time", output.name);
    }
    return value;
}

// A bare name in its ORDER BY means an item first. Any other means a column first.
Result<ExpressionPtr> SelectScope::bindWindowTerm(const Expr& term, bool isOfOrder) {
    const Output* item =
        isOfOrder && term.form == Form::Column ? FB_TRY(outputNamed(term)) : nullptr;
    const bool isUsable = item != nullptr && (item->column || !hasWindow(*item->expression));
    const bool wasInAlias = std::exchange(isInAlias_, false);
    isInWindowTerm_ = true;
    ExpressionPtr value = FB_TRY(isUsable ? bindAlias(*item) : bind(term, *this));
    isInWindowTerm_ = false;
    isInAlias_ = wasInAlias;
    return asShown(std::move(value), context());
}

Result<const Output*> SelectScope::outputNamed(const Expr& name) const {
    const Output* found = nullptr;
    for (const Output& output : outputs) {
        if (!name.table.empty() || !equalIgnoringCase(output.name, name.name)) {
            continue;
        }
        const auto isAliased = [](const Output& each) {
            return !each.column ||
                   !equalIgnoringCase(each.name, each.column->source->nameOf(each.column->column));
        };
        if (found != nullptr && found->column && output.column && found->column != output.column) {
            return refuse(Errno::AmbiguousColumn, "Column '{}' in {} is ambiguous", name.name,
                          clause);
        }
        if (found == nullptr || (!isAliased(*found) && isAliased(output))) {
            found = &output;
        }
    }
    return found;
}

Result<const Output*> SelectScope::outputMeantBy(const Expr& term) const {
    if (term.form == Form::Column) {
        return outputNamed(term);
    }
    const bool isNumber = term.form == Form::Literal && term.constant.type.kind == Kind::Integer &&
                          !term.source.empty() && !isLetter(term.source[0]);
    if (!isNumber) {
        return nullptr;
    }
    const Int128 position = std::get<Int128>(term.constant.value);
    if (position < 1 || position > Int128{outputs.size()}) {
        return unknownColumn({.name = std::string(term.source)}, clause);
    }
    return &outputs[static_cast<std::size_t>(position) - 1];
}

bool SelectScope::seesKeys() const {
    return part_ >= Part::Items && !isInAggregate_ && !computed_.grouping.keyValues.empty();
}

ExpressionPtr SelectScope::keyValue(std::size_t key) {
    GroupingPlan& plan = computed_.grouping;
    return std::make_unique<SlotValue>(plan.keys[key].value->type(), Slot{&plan.keyValues, key});
}

ExpressionPtr SelectScope::readGrouped(SourceColumn place) {
    const auto group = std::ranges::find(groups_, place, &Output::column);
    return seesKeys() && group != groups_.end() ? keyValue(group - groups_.begin()) : read(place);
}

Result<ExpressionPtr> SelectScope::resolve(const Expr& expression) {
    const bool mayBeKey = seesKeys() && expression.form != Form::Column;
    for (std::size_t key = 0; mayBeKey && key < groups_.size(); ++key) {
        const Expr* written = groups_[key].expression;
        const bool isPlain = expression.form != Form::Literal &&
                             computed_.grouping.keys[key].value->varies() != Varies::EachTime;
        if (written == &expression ||
            (written != nullptr && isPlain && isSame(*written, expression))) {
            return keyValue(key);
        }
    }
    return NameScope::resolve(expression);
}

Result<ExpressionPtr> SelectScope::column(const Expr& name) {
    if (part_ == Part::Having && !isInAggregate_ && !isInAlias_) {
        return columnInHaving(name);
    }
    if (const auto found = FB_TRY(names.find(name, clause))) {
        return readGrouped(*found);
    }
    const bool seesAliases =
        part_ == Part::Items ? isInSubquery || isInWindowTerm_ : part_ != Part::Rows;
    const Output* output = seesAliases && !isInAlias_ ? FB_TRY(outputNamed(name)) : nullptr;
    if (output != nullptr && part_ == Part::Items && isInSubquery && output >= currentItem_) {
        return unsupported("naming the item '{}' in a subquery before it", name.name);
    }
    return output != nullptr ? bindAlias(*output) : nullptr;
}

// It sees the columns of GROUP BY first, and then the items.
Result<ExpressionPtr> SelectScope::columnInHaving(const Expr& name) {
    const auto isMeant = [&name](const Output& each) {
        return each.column &&
               equalIgnoringCase(each.column->source->nameOf(each.column->column), name.name) &&
               (name.table.empty() || isNamedBy(*each.column->source, name));
    };
    if (const auto group = std::ranges::find_if(groups_, isMeant); group != groups_.end()) {
        return readGrouped(*group->column);
    }
    if (const Output* output = FB_TRY(outputNamed(name))) {
        return bindAlias(*output);
    }
    const auto item = std::ranges::find_if(outputs, isMeant);
    if (item != outputs.end()) {
        return readGrouped(*item->column);
    }
    if (isInSubquery && FB_TRY(names.find(name, clause))) {
        return unsupported(
            "a subquery in HAVING that names '{}', which is neither selected nor grouped on",
            name.name);
    }
    return nullptr;
}

Result<ExpressionPtr> SelectScope::aggregate(const Expr& call) {
    if (part_ < Part::Items || isInAggregate_) {
        return NameScope::aggregate(call);
    }
    std::vector<Aggregate>& aggregates = computed_.grouping.aggregates;
    for (std::size_t i = 0; i < aggregates.size(); ++i) {
        if (isVolatile_[i] ? aggregateCalls_[i] == &call : isSame(*aggregateCalls_[i], call)) {
            return resultOf(call, aggregates[i], *this);
        }
    }
    if (aggregates.size() == outputLimit) {
        return unsupported("more than {} aggregates in one SELECT", outputLimit);
    }
    const std::size_t firstUse = uses.size();
    const std::size_t callsBefore = planner.volatileCalls;
    isInAggregate_ = true;
    Aggregate bound = FB_TRY(bindAggregate(call, *this));
    isInAggregate_ = false;
    const auto own = std::span(uses).subspan(firstUse);
    if (!own.empty() && std::ranges::none_of(own, &SourceColumn::source)) {
        return unsupported("an aggregate of only an outer query's columns");
    }
    uses.resize(firstUse);
    const bool isExtreme =
        bound.function == Aggregate::Function::Min || bound.function == Aggregate::Function::Max;
    extremeColumns.push_back(isExtreme ? outputOf(call.operands[0]).column : std::nullopt);
    aggregateCalls_.push_back(&call);
    isVolatile_.push_back(planner.volatileCalls != callsBefore);
    bound.result = newResultIn(computed_.aggregates);
    return resultOf(call, aggregates.emplace_back(std::move(bound)), *this);
}

Result<ExpressionPtr> SelectScope::window(const Expr& call) {
    if ((part_ != Part::Items && part_ != Part::Order) || isInAggregate_ || isInWindow_) {
        return NameScope::window(call);
    }
    if (windows.size() == windowLimit) {
        return unsupported("more than {} window functions in one SELECT", windowLimit);
    }
    isInWindow_ = true;
    WindowPlan& plan = windows.emplace_back(FB_TRY(bindWindow(call, *this)));
    for (const Expr& term : call.clauses->window->partition) {
        plan.partition.push_back({FB_TRY(bindWindowTerm(term, false))});
    }
    for (const syntax::OrderTerm& term : call.clauses->window->order) {
        plan.order.push_back({FB_TRY(bindWindowTerm(term.expression, true)), term.isDescending});
    }
    isInWindow_ = false;
    plan.aggregate.result = newResultIn(computed_.windows);
    return resultOf(call, plan.aggregate, *this);
}

bool SelectScope::isSame(const Expr& left, const Expr& right) const {
    if (&left == &right) {
        return true;
    }
    if (left.form == Form::Column && right.form == Form::Column) {
        const auto place =
            equalIgnoringCase(left.name, right.name) ? outputOf(left).column : std::nullopt;
        return place && place == outputOf(right).column;
    }
    const auto isPlain = [](const Expr& each) { return !each.clauses && !each.query; };
    return left.form == right.form && isPlain(left) && isPlain(right) && left.name == right.name &&
           left.comparison == right.comparison && left.scope == right.scope &&
           left.position == right.position && left.constant == right.constant &&
           std::ranges::equal(left.operands, right.operands,
                              [this](const Expr& a, const Expr& b) { return isSame(a, b); });
}

Result<std::vector<Slot>> SelectScope::carriedColumns() const {
    const bool isStrict = planner.environment.context.variables.mode.onlyFullGroupBy && isGrouped();
    const auto isGroupedByKey = [this](Source* source) {
        return source->table && !source->table->schema().primaryKey.empty() &&
               std::ranges::all_of(source->table->schema().primaryKey, [&](std::size_t key) {
                   return std::ranges::count(groups_, SourceColumn{source, key}, &Output::column) >
                          0;
               });
    };
    const auto later = std::span(uses).subspan(firstCarriedUse_);
    std::vector<Slot> places;
    for (const SourceColumn& use : std::set(later.begin(), later.end())) {
        if (use.source == nullptr) {
            continue;
        }
        if (isStrict && !isGroupedByKey(use.source)) {
            return refuse(groups_.empty() ? Errno::AggregateBesideColumn : Errno::NotGrouped,
                          "'{}.{}' isn't in GROUP BY, which sql_mode=ONLY_FULL_GROUP_BY forbids",
                          use.source->alias, use.source->nameOf(use.column));
        }
        places.push_back({&use.source->row, use.column});
    }
    return places;
}

} // namespace fernbench::mysql
