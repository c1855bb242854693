// A statement's tree, and the changes to its text. What is not changed is printed as it was given.
#pragma once

#include "engine/base/result.h"
#include "engine/sql/inner/type.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fernbench::sql {

/// The comments list a node's parts.
enum class Form : std::uint8_t {
    Word, ///< An operator, or the name of a function, a type or a column in a list.

    Number,
    String,
    Blob,
    Name,
    Prefix,     ///< The operator and its operand.
    Infix,      ///< An operand, the operator, and an operand.
    Comparison, ///< The subject, and one or two operands.
    In,         ///< The subject, and then the list, a Query or a Source.
    Like,       ///< The subject, the pattern and perhaps the escape.
    Test,       ///< What AND, OR, NOT, ISNULL or EXISTS looks at.
    Row,        ///< Its values.
    Call,       ///< A Word, the arguments, and perhaps a Clause and a Window.
    Cast,       ///< The operand, a Word, and the type's sizes.
    Collate,    ///< The operand.
    Case,       ///< Perhaps the subject, then a When each, and perhaps the ELSE.
    When,       ///< The condition and the result.
    Subquery,   ///< A Query.

    Query,  ///< Perhaps a With, then a Select or a Values each, and perhaps an Order and a Clause.
    With,   ///< A Common each.
    Common, ///< A table of a WITH: a Names and a Query.
    Names,  ///< A Word each.
    Values, ///< A Row each.
    Select, ///< An Item or a Star each, then any of From, Clause, Group and Window.
    Item,   ///< An expression, and perhaps a Word for its alias.
    Star,   ///< Its qualifier is the table, if it names one.
    From,   ///< A Source each, with a Clause for its ON and a Names for its USING.
    Source, ///< A Name, Call, Query or From. Its word is the alias.
    Clause, ///< Expressions that are only evaluated, as in WHERE.
    Group,  ///< The expressions of GROUP BY or PARTITION BY.
    Order,  ///< Its expressions.
    Window, ///< Perhaps a Group, and perhaps an Order.
    Insert, ///< Perhaps a With, a Source, a Names, and a Query unless it takes the defaults.
    Change, ///< An UPDATE or DELETE: perhaps a With, a Source, then any of Set, From, Clause,
            ///< Order.
    Set,    ///< A Names and an expression.
};

struct Node {
    Form form = Form::Word;
    std::string_view source;
    /// A name or a string without its quotes, or an operator in lower case.
    std::string word;
    /// The table in front of a column, or the schema in front of a table.
    std::string qualifier;
    /// DISTINCT in a Select or a Call, NATURAL for a Source, REPLACE in an Insert, NOT in an In, a
    /// RANGE with a distance in a Window, or a From whose USING cannot become an ON.
    bool isMarked = false;
    /// In the order of their texts.
    std::vector<Node> parts;

    Type type;
    bool isColumn = false;
    bool isConstant = false;
    /// It is known to compare as its type needs.
    bool isCollated = false;
    /// It names our collation, which SQLite hands up to the expressions around it.
    bool namesCollation = false;
    /// The operations in a row that one call computes.
    int chainLength = 0;
    /// A literal's value, while its text is only that.
    std::optional<std::string> literal;

    std::string before;
    std::optional<std::string> replacement;
    std::string after;
    /// For a Query or a Select, stand-ins for its columns. If one is changed, a query around this
    /// one computes it.
    std::vector<Node> standIns;

    bool isChanged() const { return replacement || !before.empty() || !after.empty(); }
    /// Its first part of that form, or null.
    Node* find(Form wanted);
    std::string print() const;
};

/// SQLite must have accepted the statement. The tree refers to its text, and leaves out an EXPLAIN.
Result<Node> parse(std::string_view statement);

} // namespace fernbench::sql
