#include "harness/import/query_log/fingerprint.h"

#include "engine/base/bytes.h"
#include "harness/import/query_log/log_commands.h"
#include "harness/import/query_log/sql_lexer.h"

#include <fmt/core.h>

namespace fernbench::workload {
namespace {

/// Writes lower case, single spaces, and `?` for numbers. pt-query-digest takes for a number each
/// run that starts with a digit or a sign, also inside a name, and so must this to group alike.
class FingerprintWriter {
public:
    explicit FingerprintWriter(std::string& out) : out_(out) {}

    void space() {
        if (!out_.empty() && out_.back() != ' ') {
            out_.push_back(' ');
        }
        last_ = ' ';
        isInNumber_ = false;
    }

    void literal() {
        if (last_ == 'x' || last_ == 'b' || last_ == '.') {
            out_.pop_back();
        }
        out_.push_back('?');
        last_ = '?';
        isInNumber_ = false;
    }

    void text(std::string_view characters) {
        for (const char c : characters) {
            if (isDigit(c) || c == '+' || c == '-') {
                if (!isInNumber_) {
                    literal();
                }
                isInNumber_ = true;
            } else if (static_cast<unsigned char>(c) <= ' ') {
                space();
            } else if (!isInNumber_ || !((c >= 'a' && c <= 'f') || c == 'x' || c == '.')) {
                out_.push_back(lowerLetter(c));
                last_ = c;
                isInNumber_ = false;
            }
        }
    }

