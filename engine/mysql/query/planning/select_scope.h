// The names of a SELECT's clauses after its WHERE: beside columns, its items' aliases, its groups'
// keys, aggregates and window functions.
#pragma once

#include "engine/mysql/query/planning/name_scope.h"
#include "engine/mysql/query/stages/grouping.h"
#include "engine/mysql/query/stages/window.h"

namespace fernbench::mysql {

/// What a select list has, once its stars are spelled out.
struct Output {
    std::string name;
    const syntax::Expr* expression = nullptr; ///< Null for a star's column.
    std::optional<SourceColumn> column;       ///< If it is just one of this query's.
};

/// What the stages of a SELECT fill in. It must not move.
struct Computed {
    GroupingPlan grouping;
    Row aggregates;
    Row windows;
};

class SelectScope final : public NameScope {
public:
    enum class Part : std::uint8_t { Rows, Groups, Items, Having, Order };

    SelectScope(Planner& ownPlanner, NameScope* outer, Computed& computed)
        : NameScope(ownPlanner, outer), computed_(computed) {}

    Result<ExpressionPtr> resolve(const syntax::Expr& expression) override;

    /// The parts come in their order.
    void enter(Part part, std::string_view clauseName);
    Status listOutputs(const std::vector<syntax::Item>& items);
    Status bindGroups(const syntax::Select& select);
    Result<Expressions> bindItems();
    /// The item that a term of GROUP BY or ORDER BY means by its number or its name, or null.
    Result<const Output*> outputMeantBy(const syntax::Expr& term) const;

    bool isGrouped() const {
        return !computed_.grouping.keys.empty() || !computed_.grouping.aggregates.empty();
    }
    /// The columns that are read after the grouping. Error 1055 or 1140 if the mode forbids one.
    Result<std::vector<Slot>> carriedColumns() const;

    std::vector<Output> outputs;
    std::vector<WindowPlan> windows;
    /// For each aggregate, the column that it is the MIN or the MAX of, if it is.
    std::vector<std::optional<SourceColumn>> extremeColumns;

private:
    Result<ExpressionPtr> column(const syntax::Expr& name) override;
    Result<ExpressionPtr> aggregate(const syntax::Expr& call) override;
    Result<ExpressionPtr> window(const syntax::Expr& call) override;

    Output outputOf(const syntax::Expr& expression) const;
    Result<const Output*> outputNamed(const syntax::Expr& name) const;
    Result<ExpressionPtr> bindOutput(const Output& output);
    Result<ExpressionPtr> bindAlias(const Output& output);
    Result<ExpressionPtr> bindWindowTerm(const syntax::Expr& term, bool isOfOrder);
    Result<ExpressionPtr> columnInHaving(const syntax::Expr& name);
    ExpressionPtr readGrouped(SourceColumn place);
    ExpressionPtr keyValue(std::size_t key);
    bool seesKeys() const;
    bool isSame(const syntax::Expr& left, const syntax::Expr& right) const;

    Computed& computed_;
    Part part_ = Part::Rows;
    bool isInAggregate_ = false;
    bool isInWindow_ = false;
    bool isInWindowTerm_ = false;
    bool isInAlias_ = false;
    const Output* currentItem_ = nullptr;
    std::size_t firstCarriedUse_ = 0;
    std::vector<Output> groups_;
    std::vector<const syntax::Expr*> aggregateCalls_;
    std::vector<bool> isVolatile_; ///< For each of those.
};

} // namespace fernbench::mysql
