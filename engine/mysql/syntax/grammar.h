// The parts of the grammar, as they call each other. Each takes its part from the cursor.
#pragma once

#include "engine/mysql/syntax/cursor.h"

#include <map>

namespace fernbench::mysql::syntax {

/// One or more, with commas between them.
template <typename Read>
auto readList(Cursor& in, Read read) {
    std::vector<decltype(read(in))> list;
    do {
        list.push_back(read(in));
    } while (in.accept(","));
    return list;
}

template <typename... Operands>
Expr nodeOf(Form form, Operands... operands) {
    Expr node{.form = form};
    node.operands.reserve(sizeof...(operands));
    (node.operands.push_back(std::move(operands)), ...);
    return node;
}

template <typename... Operands>
Expr callOf(std::string_view name, Operands... operands) {
    Expr call = nodeOf(Form::Call, std::move(operands)...);
    call.name = name;
    return call;
}

std::string inCapitals(std::string_view word);

// literals.cpp

/// Takes nothing and gives false unless one stands here.
bool readLiteral(Cursor& in, Typed& literal);
Expr literalOf(Typed constant, std::string_view source = {});
Typed wholeConstant(Int128 number);
/// A Binary if it is not valid UTF-8.
Typed stringConstant(std::string bytes);

// expressions.cpp

/// How tightly an operator binds, the loosest first.
enum class Precedence : std::uint8_t {
    Or,
    Xor,
    And,
    Not,
    Comparison,
    Predicate,
    BitOr,
    BitAnd,
    Shift,
    Sum,
    Product,
    BitXor,
    Concatenation,
    Prefix,
    Collation,
};

Expr readExpression(Cursor& in);
/// It ends before an operator that is looser than that.
Expr readOperand(Cursor& in, Precedence loosest);
/// The same, where its first operand has been read, from `start`, within the caller's level.
Expr readOperators(Cursor& in, Expr first, const char* start, Precedence loosest);
/// An expression, or DEFAULT.
Expr readValue(Cursor& in);

// operands.cpp

/// What has no operator outside its brackets.
Expr readPrimary(Cursor& in);
/// In brackets: a list, or one Subquery.
std::vector<Expr> readBracketed(Cursor& in);
Expr readColumn(Cursor& in);
/// The number of names before the star of `*`, `t.*` or `d.t.*`, if one stands here.
std::optional<int> qualifiersOfStar(const Cursor& in);
/// From its `@`.
Expr readVariableName(Cursor& in);
/// Of a collation or a character set, in lower case.
std::string readCharacterName(Cursor& in);

// calls.cpp

/// After the function's name, which is in lower case.
Expr readCall(Cursor& in, std::string name);
/// An Interval, or a call of the function INTERVAL.
Expr readInterval(Cursor& in);

// casts.cpp

Expr castOf(Expr operand, const Type& type);
/// What follows AS.
Type readCastType(Cursor& in);
/// What follows USING.
Type readCharacterSet(Cursor& in);

// windows.cpp

/// The windows that one SELECT names, and the calls that refer to them.
struct WindowScope {
    struct Written {
        std::string base; ///< The name of the one that it builds on, or empty.
        Window window;
        bool hasFrame = false;
    };
    struct Named {
        Written definition;
        std::size_t nodeCount = 0;
    };
    struct Reference {
        std::shared_ptr<CallClauses> clauses;
        Written over;
    };

    std::map<std::string, Named> named;
    std::vector<Reference> references;
    int height = 0; ///< Of the highest that is named.
};

/// What follows OVER. A window that has a name is filled in by `settleWindows`.
void readOver(Cursor& in, const std::shared_ptr<CallClauses>& clauses);
/// What follows WINDOW.
void readNamedWindows(Cursor& in);
/// Empties the cursor's scope. The innermost level holds all of its calls.
void settleWindows(Cursor& in);

// queries.cpp

/// Without a bracket before it.
bool atQuery(const Cursor& in);
/// What can follow a query in brackets, and be part of a larger one.
bool atQueryTail(const Cursor& in);
/// `into` is null where INTO may not stand.
Query readQuery(Cursor& in, std::vector<std::string>* into = nullptr);
/// Extends a query in brackets that has just been read within the caller's level, and so is not
/// shared yet.
void readQueryTail(Cursor& in, const std::shared_ptr<const Query>& query);

// clauses.cpp

OrderTerm readOrderTerm(Cursor& in);
/// These three give nothing unless their keyword stands here.
std::optional<Expr> readWhere(Cursor& in);
std::vector<OrderTerm> readOrder(Cursor& in);
Limit readLimit(Cursor& in);
/// An Integer literal or a Parameter.
Expr readCount(Cursor& in);

// sources.cpp

Source readSources(Cursor& in);
TableName readTableName(Cursor& in);
/// Whether a name stands here that can be an alias without AS.
bool atAlias(const Cursor& in);
/// Empty unless one stands here.
std::string readTableAlias(Cursor& in);
/// In brackets.
std::vector<std::string> readNames(Cursor& in);

// These begin at their statement's first word.

Insert readInsert(Cursor& in);
Update readUpdate(Cursor& in);
Delete readDelete(Cursor& in);
Set readSet(Cursor& in);
Show readShow(Cursor& in);
TransactionControl readTransactionControl(Cursor& in);
LockTables readLockTables(Cursor& in);
Maintenance readMaintenance(Cursor& in);

} // namespace fernbench::mysql::syntax
