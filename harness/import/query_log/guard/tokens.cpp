#include "harness/import/query_log/guard/passes.h"

namespace fernbench::workload::guard {
namespace {

constexpr std::size_t mostConditions = 4;

bool holds(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

std::string_view versionOf(std::string_view opening) {
    return opening.substr(opening.find('!') + 1);
}

/// Every server that can be a target runs a comment for MySQL 5.5 or earlier.
bool isConditional(std::string_view opening) {
    const std::string_view version = versionOf(opening);
    return opening.starts_with("/*M") || version.size() > 5 || version >= "50600";
}

/// In a one-byte character set A0 is a space, so a keyword could follow it.
bool isOneWord(std::string_view word) {
    if (std::ranges::none_of(word, [](char c) { return (c & 0x80) != 0; })) {
        return true;
    }
    const auto parts = [](char a, char b) { return a == '\xa0' && (b & 0x80) == 0; };
    return utf8Length(word) && std::ranges::adjacent_find(word, parts) == word.end();
}

/// A zero byte ends a comment, some servers nest them, and MySQL reads quotations in a hint.
bool endsAlikeEverywhere(std::string_view comment) {
    if (comment.find('\0') != std::string_view::npos) {
        return false;
    }
    if (!comment.starts_with("/*")) {
        return true;
    }
    const std::string_view inside = comment.substr(2, comment.size() - 4);
    if (holds(comment.substr(2), "/*")) {
        return false;
    }
    if (!inside.starts_with('+')) {
        return true;
    }
    SqlLexer lexer(inside);
    SqlToken token = lexer.next();
    while (token.kind != TokenKind::End && token.kind != TokenKind::Unclosed) {
        token = lexer.next();
    }
    return token.kind == TokenKind::End && inside.find_first_of("\\#-") == std::string_view::npos;
}

/// `\"` ends a name under ANSI_QUOTES. `""` stays inside both a name and a string.
void doubleEscapedQuotes(std::string_view string, std::vector<Edit>& edits) {
    for (std::size_t at = string.find('\\'); at != std::string_view::npos;
         at = string.find('\\', at + 2)) {
        if (string[at + 1] == '"') {
            edits.push_back({string.substr(at, 1), "\""});
        }
    }
}

class TokenSurvey {
public:
    TokenSurvey(std::string_view statement, Survey& survey)
        : statement_(statement), survey_(survey) {}

    LeftOut run() {
        SqlLexer lexer(statement_);
        survey_.text = statement_;
        SqlToken token = lexer.next();
        for (; token.kind != TokenKind::End && !token.is(";"); token = lexer.next()) {
            if (!isClear(token)) {
                return LeftOut::Unclear;
            }
        }
        survey_.text = {statement_.data(), token.start()};
        while (token.is(";")) {
            token = lexer.nextBesideComments();
        }
        return token.kind == TokenKind::End ? LeftOut::No : LeftOut::Several;
    }

private:
    char after(const SqlToken& token) const {
        return token.stop() == statement_.data() + statement_.size() ? ' ' : *token.stop();
    }

    bool enterCode(const SqlToken& opening) {
        const std::size_t digits = versionOf(opening.text).size();
        // A server that knows only five digits takes a sixth for code.
        if (std::exchange(isInCode_, true) ||
            !(digits == 0 || digits == 5 || (digits == 6 && isSpace(after(opening))))) {
            return false;
        }
        isSkippable_ = isConditional(opening.text);
        if (isSkippable_ && std::ranges::count(survey_.conditions, opening.text) == 0) {
            survey_.conditions.push_back(opening.text);
        }
        return survey_.conditions.size() <= mostConditions;
    }

    bool isClear(const SqlToken& token) {
        switch (token.kind) {
        case TokenKind::Word:
        case TokenKind::Variable:
            return isOneWord(token.text);
        case TokenKind::String:
        case TokenKind::QuotedName:
            if (token.text[0] == '"') {
                doubleEscapedQuotes(token.text, survey_.edits);
            }
            // A server that skips a comment does not see its quotations.
            return !isSkippable_ || !(holds(token.text, "*/") || holds(token.text, "/*"));
        case TokenKind::Number:
            return !isWordCharacter(after(token));
        case TokenKind::Symbol:
            return holds("(),.=*+-/<>%!~^&|:?{}", token.text);
        case TokenKind::Comment:
            return !isInCode_ && endsAlikeEverywhere(token.text);
        case TokenKind::CodeOpening:
            return enterCode(token);
        case TokenKind::CodeClosing:
            isInCode_ = isSkippable_ = false;
            return true;
        default:
            return false;
        }
    }

    std::string_view statement_;
    Survey& survey_;
    bool isInCode_ = false;
    bool isSkippable_ = false;
};

} // namespace

LeftOut surveyTokens(std::string_view statement, Survey& survey) {
    return TokenSurvey(statement, survey).run();
}

void Cursor::advance() {
    before_ = token_;
    for (bool isSkipping = false;;) {
        token_ = lexer_.nextBesideComments();
        if (token_.kind == TokenKind::CodeOpening) {
            const auto found = std::ranges::find(*conditions_, token_.text);
            isSkipping = found != conditions_->end() &&
                         ((skipped_ >> (found - conditions_->begin())) & 1U) != 0;
        } else if (token_.kind == TokenKind::CodeClosing) {
            isSkipping = false;
        } else if (!isSkipping || token_.kind == TokenKind::End) {
            return;
        }
    }
}

} // namespace fernbench::workload::guard
