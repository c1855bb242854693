#include "harness/import/query_log/sql_lexer.h"

#include "engine/schema/scanner.h"

#include <utility>

namespace fernbench::workload {
namespace {

template <typename Belongs>
std::size_t endOfRun(std::string_view text, std::size_t from, Belongs belongs) {
    while (from < text.size() && belongs(text[from])) {
        ++from;
    }
    return from;
}

constexpr auto digitOfNumber = [](char c) { return isDigit(c); };
constexpr auto partOfWord = [](char c) { return isWordCharacter(c); };

bool isHexOrBits(std::string_view word) {
    if (word.size() < 3 || word[0] != '0') {
        return false;
    }
    const char base = lowerLetter(word[1]);
    const std::string_view digits = base == 'x' ? "0123456789abcdefABCDEF" : "01";
    return (base == 'x' || base == 'b') &&
           word.find_first_not_of(digits, 2) == std::string_view::npos;
}

} // namespace

std::string SqlToken::unquoted() const {
    constexpr int anyServer = 80000;
    return isQuoted() ? schema::Scanner({}, {.serverVersion = anyServer}).unquoted(text)
                      : std::string(text);
}

SqlToken SqlLexer::next() {
    using enum SqlToken::Kind;
    at_ = endOfRun(text_, at_, [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
    if (at_ == text_.size()) {
        return take(std::exchange(isInCode_, false) ? Unclosed : End, at_);
    }
    const char first = text_[at_];
    if (isWordCharacter(first)) {
        return takeWordOrNumber();
    }
    const char second = peek(at_ + 1);
    switch (first) {
    case '\'':
    case '"':
    case '`':
        return takeQuotation();
    case '@':
        return take(Variable, endOfRun(text_, at_ + (second == '@' ? 2 : 1),
                                       [](char c) { return isWordCharacter(c) || c == '.'; }));
    case '#':
        return takeLineComment();
    case '-':
        if (const auto third = static_cast<unsigned char>(peek(at_ + 2));
            second == '-' && (third <= ' ' || third == 0x7f)) {
            return takeLineComment();
        }
        break;
    case '/':
        if (second == '*') {
            return takeBlockComment();
        }
        break;
    case '*':
        if (second == '/' && std::exchange(isInCode_, false)) {
            return take(CodeClosing, at_ + 2);
        }
        break;
    case '.':
        if (const char before = at_ > 0 ? text_[at_ - 1] : ' ';
            isDigit(second) && !isWordCharacter(before) && before != '`') {
            return take(Number, numberEnd());
        }
        break;
    default:
        break;
    }
    return take(Symbol, at_ + 1);
}

SqlToken SqlLexer::nextBesideComments() {
    SqlToken token = next();
    while (token.kind == SqlToken::Kind::Comment) {
        token = next();
    }
    return token;
}

SqlToken SqlLexer::take(SqlToken::Kind kind, std::size_t end) {
    const std::size_t start = std::exchange(at_, end);
    return {kind, {text_.data() + start, end - start}};
}

std::size_t SqlLexer::numberEnd() const {
    std::size_t end = endOfRun(text_, at_, digitOfNumber);
    if (peek(end) == '.') {
        end = endOfRun(text_, end + 1, digitOfNumber);
    }
    if (lowerLetter(peek(end)) == 'e') {
        const std::size_t digits = end + (peek(end + 1) == '-' || peek(end + 1) == '+' ? 2 : 1);
        end = isDigit(peek(digits)) ? endOfRun(text_, digits, digitOfNumber) : end;
    }
    return end;
}

// A name may start with digits: `1st` is one, but `1e5th` is a number and a name.
SqlToken SqlLexer::takeWordOrNumber() {
    const std::size_t word = endOfRun(text_, at_, partOfWord);
    if (!isDigit(text_[at_]) || (at_ > 0 && text_[at_ - 1] == '.')) {
        return take(SqlToken::Kind::Word, word);
    }
    const std::size_t number = numberEnd();
    if (number >= word || number > endOfRun(text_, at_, digitOfNumber)) {
        return take(SqlToken::Kind::Number, number);
    }
    const bool isNumber = isHexOrBits(text_.substr(at_, word - at_));
    return take(isNumber ? SqlToken::Kind::Number : SqlToken::Kind::Word, word);
}

SqlToken SqlLexer::takeQuotation() {
    const char quote = text_[at_];
    for (std::size_t end = text_.find(quote, at_ + 1); end != std::string_view::npos;
         end = text_.find(quote, end + 1)) {
        if (quote != '`' && (end - text_.find_last_not_of('\\', end - 1)) % 2 == 0) {
            continue;
        }
        if (peek(end + 1) != quote) {
            return take(quote == '`' ? SqlToken::Kind::QuotedName : SqlToken::Kind::String,
                        end + 1);
        }
        ++end;
    }
    return take(SqlToken::Kind::Unclosed, text_.size());
}

SqlToken SqlLexer::takeBlockComment() {
    const std::size_t mark = at_ + (peek(at_ + 2) == 'M' ? 3 : 2);
    // No server has this version. mariadb-dump uses it to speak to its own client.
    if (peek(mark) == '!' && !text_.substr(mark).starts_with("!999999\\-")) {
        isInCode_ = true;
        return take(SqlToken::Kind::CodeOpening, endOfRun(text_, mark + 1, digitOfNumber));
    }
    const std::size_t close = text_.find("*/", at_ + 2);
    return close == std::string_view::npos ? take(SqlToken::Kind::Unclosed, text_.size())
                                           : take(SqlToken::Kind::Comment, close + 2);
}

SqlToken SqlLexer::takeLineComment() {
    return take(SqlToken::Kind::Comment, std::min(text_.find('\n', at_), text_.size()));
}

} // namespace fernbench::workload
