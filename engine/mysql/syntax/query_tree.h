// Expressions and queries as they were written. Names are not yet looked up.
#pragma once

#include "engine/mysql/values/type.h"

#include <memory>
#include <optional>

namespace fernbench::mysql::syntax {

struct Query;
struct CallClauses;

/// The comments list an expression's operands. `NOT IN`, `NOT LIKE`, `IS NOT NULL` and their kin
/// are a Not around the plain form.
enum class Form : std::uint8_t {
    Literal,        ///< In `constant`. A minus before a number is part of it.
    Parameter,      ///< Its `position` among the statement's, from 0.
    Column,         ///< `name`, perhaps with `table` and `database`.
    UserVariable,   ///< `name`, in lower case.
    SystemVariable, ///< `name`, in lower case, and `scope`.
    Default,        ///< None where it is a whole value; else the Column of `DEFAULT(c)`.
    InsertedValue,  ///< The Column of `VALUES(c)`.
    Star,           ///< In `COUNT(*)`, or as an item, perhaps with `table` and `database`.

    Not,
    Negate,
    BitNot,
    And, ///< Two or more.
    Or,  ///< Two or more.
    Xor,
    Add,
    Subtract,
    Multiply,
    Divide,
    IntegerDivide,
    Modulo,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,

    Compare, ///< Two, by `comparison`. Both may be a Row.
    IsNull,  ///< Also IS UNKNOWN.
    IsTrue,
    IsFalse,
    Between, ///< The subject, the least and the most.
    In,      ///< The subject, and the list.
    Like,    ///< The subject, the pattern, and perhaps the escape.
    Case,    ///< Each condition and its result, and then the ELSE, which is NULL if none was given.
    CaseOf,  ///< The subject, and then as for Case.
    Cast,    ///< The operand, to the type of `constant`. Its `length` is zero if none was given.
    Collate, ///< The operand. `name` is the collation, in lower case.
    Row,

    /// The function `name`, in lower case. Special spellings become plain calls:
    ///   a || b                           concat(a, b), where the mode says so
    ///   a REGEXP b                       regexp_like(a, b)
    ///   a + INTERVAL n DAY, a - ...      date_add(a, Interval), date_sub(a, Interval)
    ///   EXTRACT(DAY FROM a)              extract(Unit, a)
    ///   TIMESTAMPDIFF(DAY, a, b)         timestampdiff(Unit, a, b); timestampadd likewise
    ///   TRIM(LEADING x FROM a)           trim_leading(a, x); trim_trailing, trim_both likewise
    ///   SUBSTRING(a FROM i FOR n)        substring(a, i, n)
    ///   POSITION(x IN a)                 locate(x, a)
    ///   CURRENT_DATE                     current_date(), and so the others without brackets
    ///   a->'$.x', a->>'$.x'              json_extract(a, '$.x'), and json_unquote of that
    Call,
    Interval, ///< The amount. `name` is the unit, in lower case, such as `day_hour`.
    Unit,     ///< `name`, likewise.

    // These have a `query`.
    Subquery,
    Exists,
    CompareAny, ///< The subject, which may be a Row, by `comparison`. IN is `= ANY`.
    CompareAll, ///< Likewise.
};

enum class Comparison : std::uint8_t {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    NullSafeEqual
};

enum class VariableScope : std::uint8_t { Unstated, Session, Global };

struct Expr {
    Form form = Form::Literal;
    Comparison comparison = Comparison::Equal;
    VariableScope scope = VariableScope::Unstated;
    std::uint32_t position = 0;
    std::string name;
    std::string table;
    std::string database;
    Typed constant;
    std::vector<Expr> operands;
    std::shared_ptr<const Query> query;
    /// Null for a call that has none of them.
    std::shared_ptr<const CallClauses> clauses;
    /// Its part of the statement's text, which must outlive the tree.
    std::string_view source;
};

struct OrderTerm {
    Expr expression;
    bool isDescending = false;
};

struct Window {
    /// Rows or peers, counted from the current one. Those before it are negative.
    struct Frame {
        static constexpr std::int64_t unbounded = INT64_MAX;

        bool isRange = true;
        std::int64_t first = -unbounded;
        std::int64_t last = 0;
    };

    std::vector<Expr> partition;
    std::vector<OrderTerm> order;
    Frame frame; ///< A RANGE has no distance: each end is zero or unbounded.
};

struct CallClauses {
    bool isDistinct = false;
    std::vector<OrderTerm> order; ///< Of GROUP_CONCAT, as is the next.
    std::string separator = ",";
    std::optional<Window> window;
};

struct TableName {
    std::string database; ///< Empty for the session's.
    std::string name;
};

struct IndexHint {
    bool ignores = false; ///< Or else it is USE or FORCE.
    std::vector<std::string> indexes;
};

/// Something in FROM: a table, a query in brackets, or a join of two.
struct Source {
    enum class Join : std::uint8_t { Inner, Left, Right };

    TableName table;
    std::vector<IndexHint> hints;
    std::shared_ptr<const Query> query;
    std::string alias;                    ///< Empty if it has none.
    std::vector<std::string> columnNames; ///< After a query's alias.

    std::vector<Source> sides; ///< Two for a join, which a comma is too; else none.
    Join join = Join::Inner;
    bool isNatural = false;
    bool isStraight = false;
    std::optional<Expr> on;
    std::vector<std::string> usingColumns;
};

struct Item {
    Expr expression;
    std::optional<std::string> alias;
};

/// Each is an Integer literal or a Parameter.
struct Limit {
    std::optional<Expr> count;
    std::optional<Expr> offset;
};

enum class Locking : std::uint8_t { None, Wait, NoWait, SkipLocked };

struct Select {
    bool isDistinct = false;
    bool isStraight = false;
    bool countsFoundRows = false;
    std::vector<Item> items;
    std::optional<Source> from; ///< Empty for DUAL too.
    std::optional<Expr> where;
    std::vector<OrderTerm> groupBy;
    bool withRollup = false;
    std::optional<Expr> having;
    Locking locking = Locking::None; ///< FOR UPDATE, FOR SHARE or LOCK IN SHARE MODE.
    bool sharesLocks = false;        ///< It is one of the last two.
};

struct CommonTable {
    std::string name;
    std::vector<std::string> columnNames;
    std::shared_ptr<const Query> query;
};

enum class SetOperation : std::uint8_t { Union, Intersect, Except };

/// One SELECT, or its `parts` combined from left to right. Brackets, and the precedence of
/// INTERSECT, make parts that have parts. A lone part is a query in brackets with clauses after it.
struct Query {
    std::vector<CommonTable> with;
    bool isRecursive = false;

    std::optional<Select> select;
    std::vector<Query> parts;
    /// How it is combined with the parts before it, if it is a part and not the first.
    SetOperation operation = SetOperation::Union;
    bool keepsDuplicates = false;

    std::vector<OrderTerm> order;
    Limit limit;
};

} // namespace fernbench::mysql::syntax
