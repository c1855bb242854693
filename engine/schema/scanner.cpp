#include "engine/schema/scanner.h"

#include "engine/base/text.h"

#include <algorithm>

namespace fernbench::schema {
namespace {

/// Text that was copied from a web page has these for its spaces.
constexpr std::string_view noBreakSpace = "\u00a0";

template <bool (*Belongs)(char)>
std::size_t spanOf(std::string_view text, std::size_t from) {
    while (from < text.size() && Belongs(text[from])) {
        ++from;
    }
    return from;
}

/// The end of a number whose first digits end at `end`.
std::size_t numberEnd(std::string_view text, std::size_t end) {
    if (end < text.size() && text[end] == '.') {
        end = spanOf<isDigit>(text, end + 1);
    }
    if (end + 1 < text.size() && (text[end] == 'e' || text[end] == 'E')) {
        const std::size_t digits = end + (text[end + 1] == '-' || text[end + 1] == '+' ? 2 : 1);
        const std::size_t after = spanOf<isDigit>(text, digits);
        end = after > digits ? after : end;
    }
    return end;
}

bool startsLineComment(std::string_view text) {
    return text[0] == '#' || (text.starts_with("--") && (text.size() == 2 || isSpace(text[2])));
}

} // namespace

Lexeme Scanner::next() {
    using enum Lexeme::Kind;
    while (!rest_.empty()) {
        const char first = rest_[0];
        if (isWordCharacter(first)) {
            if (rules_.serverVersion != 0 || !rest_.starts_with(noBreakSpace)) {
                return takeWordOrNumber();
            }
            rest_.remove_prefix(noBreakSpace.size());
        } else if (isSpace(first)) {
            rest_.remove_prefix(1);
        } else if (first == '\'' || first == '`' || first == '"') {
            return takeQuotation();
        } else if (startsLineComment(rest_)) {
            rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
        } else if (openComment_ != nullptr && rest_.starts_with("*/")) {
            openComment_ = nullptr;
            rest_.remove_prefix(2);
        } else if (first != '/' || !rest_.starts_with("/*")) {
            return take(Symbol, 1);
        } else if (!enterComment()) {
            const std::size_t close = rest_.find("*/", 2);
            if (close == std::string_view::npos) {
                return take(Unclosed, rest_.size());
            }
            if (rules_.serverVersion == 0 &&
                (rest_.starts_with("/*!") || rest_.starts_with("/*M!"))) {
                return take(VersionedComment, close + 2);
            }
            rest_.remove_prefix(close + 2);
        }
    }
    return {openComment_ != nullptr ? Unclosed : End, rest_};
}

Lexeme Scanner::take(Lexeme::Kind kind, std::size_t length) {
    const Lexeme lexeme{kind, {rest_.data(), length}};
    rest_.remove_prefix(length);
    return lexeme;
}

Lexeme Scanner::takeWordOrNumber() {
    const std::size_t digits = spanOf<isDigit>(rest_, 0);
    std::size_t word = spanOf<isWordCharacter>(rest_, digits);
    if (rules_.serverVersion == 0) {
        word = std::min(word, rest_.substr(0, word).find(noBreakSpace));
    }
    const std::size_t number = digits > 0 ? numberEnd(rest_, digits) : 0;
    return word > number ? take(Lexeme::Kind::Word, word) : take(Lexeme::Kind::Number, number);
}

Lexeme Scanner::takeQuotation() {
    const char quote = rest_[0];
    const bool isName = quote == '`' || (quote == '"' && rules_.ansiQuotes);
    for (std::size_t at = rest_.find(quote, 1); at != std::string_view::npos;
         at = rest_.find(quote, at + 1)) {
        if (hasEscapes(quote) && (at - rest_.find_last_not_of('\\', at - 1)) % 2 == 0) {
            continue;
        }
        if (at + 1 == rest_.size() || rest_[at + 1] != quote) {
            return take(isName ? Lexeme::Kind::QuotedName : Lexeme::Kind::String, at + 1);
        }
        ++at;
    }
    return take(Lexeme::Kind::Unclosed, rest_.size());
}

/// MySQL's versions have five digits, and MariaDB's have six.
bool Scanner::enterComment() {
    constexpr std::size_t opening = 3;
    constexpr std::size_t versionDigits = 5;
    if (rules_.serverVersion == 0 || !rest_.starts_with("/*!")) {
        return false;
    }
    const std::size_t digits = spanOf<isDigit>(rest_, opening) - opening;
    if (digits > versionDigits ||
        (digits == versionDigits &&
         numberIn<int>(rest_.substr(opening, digits)) > rules_.serverVersion)) {
        return false;
    }
    openComment_ = rest_.data();
    rest_.remove_prefix(opening + (digits == versionDigits ? digits : 0));
    return true;
}

bool Scanner::hasEscapes(char quote) const {
    return !rules_.noBackslashEscapes && (quote == '\'' || (quote == '"' && !rules_.ansiQuotes));
}

std::string Scanner::unquoted(std::string_view quotation) const {
    const char quote = quotation[0];
    const char escape = hasEscapes(quote) ? '\\' : quote;
    std::string text(quotation.substr(1, quotation.size() - 2));
    std::size_t length = std::min({text.find(quote), text.find(escape), text.size()});
    for (std::size_t at = length; at < text.size(); ++at) {
        char character = text[at];
        if (character == quote) {
            ++at;
        } else if (character == escape) {
            character = text[++at];
            if (const std::size_t known = std::string_view("0nrtbZ").find(character);
                known != std::string_view::npos) {
                character = "\0\n\r\t\b\x1a"[known];
            } else if (rules_.serverVersion != 0 && (character == '%' || character == '_')) {
                text[length++] = escape;
            }
        }
        text[length++] = character;
    }
    text.resize(length);
    return text;
}

} // namespace fernbench::schema
