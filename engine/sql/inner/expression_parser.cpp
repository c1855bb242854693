#include "engine/base/text.h"
#include "engine/sql/inner/parser.h"

#include <utility>

namespace fernbench::sql {
namespace {

/// How tightly an operator binds.
enum Level {
    NoOperator = -1,
    OrLevel,
    AndLevel,
    NotLevel,
    EqualityLevel,
    OrderLevel,
    BitLevel,
    SumLevel,
    ProductLevel,
    JoiningLevel,
    CollateLevel,
    SignLevel,
};

} // namespace

int Parser::levelOfOperator() const {
    if (next_.kind == Word::Kind::Bare) {
        if (at({"IS", "IN", "NOT", "BETWEEN", "LIKE", "GLOB", "MATCH", "REGEXP", "ISNULL",
                "NOTNULL"})) {
            return EqualityLevel;
        }
        return at("OR") ? OrLevel
                        : (at("AND") ? AndLevel : (at("COLLATE") ? CollateLevel : NoOperator));
    }
    if (next_.kind != Word::Kind::Symbol || at({",", ")"})) {
        return NoOperator;
    }
    if (at({"=", "==", "!=", "<>"})) {
        return EqualityLevel;
    }
    if (at({"<", "<=", ">", ">="})) {
        return OrderLevel;
    }
    if (at({"&", "|", "<<", ">>"})) {
        return BitLevel;
    }
    if (at({"||", "->", "->>"})) {
        return JoiningLevel;
    }
    return at({"+", "-"}) ? SumLevel : (at({"*", "/", "%"}) ? ProductLevel : NoOperator);
}

Node Parser::expression(int level) {
    const std::string_view start = next_.source;
    Node left = operand();
    for (int found = levelOfOperator(); found >= level; found = levelOfOperator()) {
        Node node{.source = start, .word = lowered(next_.source)};
        node.parts.push_back(std::move(left));
        operation(node, found);
        left = close(node);
    }
    return left;
}

void Parser::operation(Node& node, int level) {
    if (level == CollateLevel) {
        node.form = Form::Collate;
        take();
        take();
    } else if (level == EqualityLevel && next_.kind == Word::Kind::Bare) {
        predicate(node);
    } else if (level >= BitLevel) {
        node.form = Form::Infix;
        node.parts.push_back(word());
        node.parts.push_back(expression(level + 1));
    } else {
        node.form = level <= AndLevel ? Form::Test : Form::Comparison;
        take();
        node.parts.push_back(expression(level + 1));
    }
}

void Parser::predicate(Node& node) {
    node.isMarked = accept("NOT");
    node.word = lowered(take().source);
    node.form = Form::Comparison;
    if (node.word == "is") {
        accept("NOT");
        if (accept("DISTINCT")) {
            expect("FROM");
        }
        node.parts.push_back(expression(OrderLevel));
    } else if (node.word == "between") {
        node.parts.push_back(expression(NotLevel));
        expect("AND");
        node.parts.push_back(expression(OrderLevel));
    } else if (node.word == "in") {
        node.form = Form::In;
        if (!accept("(")) {
            Node table = open(Form::Source);
            table.parts.push_back(peek(1).is("(") ? call() : name());
            node.parts.push_back(close(table));
        } else if (atQuery()) {
            node.parts.push_back(query());
            expect(")");
        } else {
            list(node);
        }
    } else if (node.word.ends_with("null")) {
        node.form = Form::Test;
    } else {
        node.form = Form::Like;
        do {
            node.parts.push_back(expression(OrderLevel));
        } while (accept("ESCAPE"));
    }
}

/// Up to and with the closing bracket.
void Parser::list(Node& owner) {
    for (bool more = !at(")"); more; more = accept(",")) {
        owner.parts.push_back(expression());
    }
    expect(")");
}

Node Parser::operand() {
    using Kind = Word::Kind;
    if (next_.kind == Kind::Number || next_.kind == Kind::Blob ||
        (next_.kind == Kind::String && !peek(1).is("."))) {
        const Kind kind = next_.kind;
        Node node = word();
        node.form =
            kind == Kind::Number ? Form::Number : (kind == Kind::Blob ? Form::Blob : Form::String);
        return node;
    }
    if (at({"-", "+", "~"})) {
        Node node = open(Form::Prefix);
        node.word = node.parts.emplace_back(word()).word;
        node.parts.push_back(expression(SignLevel));
        return close(node);
    }
    if (at({"NOT", "EXISTS"})) {
        Node node = open(Form::Test);
        node.parts.push_back(take().is("NOT") ? expression(NotLevel) : bracketed());
        return close(node);
    }
    if (at({"(", "CASE"})) {
        return at("(") ? bracketed() : choice();
    }
    return peek(1).is("(") ? (at("CAST") ? cast() : call()) : name();
}

Node Parser::bracketed() {
    Node node = open(Form::Row);
    expect("(");
    if (atQuery()) {
        node.form = Form::Subquery;
        node.parts.push_back(query());
        expect(")");
        return close(node);
    }
    list(node);
    return node.parts.size() == 1 ? std::move(node.parts[0]) : close(node);
}

Node Parser::name() {
    Node node = open(Form::Name);
    do {
        node.qualifier = std::exchange(node.word, take().text());
    } while (accept("."));
    return close(node);
}

Node Parser::call() {
    Node node = open(Form::Call);
    node.word = lowered(node.parts.emplace_back(word()).word);
    expect("(");
    node.isMarked = !accept("ALL") && accept("DISTINCT");
    accept("*");
    list(node);
    if (at("FILTER") && peek(1).is("(")) {
        take();
        take();
        clause(node, "WHERE");
        expect(")");
    }
    if (at("OVER") && peek(1).is("(")) {
        take();
        node.parts.push_back(window());
    } else if (accept("OVER") && atAlias()) {
        take();
    }
    return close(node);
}

Node Parser::cast() {
    Node node = open(Form::Cast);
    take();
    take();
    node.parts.push_back(expression());
    expect("AS");
    Node type = open(Form::Word);
    while (!atEnd() && !at({"(", ")"})) {
        node.word += (node.word.empty() ? "" : " ") + lowered(take().text());
    }
    node.parts.push_back(close(type));
    if (accept("(")) {
        list(node);
    }
    expect(")");
    return close(node);
}

Node Parser::choice() {
    Node node = open(Form::Case);
    take();
    if (!at("WHEN")) {
        node.parts.push_back(expression());
    }
    for (Node when = open(Form::When); accept("WHEN"); when = open(Form::When)) {
        when.parts.push_back(expression());
        expect("THEN");
        when.parts.push_back(expression());
        node.parts.push_back(close(when));
    }
    if (accept("ELSE")) {
        node.parts.push_back(expression());
    }
    expect("END");
    return close(node);
}

Node Parser::window() {
    Node node = open(Form::Window);
    expect("(");
    if (!at({"PARTITION", "ORDER", "ROWS", "RANGE", "GROUPS", ")"})) {
        take();
    }
    terms(node, Form::Group, "PARTITION");
    terms(node, Form::Order, "ORDER");
    const bool isRange = at("RANGE");
    for (int depth = 0; !atEnd() && (depth > 0 || !at(")")); take()) {
        depth += at("(") ? 1 : (at(")") ? -1 : 0);
        node.isMarked = node.isMarked || (isRange && next_.kind == Word::Kind::Number);
    }
    expect(")");
    return close(node);
}

} // namespace fernbench::sql
