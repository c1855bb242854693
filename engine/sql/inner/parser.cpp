#include "engine/sql/inner/parser.h"

#include "engine/base/text.h"
#include "engine/sql/inner/sqlite_error.h"

#include <algorithm>
#include <utility>

namespace fernbench::sql {

Word Parser::peek(int ahead) const {
    Word found = next_;
    for (std::string_view rest = rest_; ahead > 0; --ahead) {
        found = takeWord(rest);
    }
    return found;
}

bool Parser::at(AnyOf words) const {
    return std::ranges::any_of(words, [this](std::string_view one) { return at(one); });
}

Word Parser::take() {
    end_ = next_.source.data() + next_.source.size();
    return std::exchange(next_, takeWord(rest_));
}

bool Parser::accept(std::string_view word) {
    return at(word) && (take(), true);
}

void Parser::expect(std::string_view word) {
    if (!accept(word)) {
        unread_ = unread_.value_or(next_.source);
        rest_.remove_prefix(rest_.size());
        take();
    }
}

Node Parser::open(Form form) const {
    return {.form = form, .source = next_.source};
}

Node Parser::close(Node& node) const {
    node.source = {node.source.data(), std::max(end_, node.source.data())};
    return std::move(node);
}

Node Parser::word() {
    Node node = open(Form::Word);
    node.word = take().text();
    return node;
}

Result<Node> Parser::statement() {
    while (accept(";") || accept("EXPLAIN") || accept("QUERY") || accept("PLAN")) {
    }
    if (!atQuery() && !at({"INSERT", "REPLACE", "UPDATE", "DELETE"})) {
        return notAllowed();
    }
    Node node = open(Form::Query);
    with(node);
    if (at({"INSERT", "REPLACE"})) {
        node = insert(std::move(node));
    } else {
        node = at({"UPDATE", "DELETE"}) ? change(std::move(node)) : queryAfterWith(std::move(node));
    }
    if (!atEnd()) {
        expect(";");
    }
    if (unread_) {
        return invalid(ErrorKind::NotSupported, "the statement is not supported near '{}'",
                       excerpt(*unread_));
    }
    return node;
}

Node Parser::insert(Node node) {
    node.form = Form::Insert;
    while (!atEnd() && !accept("INTO")) {
        node.isMarked = take().is("REPLACE");
    }
    Node table = open(Form::Source);
    table.parts.push_back(name());
    table.word = accept("AS") ? take().text() : table.parts[0].word;
    node.parts.push_back(close(table));
    if (at("(")) {
        node.parts.push_back(names());
    }
    if (accept("DEFAULT")) {
        expect("VALUES");
    } else {
        node.parts.push_back(query());
    }
    return close(node);
}

Node Parser::change(Node node) {
    node.form = Form::Change;
    take();
    if (accept("OR")) {
        take();
    }
    accept("FROM");
    node.parts.push_back(source());
    for (bool more = accept("SET"); more; more = accept(",")) {
        Node set = open(Form::Set);
        set.parts.push_back(names());
        take();
        set.parts.push_back(expression());
        node.parts.push_back(close(set));
    }
    if (accept("FROM")) {
        node.parts.emplace_back(from()).isMarked = true;
    }
    clause(node, "WHERE");
    orderAndLimit(node);
    return close(node);
}

void Parser::with(Node& owner) {
    Node node = open(Form::With);
    if (!accept("WITH")) {
        return;
    }
    accept("RECURSIVE");
    do {
        Node common = open(Form::Common);
        common.word = take().text();
        if (at("(")) {
            common.parts.push_back(names());
        }
        expect("AS");
        accept("NOT");
        accept("MATERIALIZED");
        expect("(");
        common.parts.push_back(query());
        expect(")");
        node.parts.push_back(close(common));
    } while (accept(","));
    owner.parts.push_back(close(node));
}

Node Parser::query() {
    Node node = open(Form::Query);
    with(node);
    return queryAfterWith(std::move(node));
}

Node Parser::queryAfterWith(Node node) {
    do {
        accept("ALL");
        node.parts.push_back(at("VALUES") ? values() : select());
    } while (accept("UNION") || accept("INTERSECT") || accept("EXCEPT"));
    orderAndLimit(node);
    return close(node);
}

Node Parser::values() {
    Node node = open(Form::Values);
    take();
    do {
        Node row = open(Form::Row);
        expect("(");
        list(row);
        node.parts.push_back(close(row));
    } while (accept(","));
    return close(node);
}

Node Parser::select() {
    Node node = open(Form::Select);
    expect("SELECT");
    node.isMarked = !accept("ALL") && accept("DISTINCT");
    do {
        node.parts.push_back(item());
    } while (accept(","));
    if (accept("FROM")) {
        node.parts.push_back(from());
    }
    clause(node, "WHERE");
    terms(node, Form::Group, "GROUP");
    clause(node, "HAVING");
    for (bool more = accept("WINDOW"); more; more = accept(",")) {
        take();
        expect("AS");
        node.parts.push_back(window());
    }
    return close(node);
}

Node Parser::item() {
    Node node = open(Form::Star);
    if (peek(1).is(".") && peek(2).is("*")) {
        node.qualifier = take().text();
        take();
    }
    if (accept("*")) {
        return close(node);
    }
    node.form = Form::Item;
    const Node& value = node.parts.emplace_back(expression());
    node.word = value.form == Form::Name ? value.word : std::string(node.source.data(), end_);
    if (accept("AS") || atAlias()) {
        node.word = node.parts.emplace_back(word()).word;
    }
    return close(node);
}

bool Parser::atAlias() const {
    if (next_.kind != Word::Kind::Bare) {
        return next_.kind == Word::Kind::QuotedName || next_.kind == Word::Kind::String;
    }
    return !at({"FROM",   "WHERE", "GROUP", "HAVING",  "ORDER",   "LIMIT", "UNION", "INTERSECT",
                "EXCEPT", "ON",    "USING", "JOIN",    "NATURAL", "LEFT",  "RIGHT", "FULL",
                "INNER",  "CROSS", "OUTER", "INDEXED", "NOT",     "SET"}) &&
           !(at("WINDOW") && peek(2).is("AS"));
}

Node Parser::from() {
    Node node = open(Form::From);
    bool isNatural = false;
    do {
        node.parts.emplace_back(source()).isMarked = std::exchange(isNatural, false);
        node.isMarked = node.isMarked || node.parts.back().parts[0].form == Form::From;
        clause(node, "ON");
        if (const char* start = next_.source.data(); accept("USING")) {
            Node& shared = node.parts.emplace_back(names());
            shared.source = {start, end_};
        }
        while (at({"NATURAL", "LEFT", "RIGHT", "FULL", "INNER", "CROSS", "OUTER"})) {
            node.isMarked = node.isMarked || at({"RIGHT", "FULL"});
            isNatural = take().is("NATURAL") || isNatural;
        }
    } while (accept(",") || accept("JOIN"));
    return close(node);
}

Node Parser::source() {
    Node node = open(Form::Source);
    if (accept("(")) {
        Node& inner = node.parts.emplace_back(atQuery() ? query() : from());
        inner.isMarked = inner.form == Form::From;
        expect(")");
    } else {
        node.word = node.parts.emplace_back(peek(1).is("(") ? call() : name()).word;
    }
    if (accept("AS") || atAlias()) {
        node.word = take().text();
    }
    if (accept("INDEXED")) {
        expect("BY");
        take();
    } else if (accept("NOT")) {
        expect("INDEXED");
    }
    return close(node);
}

Node Parser::names() {
    Node node = open(Form::Names);
    const bool isList = accept("(");
    do {
        node.parts.push_back(word());
    } while (isList && accept(","));
    if (isList) {
        expect(")");
    }
    return close(node);
}

void Parser::clause(Node& owner, std::string_view keyword) {
    if (Node node = open(Form::Clause); accept(keyword)) {
        do {
            node.parts.push_back(expression());
        } while (keyword == "LIMIT" && (accept(",") || accept("OFFSET")));
        owner.parts.push_back(close(node));
    }
}

void Parser::terms(Node& owner, Form form, std::string_view keyword) {
    if (Node node = open(form); accept(keyword)) {
        expect("BY");
        do {
            node.parts.push_back(expression());
            while (at({"ASC", "DESC", "NULLS", "FIRST", "LAST"})) {
                take();
            }
        } while (accept(","));
        owner.parts.push_back(close(node));
    }
}

void Parser::orderAndLimit(Node& owner) {
    terms(owner, Form::Order, "ORDER");
    clause(owner, "LIMIT");
}

Result<Node> parse(std::string_view statement) {
    return Parser(statement).statement();
}

} // namespace fernbench::sql
