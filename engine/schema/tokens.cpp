#include "engine/schema/tokens.h"

#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::schema {
namespace {

using Kind = Token::Kind;
constexpr std::size_t unclosed = std::string_view::npos;

std::size_t spanOf(std::string_view text, std::size_t from, bool (*belongs)(char)) {
    while (from < text.size() && belongs(text[from])) {
        ++from;
    }
    return from;
}

std::size_t numberLength(std::string_view text) {
    std::size_t end = spanOf(text, 0, isDigit);
    if (text.substr(end).starts_with('.')) {
        end = spanOf(text, end + 1, isDigit);
    }
    if (end + 1 < text.size() && (text[end] == 'e' || text[end] == 'E')) {
        const std::size_t digits = end + (text[end + 1] == '-' || text[end + 1] == '+' ? 2 : 1);
        const std::size_t after = spanOf(text, digits, isDigit);
        end = after > digits ? after : end;
    }
    return end;
}

std::size_t readQuoted(std::string_view text, std::string& out) {
    const char quote = text[0];
    for (std::size_t i = 1; i < text.size(); ++i) {
        if (text[i] == '\\' && quote != '`' && i + 1 < text.size()) {
            const std::size_t known = std::string_view("0nrtbZ").find(text[++i]);
            out.push_back(known != std::string_view::npos ? "\0\n\r\t\b\x1a"[known] : text[i]);
        } else if (text[i] != quote) {
            out.push_back(text[i]);
        } else if (i + 1 < text.size() && text[i + 1] == quote) {
            out.push_back(text[++i]);
        } else {
            return i + 1;
        }
    }
    return unclosed;
}

/// Text that was copied from a web page has these for its spaces.
constexpr std::string_view noBreakSpace = "\u00a0";

/// Returns the length read. The token stays `End` for space and comments.
std::size_t readToken(std::string_view text, Token& token) {
    const char first = text[0];
    if (isSpace(first)) {
        return 1;
    }
    if (text.starts_with(noBreakSpace)) {
        return noBreakSpace.size();
    }
    if (first == '#' || (text.starts_with("--") && (text.size() == 2 || isSpace(text[2])))) {
        return std::min(text.find('\n'), text.size());
    }
    if (text.starts_with("/*")) {
        const std::size_t close = text.find("*/", 2);
        return close == std::string_view::npos ? unclosed : close + 2;
    }
    if (first == '`' || first == '\'' || first == '"') {
        token.kind = first == '`' ? Kind::QuotedName : Kind::String;
        return readQuoted(text, token.text);
    }
    std::size_t word = spanOf(text, 0, isWordCharacter);
    word = std::min(word, text.substr(0, word).find(noBreakSpace));
    const std::size_t number = isDigit(first) ? numberLength(text) : 0;
    token.kind = word > number ? Kind::Word : (number > 0 ? Kind::Number : Kind::Symbol);
    token.text = text.substr(0, std::max({word, number, std::size_t{1}}));
    return token.text.size();
}

} // namespace

Result<Tokens> Tokens::read(std::string_view text, int firstLine) {
    Tokens tokens;
    int line = firstLine;
    while (!text.empty()) {
        Token token{.line = line};
        const std::size_t length = readToken(text, token);
        if (length == unclosed) {
            return invalid(ErrorKind::Syntax, "line {}: the {} that starts here is never closed",
                           line, text[0] == '/' ? "comment" : "quotation");
        }
        if (token.kind != Kind::End) {
            tokens.tokens_.push_back(std::move(token));
        } else if (text.starts_with("/*!") || text.starts_with("/*M!")) {
            const std::size_t body = spanOf(text, text.find('!') + 1, isDigit);
            token.text = trimmed(text.substr(body, length - 2 - body));
            tokens.versionedComments_.push_back(std::move(token));
        }
        line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
        text.remove_prefix(length);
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
