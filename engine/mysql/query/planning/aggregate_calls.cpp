#include "engine/mysql/query/planning/aggregate_calls.h"

#include <algorithm>
#include <array>

namespace fernbench::mysql {
namespace {

struct AggregateName {
    std::string_view name;
    Aggregate::Function function;
    bool isOfSample = false;
    bool takesRoot = false;
};

const AggregateName* findAggregate(std::string_view name) {
    using enum Aggregate::Function;
    static constexpr auto names = std::to_array<AggregateName>({
        {"count", Count},
        {"sum", Sum},
        {"avg", Sum},
        {"min", Min},
        {"max", Max},
        {"bit_and", BitAnd},
        {"bit_or", BitOr},
        {"bit_xor", BitXor},
        {"variance", Variance},
        {"var_pop", Variance},
        {"var_samp", Variance, true},
        {"std", Variance, false, true},
        {"stddev", Variance, false, true},
        {"stddev_pop", Variance, false, true},
        {"stddev_samp", Variance, true, true},
        {"group_concat", Concatenation},
    });
    const auto* found = std::ranges::find(names, name, &AggregateName::name);
    return found == names.end() ? nullptr : found;
}

struct WindowName {
    std::string_view name;
    WindowPlan::Function function;
    std::size_t leastArguments = 0;
    std::size_t mostArguments = 0;
};

const WindowName* findWindowFunction(std::string_view name) {
    using enum WindowPlan::Function;
    static constexpr auto names = std::to_array<WindowName>({
        {"row_number", RowNumber},
        {"rank", Rank},
        {"dense_rank", DenseRank},
        {"percent_rank", PercentRank},
        {"cume_dist", CumulativeShare},
        {"ntile", Tile, 1, 1},
        {"lag", Lag, 1, 3},
        {"lead", Lead, 1, 3},
        {"first_value", FirstValue, 1, 1},
        {"last_value", LastValue, 1, 1},
        {"nth_value", NthValue, 2, 2},
    });
    const auto* found = std::ranges::find(names, name, &WindowName::name);
    return found == names.end() ? nullptr : found;
}

Failure wrongCount(const syntax::Expr& call) {
    return refuse(Errno::Syntax,
                  "You have an error in your SQL syntax: {}() does not take these arguments",
                  call.name);
}

Type typeOfSum(const Type& argument) {
    if (!argument.isExact() && !argument.isTemporal() && !argument.isHexadecimal) {
        return realType;
    }
    return {.kind = Kind::Decimal, .scale = argument.scale, .shownScale = argument.shownScale};
}

Type typeOfAggregate(const Aggregate& aggregate) {
    using enum Aggregate::Function;
    switch (aggregate.function) {
    case Count:
        return integerType;
    case Sum:
        return typeOfSum(aggregate.arguments[0]->type());
    case Min:
    case Max:
        return aggregate.arguments[0]->type().kind == Kind::Enum
                   ? textType
                   : detached(aggregate.arguments[0]->type());
    case Variance:
        return realType;
    case Concatenation:
        return std::ranges::any_of(aggregate.arguments,
                                   [](const ExpressionPtr& argument) {
                                       return argument->type().kind == Kind::Binary;
                                   })
                   ? binaryType
                   : textType;
    default:
        return unsignedType;
    }
}

Result<std::vector<SortTerm>> bindTerms(const std::vector<syntax::OrderTerm>& terms,
                                        NameScope& scope) {
    std::vector<SortTerm> bound;
    bound.reserve(terms.size());
    for (const syntax::OrderTerm& term : terms) {
        bound.push_back(
            {asShown(FB_TRY(bind(term.expression, scope)), scope.context()), term.isDescending});
    }
    return bound;
}

/// In GROUP_CONCAT's ORDER BY, a number means one of its arguments.
Result<std::vector<SortTerm>> bindConcatenationOrder(const syntax::Expr& call, NameScope& scope) {
    std::vector<syntax::OrderTerm> terms = call.clauses->order;
    for (syntax::OrderTerm& term : terms) {
        const syntax::Expr& written = term.expression;
        if (written.form == syntax::Form::Literal && written.constant.type.kind == Kind::Integer) {
            const Int128 position = std::get<Int128>(written.constant.value);
            if (position < 1 || position > Int128{call.operands.size()}) {
                return unknownColumn({.name = std::string(written.source)}, "order clause");
            }
            term.expression = call.operands[static_cast<std::size_t>(position) - 1];
        }
    }
    return bindTerms(scope.planner.keep(std::move(terms)), scope);
}

Status bindWindowArguments(const syntax::Expr& call, WindowPlan& plan, NameScope& scope) {
    using enum WindowPlan::Function;
    Context& context = scope.context();
    Expressions arguments;
    for (const syntax::Expr& operand : call.operands) {
        arguments.push_back(FB_TRY(bind(operand, scope)));
    }
    if (const std::size_t place = plan.function == Tile ? 0 : 1; place < arguments.size()) {
        if (arguments[place]->varies() > Varies::EachRun) {
            return unsupported("{}() with a number that differs from row to row", call.name);
        }
        plan.number = converted(std::move(arguments[place]), integerType, context);
    }
    if (plan.function < Lag) {
        const bool isShare = plan.function == PercentRank || plan.function == CumulativeShare;
        plan.aggregate.type = isShare ? realType : integerType;
        return {};
    }
    Type& type = plan.aggregate.type = detached(arguments[0]->type());
    if (arguments.size() == 3) {
        type = FB_TRY(commonType(std::array{type, arguments[2]->type()}));
        plan.fallback = converted(std::move(arguments[2]), type, context);
    }
    plan.aggregate.arguments.push_back(converted(std::move(arguments[0]), type, context));
    return {};
}

} // namespace

bool isAggregate(std::string_view name) {
    return findAggregate(name) != nullptr;
}

Result<Aggregate> bindAggregate(const syntax::Expr& call, NameScope& scope) {
    using enum Aggregate::Function;
    const AggregateName& known = *findAggregate(call.name);
    const syntax::CallClauses clauses = call.clauses ? *call.clauses : syntax::CallClauses();
    const bool mayBeDistinct = known.function <= Max || known.function == Concatenation;
    Aggregate aggregate{.function = known.function,
                        .isDistinct =
                            clauses.isDistinct && known.function != Min && known.function != Max,
                        .isOfSample = known.isOfSample,
                        .takesRoot = known.takesRoot,
                        .separator = clauses.separator};
    const bool takesMany =
        known.function == Concatenation || (known.function == Count && clauses.isDistinct);
    if (call.operands.empty() || (call.operands.size() > 1 && !takesMany) ||
        (clauses.isDistinct && !mayBeDistinct)) {
        return wrongCount(call);
    }
    for (const syntax::Expr& operand : call.operands) {
        if (operand.form != syntax::Form::Star || known.function != Count || clauses.isDistinct) {
            ExpressionPtr argument = FB_TRY(bind(operand, scope));
            aggregate.arguments.push_back(aggregate.isDistinct
                                              ? asShown(std::move(argument), scope.context())
                                              : std::move(argument));
        }
    }
    aggregate.type = typeOfAggregate(aggregate);
    for (ExpressionPtr& argument : aggregate.arguments) {
        if (known.function >= BitAnd && known.function <= BitXor) {
            argument = FB_TRY(operate(syntax::Form::BitOr, std::move(argument),
                                      constant({integerType, Int128{0}}), scope));
        } else if (known.function != Count) {
            argument = converted(std::move(argument), aggregate.type, scope.context());
        }
    }
    if (!clauses.order.empty()) {
        aggregate.order = FB_TRY(bindConcatenationOrder(call, scope));
    }
    return aggregate;
}

Result<WindowPlan> bindWindow(const syntax::Expr& call, NameScope& scope) {
    WindowPlan plan{.frame = call.clauses->window->frame};
    if (isAggregate(call.name)) {
        plan.aggregate = FB_TRY(bindAggregate(call, scope));
        if (plan.aggregate.isDeferred()) {
            return unsupported("DISTINCT or GROUP_CONCAT over a window");
        }
        return plan;
    }
    const WindowName* known = findWindowFunction(call.name);
    if (known == nullptr) {
        return unsupported("the window function {}", call.name);
    }
    if (call.operands.size() < known->leastArguments ||
        call.operands.size() > known->mostArguments) {
        return wrongCount(call);
    }
    plan.function = known->function;
    FB_TRY(bindWindowArguments(call, plan, scope));
    return plan;
}

Result<ExpressionPtr> resultOf(const syntax::Expr& call, const Aggregate& aggregate,
                               NameScope& scope) {
    ExpressionPtr value = std::make_unique<SlotValue>(aggregate.type, aggregate.result);
    if (call.name != "avg") {
        return value;
    }
    const Slot count{aggregate.result.row, aggregate.result.index + 1};
    return operate(syntax::Form::Divide, std::move(value),
                   std::make_unique<SlotValue>(integerType, count), scope);
}

} // namespace fernbench::mysql
