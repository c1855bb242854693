#include "harness/workload/own_sql.h"

#include "engine/base/text.h"
#include "engine/schema/scanner.h"

#include <algorithm>

namespace fernbench::workload {
namespace {

/// A statement's words and symbols in lower case, its quoted names after a '`', and `?` for each
/// value.
using OwnTokens = std::vector<std::string>;

bool isOneOf(std::string_view token, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, token) > 0;
}

std::string bareName(const std::string& token) {
    return token.starts_with('`') ? token.substr(1) : token;
}

/// Fills in the text and the parameters.
Result<OwnTokens> cutAtParameters(OwnStatement& statement) {
    using Kind = schema::Lexeme::Kind;
    schema::Scanner scanner(statement.written, {});
    const char* copied = statement.written.data();
    OwnTokens tokens;
    for (schema::Lexeme next = scanner.next(); next.kind != Kind::End; next = scanner.next()) {
        if (next.kind == Kind::Unclosed) {
            return invalid("a quotation or a comment in it is never closed");
        }
        if (next.kind == Kind::VersionedComment) {
            return invalid("a comment that only some servers run, as /*! ... */, cannot be in it");
        }
        if (next.text == "?") {
            return invalid("write a parameter as :name, in place of '?'");
        }
        if (next.text == ";") {
            if (scanner.next().kind != Kind::End) {
                return invalid("it holds a second statement; give them as a list");
            }
            break;
        }
        statement.text.append(copied, next.text.data());
        if (next.text == ":" && !scanner.rest().empty() && isWordCharacter(scanner.rest()[0])) {
            statement.parameters.emplace_back(scanner.next().text);
            next = {Kind::String, "?"};
        }
        statement.text += next.text;
        copied = scanner.rest().data();
        if (next.kind == Kind::QuotedName) {
            tokens.push_back("`" + lowered(scanner.unquoted(next.text)));
        } else {
            const bool isValue = next.kind == Kind::String || next.kind == Kind::Number;
            tokens.push_back(isValue ? "?" : lowered(next.text));
        }
    }
    return tokens;
}

bool setsOnlyUserVariables(const OwnTokens& tokens) {
    int depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        depth += (tokens[i] == "(" ? 1 : 0) - (tokens[i] == ")" ? 1 : 0);
        if ((i == 0 || (depth == 0 && tokens[i] == ",")) &&
            (i + 2 >= tokens.size() || tokens[i + 1] != "@" || tokens[i + 2] == "@")) {
            return false;
        }
    }
    return true;
}

/// The word that says what it does, after any brackets and any WITH.
std::string verbOf(const OwnTokens& tokens) {
    if (tokens.front() != "with") {
        return tokens.front() == "(" ? "select" : tokens.front();
    }
    int depth = 0;
    for (const std::string& token : tokens) {
        depth += (token == "(" ? 1 : 0) - (token == ")" ? 1 : 0);
        if (depth == 0 && isOneOf(token, {"select", "update", "delete"})) {
            return token;
        }
    }
    return "select";
}

std::string insertedTable(const OwnTokens& tokens) {
    const auto name = std::find_if(tokens.begin() + 1, tokens.end(), [](const std::string& token) {
        return !isOneOf(token, {"low_priority", "delayed", "high_priority", "ignore", "into"});
    });
    return name != tokens.end() ? bareName(*name) : "";
}

bool dependsOnCircumstances(const OwnTokens& tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string& token = tokens[i];
        const std::string_view next = i + 1 < tokens.size() ? tokens[i + 1] : std::string_view();
        if ((token == "@" && next == "@") ||
            isOneOf(token,
                    {"current_date", "current_time", "current_timestamp", "current_user",
                     "localtime", "localtimestamp", "utc_date", "utc_time", "utc_timestamp"}) ||
            (next == "(" &&
             isOneOf(token, {"now", "sysdate", "curdate", "curtime", "unix_timestamp", "rand",
                             "random_bytes", "uuid", "uuid_short", "connection_id", "database",
                             "schema", "user", "version"}))) {
            return true;
        }
    }
    // Without an order, each engine may take other rows.
    return std::ranges::count(tokens, "limit") > std::ranges::count(tokens, "order");
}

} // namespace

Result<OwnStatement> OwnStatement::read(std::string_view source) {
    OwnStatement statement{std::string(trimmed(source))};
    const OwnTokens tokens = FB_TRY(cutAtParameters(statement));
    if (tokens.empty()) {
        return invalid("the statement is empty");
    }
    const std::string verb = verbOf(tokens);
    statement.writes = isOneOf(verb, {"insert", "replace", "update", "delete"});
    statement.rollsBack = tokens == OwnTokens{"rollback"};
    if (verb == "set" && !setsOnlyUserVariables(tokens)) {
        return invalid("only user variables can be set, as in SET @next = 1");
    }
    if (!statement.writes && !statement.rollsBack && verb != "select" && verb != "set") {
        return invalid("'{}' must be a SELECT, INSERT, REPLACE, UPDATE, DELETE, SET or ROLLBACK",
                       excerpt(statement.written));
    }
    if (verb == "insert" || verb == "replace") {
        statement.addsTo = insertedTable(tokens);
    }
    for (const std::string& token : tokens) {
        statement.words.insert(bareName(token));
    }
    statement.mayVary = dependsOnCircumstances(tokens);
    return statement;
}

bool OwnStatement::mentions(std::string_view word) const {
    return words.contains(lowered(word));
}

std::vector<const OwnStatement*> OwnSql::statements() const {
    std::vector<const OwnStatement*> all;
    for (const OwnBlock& block : blocks) {
        for (const OwnStatement& statement : block.statements) {
            all.push_back(&statement);
        }
    }
    return all;
}

} // namespace fernbench::workload
