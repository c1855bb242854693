#include "engine/schema/tokens.h"

#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::schema {
namespace {

using Kind = Token::Kind;

Token tokenOf(const Lexeme& lexeme, const Scanner& scanner, int line) {
    switch (lexeme.kind) {
    case Lexeme::Kind::Word:
        return {Kind::Word, std::string(lexeme.text), line};
    case Lexeme::Kind::Number:
        return {Kind::Number, std::string(lexeme.text), line};
    case Lexeme::Kind::QuotedName:
        return {Kind::QuotedName, scanner.unquoted(lexeme.text), line};
    case Lexeme::Kind::String:
        return {Kind::String, scanner.unquoted(lexeme.text), line};
    default:
        return {Kind::Symbol, std::string(lexeme.text), line};
    }
}

std::string bodyOfVersioned(std::string_view comment) {
    const std::size_t body = comment.find_first_not_of("0123456789", comment.find('!') + 1);
    return std::string(trimmed(comment.substr(body, comment.size() - 2 - body)));
}

} // namespace

Result<Tokens> Tokens::read(std::string_view text, int firstLine) {
    return readAs(text, {}, firstLine);
}

Result<Tokens> Tokens::readAs(std::string_view text, const LexicalRules& rules, int firstLine) {
    Tokens tokens;
    Scanner scanner(text, rules);
    int line = firstLine;
    for (const char* counted = text.data();;) {
        const Lexeme lexeme = scanner.next();
        line += static_cast<int>(std::count(counted, lexeme.text.data(), '\n'));
        counted = lexeme.text.data();
        if (lexeme.kind == Lexeme::Kind::End) {
            break;
        }
        if (lexeme.kind == Lexeme::Kind::Unclosed) {
            return invalid(ErrorKind::Syntax, "line {}: the {} that starts here is never closed",
                           line,
                           lexeme.text.empty() || lexeme.text[0] == '/' ? "comment" : "quotation");
        }
        if (lexeme.kind == Lexeme::Kind::VersionedComment) {
            tokens.versionedComments_.push_back(
                {.text = bodyOfVersioned(lexeme.text), .line = line});
        } else {
            tokens.tokens_.push_back(tokenOf(lexeme, scanner, line));
        }
    }
    tokens.tokens_.push_back({.line = tokens.tokens_.empty() ? line : tokens.tokens_.back().line});
    return tokens;
}

const Token& Tokens::take() {
    return tokens_[atEnd() ? position_ : position_++];
}

bool Tokens::at(std::string_view word, std::size_t ahead) const {
    const Token& token = tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
    return (token.kind == Kind::Word || token.kind == Kind::Symbol) &&
           equalIgnoringCase(token.text, word);
}

bool Tokens::accept(std::string_view word) {
    const bool found = at(word);
    position_ += found ? 1 : 0;
    return found;
}

Status Tokens::expect(std::string_view word) {
    if (!accept(word)) {
        return unexpected(fmt::format("'{}'", word));
    }
    return {};
}

Result<std::string> Tokens::name(std::string_view what) {
    if (peek().kind != Kind::Word && peek().kind != Kind::QuotedName) {
        return unexpected(what);
    }
    return take().text;
}

Failure Tokens::unexpected(std::string_view what) {
    if (atEnd()) {
        return invalid(ErrorKind::Syntax, "expected {}, but the text ends", what);
    }
    return invalid(ErrorKind::Syntax, "expected {}, but found '{}'", what, excerpt(take().text));
}

} // namespace fernbench::schema
