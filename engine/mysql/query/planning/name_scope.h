// Looks up what an expression names: columns, parameters, variables, functions and subqueries.
#pragma once

#include "engine/mysql/expression/binder.h"
#include "engine/mysql/query/access/restriction.h"
#include "engine/mysql/query/planning/planner.h"

namespace fernbench::mysql {

/// The sources that an expression can see.
struct Names {
    std::vector<Source*> sources;
    /// What `*` gives and a bare name finds: a column of USING only once.
    std::vector<SourceColumn> columns;

    void add(Source& source);
    /// Empty if there is none, and error 1052 if there are two.
    Result<std::optional<SourceColumn>> find(const syntax::Expr& column,
                                             std::string_view clause) const;
};

/// Whether a Column or a Star with a table's name means this source.
bool isNamedBy(const Source& source, const syntax::Expr& expression);

Failure unknownColumn(const syntax::Expr& column, std::string_view clause);

class NameScope : public Scope {
public:
    NameScope(Planner& ownPlanner, NameScope* outer) : planner(ownPlanner), outer_(outer) {}

    Context& context() final { return planner.environment.context; }
    Result<ExpressionPtr> resolve(const syntax::Expr& expression) override;

    struct Tracked {
        ExpressionPtr value;
        SourceSet needs = 0;
    };
    Result<Tracked> bindTracked(const syntax::Expr& expression);

    ExpressionPtr read(SourceColumn place);
    /// Of a subquery that has been bound, or null.
    ListedValues* listedBy(const syntax::Expr& subquery) const;
    /// Whether it names a column of a query around it.
    bool isCorrelated() const { return isCorrelated_; }

    Planner& planner;
    Names names;
    std::string_view clause = "field list"; ///< For errors.

protected:
    /// Null if this scope has none of that name.
    virtual Result<ExpressionPtr> column(const syntax::Expr& name);
    virtual Result<ExpressionPtr> aggregate(const syntax::Expr& call);
    virtual Result<ExpressionPtr> window(const syntax::Expr& call);

    /// Each column that was read, in order. One without a source is of a query around this.
    std::vector<SourceColumn> uses;
    /// It grows whenever an expression comes to depend on something of this scope's row.
    std::size_t dependences = 0;
    /// While one of its subqueries is being planned.
    bool isInSubquery = false;

private:
    struct Subquery {
        std::shared_ptr<Expression> value;
        std::vector<SourceColumn> uses;
    };

    Result<ExpressionPtr> columnHereOrAround(const syntax::Expr& name);
    Result<ExpressionPtr> parameter(std::uint32_t position);
    Result<ExpressionPtr> variable(const syntax::Expr& name);
    Result<ExpressionPtr> defaultOf(const syntax::Expr& expression);
    Result<ExpressionPtr> call(const syntax::Expr& expression);
    Result<ExpressionPtr> subquery(const syntax::Expr& expression);
    Status refuseRowsOfSubqueries(const syntax::Expr& comparison);

    NameScope* outer_;
    bool isCorrelated_ = false;
    /// One that is bound again, as for an index or by its alias, is planned only once.
    std::map<const syntax::Query*, Subquery> subqueries_;
};

/// An operator of `bind`, on operands that are already bound.
Result<ExpressionPtr> operate(syntax::Form form, ExpressionPtr left, ExpressionPtr right,
                              NameScope& scope);

/// A quotient with no more decimals than it shows, as a temporary table would hold it.
ExpressionPtr asShown(ExpressionPtr expression, Context& context);

} // namespace fernbench::mysql
