// Splits text into the words, numbers and strings of MySQL's dialect, and steps through them.
#pragma once

#include "engine/base/result.h"
#include "engine/schema/scanner.h"

#include <vector>

namespace fernbench::schema {

struct Token {
    enum class Kind { Word, QuotedName, Number, String, Symbol, End };

    Kind kind = Kind::End;
    std::string text; ///< Without quotes and escapes.
    int line = 1;
};

class Tokens {
public:
    /// Comments are dropped. An error starts with "line N: ", counted from `firstLine`.
    static Result<Tokens> read(std::string_view text, int firstLine = 1);
    /// Likewise, under a session's rules.
    static Result<Tokens> readAs(std::string_view text, const LexicalRules& rules,
                                 int firstLine = 1);

    const Token& peek() const { return tokens_[position_]; }
    bool atEnd() const { return peek().kind == Token::Kind::End; }
    const Token& take();
    /// The line of the token last taken.
    int line() const { return tokens_[position_ == 0 ? 0 : position_ - 1].line; }

    /// Whether the next token is this keyword or symbol, in any case.
    bool at(std::string_view word, std::size_t ahead = 0) const;
    bool accept(std::string_view word);
    Status expect(std::string_view word);
    Result<std::string> name(std::string_view what);

    /// Takes the next token, and says that `what` should have stood there.
    Failure unexpected(std::string_view what);

    /// The comments that start with `/*!`, which MySQL runs; each without its version number.
    const std::vector<Token>& versionedComments() const { return versionedComments_; }

private:
    std::vector<Token> tokens_;
    std::vector<Token> versionedComments_;
    std::size_t position_ = 0;
};

} // namespace fernbench::schema
