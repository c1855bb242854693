#include "engine/mysql/syntax/cursor.h"

#include "engine/base/text.h"

#include <utility>

namespace fernbench::mysql::syntax {
namespace {

constexpr auto longSymbols = std::to_array<std::string_view>(
    {"<=>", "<=", "<>", "<<", ">=", ">>", "!=", "&&", "||", ":=", "->>", "->"});

/// As much as MySQL cites, in whole characters.
std::string_view citedPart(std::string_view text) {
    constexpr std::size_t citedBytes = 80;
    text = text.substr(0, citedBytes);
    while (!utf8Length(text)) {
        text.remove_suffix(1);
    }
    return text;
}

} // namespace

Cursor::Cursor(std::string_view text, const SqlMode& mode)
    : text_(text), mode_(mode), scanner_(text, lexicalRulesOf(mode)),
      token_{.text = text.substr(0, 0)}, takenEnd_(text.data()) {
    advance();
}

const char* Cursor::outerPosition() const {
    return scanner_.openComment() != nullptr ? scanner_.openComment() : position();
}

void Cursor::advance() {
    takenEnd_ = position() + token_.text.size();
    token_ = scanner_.next();
    spellingLength_ = 0;
    if (kind() == TokenKind::Symbol) {
        readSymbol();
    } else if (kind() == TokenKind::Word && written().size() <= spelling_.size()) {
        for (const char c : written()) {
            spelling_[spellingLength_++] = c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
        }
    }
}

void Cursor::readSymbol() {
    const char first = written()[0];
    spelling_[spellingLength_++] = first;
    if (first == ',' || first == '(' || first == ')' || rest().empty() || isSpace(rest()[0])) {
        return;
    }
    if (first == '.') {
        const bool followsName = isAdjacent() && takenEnd_ != text_.data() &&
                                 (isWordCharacter(takenEnd_[-1]) || follows('`') || follows('"'));
        if (!followsName && isDigit(rest()[0]) && peek().kind == TokenKind::Number) {
            extendToken(1 + peek().text.size());
            token_.kind = TokenKind::Number;
            spellingLength_ = 0;
        }
        return;
    }
    const std::string_view text(position(), rest().size() + 1);
    for (const std::string_view symbol : longSymbols) {
        if (symbol[0] == first && text.starts_with(symbol)) {
            extendToken(symbol.size());
            spellingLength_ = symbol.copy(spelling_.data(), symbol.size());
            return;
        }
    }
}

void Cursor::extendToken(std::size_t length) {
    token_.text = {position(), length};
    while (rest().data() < position() + length) {
        scanner_.next();
    }
}

bool Cursor::nextIs(std::string_view word) const {
    return equalIgnoringCase(peek().text, word);
}

bool Cursor::accept(std::string_view first, std::string_view second) {
    if (!at(first) || !nextIs(second)) {
        return false;
    }
    advance();
    advance();
    return true;
}

void Cursor::expect(std::string_view word) {
    if (!accept(word)) {
        reject();
    }
}

void Cursor::expectAny(Spellings words) {
    if (!acceptAny(words)) {
        reject();
    }
}

bool Cursor::atName() const {
    return kind() == TokenKind::QuotedName ||
           (kind() == TokenKind::Word && !isReserved(spelling()));
}

std::string Cursor::name() {
    if (!atName()) {
        reject();
    }
    return takeText();
}

std::string Cursor::anyName() {
    if (kind() != TokenKind::Word && kind() != TokenKind::QuotedName) {
        reject();
    }
    return takeText();
}

std::string Cursor::nameOrString() {
    return kind() == TokenKind::String ? takeText() : name();
}

std::string Cursor::string() {
    if (kind() != TokenKind::String) {
        reject();
    }
    return takeText();
}

std::string Cursor::takeText() {
    if (hasFailed()) {
        return {};
    }
    std::string text = kind() == TokenKind::Word ? std::string(written()) : unquoted();
    if (!utf8Length(text)) {
        fail(refuse(Errno::InvalidString, "Invalid utf8mb4 character string: '{}...'",
                    citedPart(text)));
    }
    advance();
    return text;
}

std::uint64_t Cursor::wholeNumber() {
    const auto number = numberIn<std::uint64_t>(written());
    if (!number) {
        reject();
    }
    advance();
    return number.value_or(0);
}

void Cursor::reject() {
    if (hasFailed()) {
        return;
    }
    const std::string_view before(text_.data(), position());
    fail(refuse(Errno::Syntax,
                "You have an error in your SQL syntax; check the manual that corresponds to your "
                "MySQL server version for the right syntax to use near '{}' at line {}",
                citedPart(text_.substr(before.size())), std::ranges::count(before, '\n') + 1));
}

void Cursor::lackIfAt(std::string_view word, std::string_view construct) {
    if (at(word)) {
        lack(construct);
    }
}

void Cursor::fail(Failure failure) {
    if (hasFailed()) {
        return;
    }
    error_ = std::move(failure.value());
    scanner_ = schema::Scanner(text_.substr(text_.size()), {});
    advance();
}

std::uint32_t Cursor::parameter() {
    advance();
    if (parameterCount_ == parameterLimit) {
        fail(refuse(Errno::TooManyPlaceholders,
                    "Prepared statement contains too many placeholders: the limit is {}",
                    parameterLimit));
    }
    return static_cast<std::uint32_t>(parameterCount_++);
}

void Cursor::countNodes(std::size_t count) {
    nodeCount_ += count;
    if (nodeCount_ > nodeLimit) {
        fail(unsupported("a statement with more than {} operands, operators and names", nodeLimit));
    }
}

void Cursor::sink(int levels) {
    countNodes(1);
    deepest_ += levels;
    if (deepest_ > nestingLimit) {
        fail(refuse(Errno::NestedTooDeeply,
                    "Too high level of nesting: the limit is {} levels of expressions, "
                    "queries and joins",
                    nestingLimit));
    }
}

Level::Level(Cursor& cursor)
    : cursor_(cursor), outerDeepest_(std::exchange(cursor.deepest_, cursor.depth_++)) {
    cursor.sink();
}

Level::~Level() {
    --cursor_.depth_;
    cursor_.deepest_ = std::max(cursor_.deepest_, outerDeepest_);
}

} // namespace fernbench::mysql::syntax
