// Reads SQLite's grammar. Since SQLite has accepted the statement, it looks for no mistakes.
#pragma once

#include "engine/sql/inner/syntax.h"
#include "engine/sql/inner/words.h"

#include <initializer_list>
#include <optional>

namespace fernbench::sql {

class Parser {
public:
    explicit Parser(std::string_view text) : rest_(text), next_(takeWord(rest_)) {}

    Result<Node> statement();

private:
    using AnyOf = std::initializer_list<std::string_view>;

    // Words, in parser.cpp.
    Word peek(int ahead) const;
    bool at(std::string_view word) const { return next_.is(word); }
    bool at(AnyOf words) const;
    bool atEnd() const { return next_.kind == Word::Kind::End; }
    Word take();
    bool accept(std::string_view word);
    /// If it is not there, the reading ends and fails.
    void expect(std::string_view word);
    /// A node that starts at the next word, and the same once its last word is taken.
    Node open(Form form) const;
    Node close(Node& node) const;
    Node word();

    // Statements, in parser.cpp.
    bool atQuery() const { return at({"SELECT", "VALUES", "WITH"}); }
    Node insert(Node node);
    Node change(Node node);
    void with(Node& owner);
    Node query();
    Node queryAfterWith(Node node);
    Node values();
    Node select();
    Node item();
    bool atAlias() const;
    Node from();
    Node source();
    Node names();
    void clause(Node& owner, std::string_view keyword);
    void terms(Node& owner, Form form, std::string_view keyword);
    void orderAndLimit(Node& owner);

    // Expressions, in expression_parser.cpp.
    /// It has no operator that binds more loosely than `level`.
    Node expression(int level = 0);
    int levelOfOperator() const;
    void operation(Node& node, int level);
    void predicate(Node& node);
    void list(Node& owner);
    Node operand();
    Node bracketed();
    Node name();
    Node call();
    Node cast();
    Node choice();
    Node window();

    std::string_view rest_;
    Word next_;
    const char* end_ = nullptr; ///< Of the word last taken.
    std::optional<std::string_view> unread_;
};

} // namespace fernbench::sql
