// Cuts any bytes into MySQL's tokens without copying them. Unlike the engine's scanner it stands
// for no one server: it gives out every comment, and enters each that some server would run.
#pragma once

#include "engine/base/text.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>

namespace fernbench::workload {

constexpr char lowerLetter(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

struct SqlToken {
    enum class Kind : std::uint8_t {
        Word,
        QuotedName, ///< In backticks.
        String,     ///< In single or double quotes.
        Number,     ///< Without a sign. `0x` and `0b` are numbers too.
        Variable,   ///< `@name` or `@@scope.name`; only `@` if the name is quoted.
        Symbol,     ///< One character.
        Comment,
        CodeOpening, ///< `/*!` or `/*M!`, with the digits after it.
        CodeClosing,
        Unclosed, ///< A comment or a quotation, with all the rest of the text.
        End,
    };

    Kind kind = Kind::End;
    std::string_view text;

    /// Whether it is this word or symbol, which is given in lower case.
    bool is(std::string_view word) const {
        return text.size() == word.size() && std::ranges::equal(text, word, {}, lowerLetter);
    }
    bool isAny(std::initializer_list<std::string_view> words) const {
        return std::ranges::any_of(words, [this](std::string_view word) { return is(word); });
    }
    bool isQuoted() const { return kind == Kind::QuotedName || kind == Kind::String; }
    /// Double quotes make a name under ANSI_QUOTES.
    bool mayBeName() const { return kind == Kind::Word || (isQuoted() && text[0] != '\''); }
    /// Without its outer quotes, if it has any.
    std::string_view inner() const { return isQuoted() ? text.substr(1, text.size() - 2) : text; }
    /// What it stands for, without quotes and escapes.
    std::string unquoted() const;

    const char* start() const { return text.data(); }
    const char* stop() const { return text.data() + text.size(); }
};

/// It is cheap to copy, which is the way to look ahead.
class SqlLexer {
public:
    explicit SqlLexer(std::string_view text) : text_(text) {}

    SqlToken next();
    SqlToken nextBesideComments();

private:
    SqlToken take(SqlToken::Kind kind, std::size_t end);
    SqlToken takeWordOrNumber();
    SqlToken takeQuotation();
    SqlToken takeBlockComment();
    SqlToken takeLineComment();
    char peek(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
    std::size_t numberEnd() const;

    std::string_view text_;
    std::size_t at_ = 0;
    bool isInCode_ = false;
};

} // namespace fernbench::workload
