#include "engine/mysql/expression/binder.h"

#include "engine/base/text.h"
#include "engine/mysql/expression/arithmetic.h"
#include "engine/mysql/expression/bits.h"
#include "engine/mysql/expression/cast.h"
#include "engine/mysql/expression/comparison.h"
#include "engine/mysql/expression/logic.h"
#include "engine/mysql/expression/pattern.h"
#include "engine/mysql/expression/subject.h"

#include <algorithm>

namespace fernbench::mysql {
namespace {

using syntax::Expr;
using syntax::Form;

std::size_t columnsOf(const Expr& expression) {
    return expression.form == Form::Row ? expression.operands.size() : 1;
}

Failure wrongColumnCount(std::size_t wanted) {
    return refuse(Errno::OperandColumns, "Operand should contain {} column(s)", wanted);
}

/// Binds one node from its operands. Each form has a function of its own, so that deep expressions
/// take little of the stack.
class NodeBinder {
public:
    NodeBinder(const Expr& node, Scope& scope)
        : node_(node), scope_(scope), context_(scope.context()) {}

    Result<ExpressionPtr> bindNode() {
        switch (node_.form) {
        case Form::And:
        case Form::Or:
            return junction();
        case Form::Not:
        case Form::Negate:
        case Form::BitNot:
        case Form::IsNull:
        case Form::IsTrue:
        case Form::IsFalse:
        case Form::Cast:
        case Form::Collate:
            return ofOne();
        case Form::Compare:
        case Form::In:
            return ofRows();
        case Form::Between:
        case Form::Like:
            return ofThree();
        case Form::Case:
        case Form::CaseOf:
            return choice();
        case Form::Row:
            return wrongColumnCount(1);
        default:
            if (node_.form >= Form::Xor && node_.form <= Form::ShiftRight) {
                return ofTwo();
            }
            return refuse(Errno::Syntax, "'{}' cannot stand here", excerpt(node_.source));
        }
    }

private:
    Result<Expressions> operands() {
        Expressions all;
        all.reserve(node_.operands.size());
        for (const Expr& operand : node_.operands) {
            all.push_back(FB_TRY(mysql::bind(operand, scope_)));
        }
        return all;
    }

    ExpressionPtr asCondition(ExpressionPtr& operand) {
        return condition(std::move(operand), context_);
    }

    Result<ExpressionPtr> junction() {
        Expressions all = FB_TRY(operands());
        for (ExpressionPtr& operand : all) {
            operand = asCondition(operand);
        }
        return node_.form == Form::And ? allOf(std::move(all)) : anyOf(std::move(all));
    }

    Result<ExpressionPtr> ofOne() {
        ExpressionPtr operand = FB_TRY(mysql::bind(node_.operands.front(), scope_));
        switch (node_.form) {
        case Form::Not:
            return negationOf(asCondition(operand));
        case Form::Negate:
            return negated(std::move(operand), node_.source, context_);
        case Form::BitNot:
            return bitsInverted(std::move(operand), context_);
        case Form::IsNull:
            return hasTruth(std::move(operand), Truth::Unknown);
        case Form::Cast:
            return bindCast(std::move(operand), node_.constant.type, node_.source, context_);
        case Form::Collate:
            return bindCollate(std::move(operand), node_.name, context_);
        default:
            return hasTruth(asCondition(operand),
                            node_.form == Form::IsTrue ? Truth::True : Truth::False);
        }
    }

    Result<ExpressionPtr> ofTwo() {
        Expressions both = FB_TRY(operands());
        if (node_.form == Form::Xor) {
            return eitherOf(asCondition(both[0]), asCondition(both[1]));
        }
        return bindArithmetic(node_.form, std::move(both[0]), std::move(both[1]), node_.source,
                              context_);
    }

    Result<ExpressionPtr> ofThree() {
        Expressions all = FB_TRY(operands());
        all.resize(3);
        return (node_.form == Form::Like ? bindLike : bindBetween)(
            std::move(all[0]), std::move(all[1]), std::move(all[2]), context_);
    }

    /// Appends the values of `row`, which must be nested as `shape` is.
    Status flatten(const Expr& row, const Expr& shape, Expressions& out) {
        if (columnsOf(row) != columnsOf(shape)) {
            if (row.form == Form::Subquery || shape.form == Form::Subquery) {
                return unsupported("this comparison of a row with a subquery");
            }
            return wrongColumnCount(columnsOf(shape));
        }
        if (row.form != Form::Row) {
            out.push_back(FB_TRY(mysql::bind(row, scope_)));
            return {};
        }
        for (std::size_t i = 0; i < row.operands.size(); ++i) {
            FB_TRY(
                flatten(row.operands[i], shape.form == Form::Row ? shape.operands[i] : shape, out));
        }
        return {};
    }

    Result<ExpressionPtr> ofRows() {
        const Expr& first = node_.operands.front();
        Expressions subject;
        Expressions others;
        for (const Expr& operand : node_.operands) {
            FB_TRY(flatten(operand, first, &operand == &first ? subject : others));
        }
        if (node_.form == Form::In) {
            return bindIn(std::move(subject), std::move(others), context_);
        }
        return bindRowComparison(node_.comparison, std::move(subject), std::move(others), context_);
    }

    Result<ExpressionPtr> choice() {
        Expressions all = FB_TRY(operands());
        const bool hasSubject = node_.form == Form::CaseOf;
        Expressions tests;
        Expressions results;
        for (std::size_t at = hasSubject ? 1 : 0; at + 1 < all.size(); at += 2) {
            tests.push_back(hasSubject ? std::move(all[at]) : asCondition(all[at]));
            results.push_back(std::move(all[at + 1]));
        }
        results.push_back(std::move(all.back()));
        return hasSubject
                   ? bindCaseOf(std::move(all[0]), std::move(tests), std::move(results), context_)
                   : firstChosen(std::move(tests), std::move(results), context_);
    }

    const Expr& node_;
    Scope& scope_;
    Context& context_;
};

} // namespace

Result<ExpressionPtr> bind(const Expr& expression, Scope& scope) {
    ExpressionPtr bound = FB_TRY(scope.resolve(expression));
    if (expression.form <= Form::Column && bound) {
        return bound;
    }
    if (expression.form == Form::Literal) {
        return constant(expression.constant);
    }
    if (!bound) {
        bound = FB_TRY(NodeBinder(expression, scope).bindNode());
    }
    return once(std::move(bound), scope.context());
}

} // namespace fernbench::mysql
