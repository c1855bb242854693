// Steps through a statement's tokens, and keeps its limits and its first error.
//
// After an error the text seems to be at its end. So the grammar's functions return plain values,
// and each of their loops stops by itself.
#pragma once

#include "engine/mysql/syntax/parser.h"
#include "engine/mysql/values/errors.h"

#include <algorithm>
#include <array>

namespace fernbench::mysql::syntax {

using TokenKind = schema::Lexeme::Kind;
using Spellings = std::initializer_list<std::string_view>;

struct WindowScope;

class Cursor {
public:
    Cursor(std::string_view text, const SqlMode& mode);

    const SqlMode& mode() const { return mode_; }

    TokenKind kind() const { return token_.kind; }
    /// The token as it is written.
    std::string_view written() const { return token_.text; }
    /// A word in lower case, or a symbol such as `<=`. Empty for other tokens, and for a word that
    /// is too long to be a keyword. Valid until the next step.
    std::string_view spelling() const { return {spelling_.data(), spellingLength_}; }
    /// What a String or a QuotedName stands for.
    std::string unquoted() const { return scanner_.unquoted(token_.text); }
    /// The text after the token.
    std::string_view rest() const { return scanner_.rest(); }
    const char* position() const { return token_.text.data(); }
    /// Or that of the versioned comment that the token stands in.
    const char* outerPosition() const;
    /// The text from there to the end of the token last taken.
    std::string_view since(const char* start) const { return {start, std::max(start, takenEnd_)}; }
    /// Whether nothing parts it from the token last taken.
    bool isAdjacent() const { return position() == takenEnd_; }
    bool follows(char symbol) const { return takenEnd_ != text_.data() && takenEnd_[-1] == symbol; }

    void advance();
    /// The token after this one. A symbol is given by its first character.
    schema::Lexeme peek() const { return ahead().next(); }
    /// For looking further ahead.
    schema::Scanner ahead() const { return scanner_; }
    bool nextIs(std::string_view word) const;

    bool at(std::string_view word) const { return spelling() == word; }
    bool atAny(Spellings words) const {
        return std::ranges::find(words, spelling()) != words.end();
    }
    bool atEnd() const { return kind() == TokenKind::End || at(";"); }
    bool accept(std::string_view word) { return at(word) && (advance(), true); }
    bool acceptAny(Spellings words) { return atAny(words) && (advance(), true); }
    /// Both, or neither.
    bool accept(std::string_view first, std::string_view second);
    void expect(std::string_view word);
    void expectAny(Spellings words);

    /// A quoted name, or a word that is not reserved.
    bool atName() const;
    std::string name();
    /// Any word will do, as after a dot.
    std::string anyName();
    std::string nameOrString();
    std::string string();
    /// Plain digits.
    std::uint64_t wholeNumber();

    /// Error 1064, near this token.
    void reject();
    /// Error 1235.
    void lack(std::string_view construct) { fail(unsupported("{}", construct)); }
    /// Error 1235 if the token is that word.
    void lackIfAt(std::string_view word, std::string_view construct);
    void fail(Failure failure);
    bool hasFailed() const { return error_.has_value(); }
    Failure failure() { return Failure(std::move(*error_)); }

    /// Takes a `?`, and gives its position.
    std::uint32_t parameter();
    std::size_t parameterCount() const { return parameterCount_; }
    /// All that was read within the innermost Level gets new nodes above it, as `a + b` does at a
    /// further `+`.
    void sink(int levels = 1);
    void countNodes(std::size_t count);
    std::size_t nodeCount() const { return nodeCount_; }

    /// Of the SELECT that is being read, or null.
    WindowScope* windows = nullptr;

private:
    friend class Level;

    void readSymbol();
    void extendToken(std::size_t length);
    std::string takeText();

    std::string_view text_;
    SqlMode mode_;
    schema::Scanner scanner_;
    schema::Lexeme token_;
    const char* takenEnd_;
    std::array<char, 32> spelling_{};
    std::size_t spellingLength_ = 0;

    std::optional<Error> error_;
    std::size_t parameterCount_ = 0;
    std::size_t nodeCount_ = 0;
    int depth_ = 0;
    int deepest_ = 0; ///< Of the nodes that were read within the innermost Level.
};

/// While it lives, a node one level further down the tree is being read.
class Level {
public:
    explicit Level(Cursor& cursor);
    ~Level();
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

    /// Of what was read so far.
    int height() const { return cursor_.deepest_ - cursor_.depth_ + 1; }

private:
    Cursor& cursor_;
    int outerDeepest_;
};

/// In MySQL and in MariaDB alike. The word is in lower case.
bool isReserved(std::string_view word);

} // namespace fernbench::mysql::syntax