    void token(const SqlToken& given) {
        if (given.kind == SqlToken::Kind::Number) {
            text("0");
        } else if (given.kind == SqlToken::Kind::String || given.kind == SqlToken::Kind::Unclosed ||
                   given.isAny({"null", "true", "false"})) {
            literal();
        } else {
            text(given.text);
        }
    }

private:
    std::string& out_;
    char last_ = ' ';
    bool isInNumber_ = false;
};

/// Under NO_BACKSLASH_ESCAPES a string ends at `\'`. Read with escapes, the strings after it are
/// inside out, and that shows in these tokens.
bool showsMisreadQuotes(const SqlToken& token) {
    return token.kind == SqlToken::Kind::Unclosed || token.is("\\") ||
           (token.kind == SqlToken::Kind::Comment && !token.text.starts_with("/*") &&
            token.text.find_first_of("'\"") != std::string_view::npos);
}

bool hasEscapedQuote(const SqlToken& token) {
    return token.kind == SqlToken::Kind::String &&
           token.inner().find(token.text[0] == '"' ? "\\\"" : "\\'") != std::string_view::npos;
}

/// In `'O'Brien'` the string seems to end early, and what is glued to it is part of the literal.
bool continuesString(const SqlToken& before, const SqlToken& token) {
    return before.kind == SqlToken::Kind::String && token.start() == before.stop() &&
           (token.kind == SqlToken::Kind::Word || token.kind == SqlToken::Kind::Number) &&
           !token.isAny({"and",   "or",        "xor",       "not",   "is",     "in",     "like",
                         "rlike", "regexp",    "between",   "div",   "mod",    "escape", "collate",
                         "as",    "from",      "where",     "when",  "then",   "else",   "end",
                         "order", "group",     "having",    "limit", "offset", "asc",    "desc",
                         "union", "except",    "intersect", "on",    "using",  "join",   "inner",
                         "left",  "right",     "cross",     "set",   "into",   "for",    "lock",
                         "with",  "separator", "returning"});
}

/// At a `,`: whether a further row follows.
bool startsFurtherRow(const SqlToken& before, const SqlToken& token, SqlLexer ahead) {
    return token.is(",") && before.is(")") && ahead.nextBesideComments().is("(");
}

/// An INSERT is written only to the end of its first row.
void writeTokens(std::string_view statement, bool isInsert, std::string& out) {
    FingerprintWriter writer(out);
    SqlLexer lexer(statement);
    SqlToken before;
    std::size_t certain = std::string::npos; // The length up to the first string with `\'`.
    bool isInRows = false;
    bool isMuted = false;
    bool isInRemark = false; // A versioned comment that no server runs.
    for (SqlToken token = lexer.next(); token.kind != SqlToken::Kind::End; token = lexer.next()) {
        if (certain != std::string::npos && showsMisreadQuotes(token)) {
            out.resize(certain);
            return;
        }
        if (continuesString(before, token)) {
            out.resize(std::min(certain, out.size()));
            return;
        }
        isInRemark = isInRemark ||
                     (token.kind == SqlToken::Kind::CodeOpening && token.text.ends_with("99999"));
        isMuted = isMuted || (isInRows && startsFurtherRow(before, token, lexer));
        if (isMuted || isInRemark || token.kind == SqlToken::Kind::Comment) {
            isInRemark = isInRemark && token.kind != SqlToken::Kind::CodeClosing;
            continue;
        }
        if (token.start() != before.stop()) {
            writer.space();
        }
        writer.token(token);
        if (certain == std::string::npos && hasEscapedQuote(token)) {
            certain = out.size();
        }
        isInRows = isInRows || (isInsert && token.is("values"));
        before = token;
    }
}

/// The length of the lists of literals that the text starts with: " (?, ?), (?, ?)".
std::size_t literalListsAt(std::string_view text) {
    for (std::size_t length = 0;;) {
        const std::size_t open = text.find_first_not_of(" ,", length);
        if (open == std::string_view::npos || text[open] != '(') {
            return length;
        }
        const std::size_t close = text.find_first_not_of(" ,?", open + 1);
        if (close == std::string_view::npos || text[close] != ')') {
            return length;
        }
        length = close + 1;
    }
}

/// Shortens lists and limits, and drops `asc`.
void shortenClauses(std::string& out) {
    static thread_local std::string whole;
    whole.swap(out);
    out.clear();
    bool isOrdered = false;
    for (std::string_view rest = whole; !rest.empty();) {
        const auto length = static_cast<std::size_t>(
            std::ranges::find_if_not(rest, [](char c) { return isWordCharacter(c); }) -
            rest.begin());
        if (length == 0) {
            out.push_back(rest[0]);
            rest.remove_prefix(1);
            continue;
        }
        const std::string_view word = rest.substr(0, length);
        rest.remove_prefix(length);
        if (isOrdered && word == "asc" && out.ends_with(' ')) {
            out.pop_back();
            continue;
        }
        out += word;
        if (word == "in" || word == "values" || word == "value") {
            const std::size_t lists = literalListsAt(rest);
            out += lists > 0 ? "(?+)" : "";
            rest.remove_prefix(lists);
        } else if (word == "limit") {
            for (const std::string_view pair : {" ?,?", " ?, ?", " ? offset ?"}) {
                if (rest.starts_with(pair)) {
                    out += " ?";
                    rest.remove_prefix(pair.size());
                }
            }
        }
        isOrdered = isOrdered || (word == "order" && rest.starts_with(" by "));
    }
}

/// The length of " union " or " union all " at the text's start, or 0.
std::size_t unionAt(std::string_view text) {
    for (const std::string_view joint : {" union all ", " union "}) {
        if (text.starts_with(joint)) {
            return joint.size();
        }
    }
    return 0;
}

/// The SELECT that `before` ends with and `after` starts with, or nothing.
std::string_view repeatedSelect(std::string_view before, std::string_view after) {
    constexpr int mostTries = 8; // Keeps the time linear.
    std::size_t start = before.find("select ");
    for (int tries = 0; tries < mostTries && start != std::string_view::npos; ++tries) {
        if (after.starts_with(before.substr(start))) {
            return before.substr(start);
        }
        start = before.find("select ", start + 1);
    }
    return {};
}

void shortenUnions(std::string& out) {
    if (out.find(" union ") == std::string::npos) {
        return;
    }
    const std::string whole = std::move(out);
    out.clear();
    std::string_view rest = whole;
    for (std::size_t at = 0; (at = rest.find(" union ")) != std::string_view::npos;) {
        const std::string_view before = rest.substr(0, at);
        out += before;
        rest.remove_prefix(at);
        std::string_view joint = rest.substr(0, unionAt(rest));
        const std::string_view select = repeatedSelect(before, rest.substr(joint.size()));
        if (select.empty()) {
            out += joint;
            rest.remove_prefix(joint.size());
            continue;
        }
        while (unionAt(rest) > 0 && rest.substr(unionAt(rest)).starts_with(select)) {
            joint = rest.substr(0, unionAt(rest));
            rest.remove_prefix(joint.size() + select.size());
        }
        out.append(" /*repeat").append(joint.substr(0, joint.size() - 1)).append("*/");
    }
    out += rest;
}

/// A procedure's name keeps its digits, and its arguments are dropped.
void writeCall(SqlLexer lexer, std::string& out) {
    out = "call ";
    for (SqlToken token = lexer.nextBesideComments();
         token.kind == SqlToken::Kind::Word || token.kind == SqlToken::Kind::QuotedName ||
         token.is(".");
         token = lexer.nextBesideComments()) {
        out += lowered(token.text);
    }
}

void makePresentable(std::string& out) {
    while (out.ends_with(' ') || out.ends_with(';')) {
        out.pop_back();
    }
    if (!utf8Length(out)) {
        std::ranges::replace_if(out, [](char c) { return (c & 0x80) != 0; }, '?');
    }
    if (out.size() > fingerprintLimitBytes) {
        const std::string mark = fmt::format("... #{:016x}", checksum(out));
        std::size_t length = fingerprintLimitBytes - mark.size();
        while ((out[length] & 0xc0) == 0x80) {
            --length;
        }
        out.resize(length);
        out += mark;
    }
    if (out.empty()) {
        out = "(empty)";
    }
}

} // namespace

void fingerprintInto(std::string_view statement, std::string& out) {
    out.clear();
    SqlLexer lexer(statement);
    const SqlToken verb = lexer.nextBesideComments();
    if (statement.starts_with(logCommandPrefix)) {
        const LogCommand* command = logCommandAt(statement.substr(logCommandPrefix.size()));
        out = command != nullptr ? command->text : std::string_view("administrator command: ?");
    } else if (statement.starts_with("SELECT /*!40001 SQL_NO_CACHE */ * FROM `")) {
        out = "mysqldump";
    } else if (verb.is("use")) {
        out = "use ?";
    } else if (verb.is("call")) {
        writeCall(lexer, out);
    } else {
        writeTokens(statement, verb.isAny({"insert", "replace"}), out);
        shortenClauses(out);
        shortenUnions(out);
    }
    makePresentable(out);
}

std::string fingerprintOf(std::string_view statement) {
    std::string out;
    fingerprintInto(statement, out);
    return out;
}

} // namespace fernbench::workload
